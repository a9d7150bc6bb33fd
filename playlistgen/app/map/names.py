"""Names for the map's regions and other groups of songs.

Each is true of most of its group: a tag, words for the sound, or both. Failing that, it names the main artists.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, count
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.catalog.tag_vectors import NO_NAMES, name_key
from playlistgen.app.library.library import Library
from playlistgen.app.map.snapshot import MapSnapshot, region_of_shelf
from playlistgen.domain import TOP, Ints, Song, Topic, facet_slices, fold, in_plain_words

SAMPLE = 80  # songs are enough to name a group
TRUE_OF = 0.6
# How good a name each kind of fact makes.
_WORTH = {"genre": 1.3, "artist": 1.2, "album": 0.8, "decade": 0.7, "style": 1.1, "heard": 0.7, "trait": 0.2}
_PAIR_WORTH = 0.9
_LONE_WORD_WORTH = 0.6  # "Mellow" says less than "Mellow and sad"
_MOST_SONGS_HELD = 5000
_CLEARLY = 0.25  # standard deviations


class _Fact(NamedTuple):
    kind: str
    text: str


def _facts_of(song: Song) -> Iterator[_Fact]:
    for kind in ("genre", "artist", "album"):
        if name_key(text := getattr(song, kind).split("; ")[0]) not in NO_NAMES:
            yield _Fact(kind, text)
    if song.year:
        yield _Fact("decade", f"{song.year // 10 * 10}s")
    for word in song.heard.split():
        yield _Fact("style" if word.startswith("sounds:") else "heard", word)


# The tilt of the spectrum towards the bass, the flatness of the spectrum, and the energy.
TRAITS = (("Tone", 1, "bright", "dark"), ("Grit", 0, "smooth", "rough"), ("Energy", 0, "gentle", "lively"))


def _traits(catalog: Catalog, rows: Ints) -> Iterator[tuple[_Fact, Ints]]:
    """Each with the positions in `rows` that have it, by comparison with the others."""
    facets = facet_slices(catalog.facets)
    for name, value, low, high in TRAITS:
        if name in facets:
            values = catalog.metric.vectors[rows, facets[name].start + value]
            margin = _CLEARLY * values.std()
            yield _Fact("trait", low), np.flatnonzero(values < np.median(values) - margin)
            yield _Fact("trait", high), np.flatnonzero(values > np.median(values) + margin)


def _in_words(facts: Sequence[_Fact]) -> str:
    """Of one fact or two. Empty if they make no phrase together."""
    texts = defaultdict(list)
    for kind, text in facts:
        texts[kind].append(text)
    heard = [*texts["heard"], *texts["style"]]
    match sorted(kind for kind, _ in facts):
        case ["heard"] | ["style"] | ["heard", "heard"] | ["heard", "style"]:
            return in_plain_words(heard)
        case ["genre", "heard"]:
            return in_plain_words(heard, texts["genre"][0])
        case ["decade", "genre"]:
            return f"{texts['decade'][0]} {texts['genre'][0]}"
        case ["genre", "trait"]:
            return f"{texts['trait'][0].capitalize()} {texts['genre'][0]}"
        case ["style", "trait"]:
            return f"{texts['trait'][0].capitalize()} {in_plain_words(heard).lower()}"
        case ["trait"] | ["trait", "trait"]:
            return " and ".join(texts["trait"]).capitalize()
        case ["decade", "style"]:
            return f"{texts['decade'][0]} {in_plain_words(heard).lower()}"
        case [kind] if kind != "decade":
            return texts[kind][0]
    return ""


def _worth(facts: Sequence[_Fact]) -> float:
    mean = sum(_WORTH[fact.kind] for fact in facts) / len(facts)
    if len(facts) > 1:
        return mean * _PAIR_WORTH
    return mean * _LONE_WORD_WORTH if facts[0].kind in ("heard", "style") else mean


def _offers(holders: Mapping[_Fact, set[int]], group: set[int]) -> Iterator[tuple[float, str]]:
    """Each with a score: a good name covers much of its group and little else."""
    common = [fact for fact, songs in holders.items() if len(songs & group) >= TRUE_OF * len(group)]
    for facts in (*combinations(common, 1), *combinations(sorted(common), 2)):
        everywhere = set.intersection(*(holders[fact] for fact in facts))
        inside = len(everywhere & group)
        name = _in_words(facts)
        says_little = [fact.kind for fact in facts] == ["trait"]
        if name and not says_little and inside >= TRUE_OF * len(group):
            yield _worth(facts) * inside / len(group) * inside / len(everywhere), name


def _last_resorts(holders: Mapping[_Fact, set[int]], group: set[int]) -> Iterator[str]:
    """For a group whose own names are taken or untrue: how much of it sounds, and its main artists."""
    shares = Counter({fact: len(songs & group) for fact, songs in sorted(holders.items())})
    common = [fact for fact, share in shares.most_common() if share]
    artists = [fact.text for fact in common if fact.kind == "artist"]
    sounds = [fact for fact in common if fact.kind in ("style", "heard", "trait") and 2 * shares[fact] > len(group)]
    pairs = (_in_words(pair) for pair in combinations(sounds, 2))
    words = [*filter(None, pairs), *(_in_words([fact]) for fact in sounds)]
    for artist in artists[:3]:
        yield f"{words[-len(sounds)]}, with {artist}" if words else f"{artist} and others"
    yield from words
    yield from (f"{next(iter(words), 'Mixed')} {number}" for number in count(2))


class GroupNamer:
    """It keeps the facts of the songs that it has read, since the same few are asked about after every move."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._facts = LRUCache[int, list[_Fact]](_MOST_SONGS_HELD)

    def _holders(self, catalog: Catalog, rows: Ints) -> dict[_Fact, set[int]]:
        """The ids of the songs that each fact is true of."""
        ids = catalog.ids[rows]
        facts = {id_: self._facts[id_] for id_ in ids.tolist() if id_ in self._facts}
        unread = self._library.songs_by_id([id_ for id_ in ids.tolist() if id_ not in facts])
        read = {song.id: list(_facts_of(song)) for song in unread}
        self._facts.update(read)
        holders = defaultdict(set, {fact: set(ids[at].tolist()) for fact, at in _traits(catalog, rows)})
        for song_id, own in (facts | read).items():
            for fact in own:
                holders[fact].add(song_id)
        return holders

    def name(self, catalog: Catalog, samples: Mapping[int, Ints], taken: Collection[str]) -> dict[int, str]:
        """A distinct name for each group, from some rows of it."""
        if not (samples := {key: rows for key, rows in samples.items() if len(rows)}):
            return {}
        holders = self._holders(catalog, np.concatenate(list(samples.values())))
        fewest = TRUE_OF * min(map(len, samples.values()))
        common = {fact: song_ids for fact, song_ids in holders.items() if len(song_ids) >= fewest}
        offers = [
            (-score, name, key)
            for key, rows in samples.items()
            for score, name in _offers(common, set(catalog.ids[rows].tolist()))
        ]
        names: dict[int, str] = {}
        used = set(map(fold, taken))
        for _, name, key in sorted(offers):
            words = set(fold(name).split())  # "Rock" would not be told from "Hard Rock"
            if key not in names and not any(words <= set(other.split()) for other in used):
                names[key] = name
                used.add(fold(name))
        for key in sorted(samples.keys() - names.keys()):
            choices = _last_resorts(holders, set(catalog.ids[samples[key]].tolist()))
            names[key] = next(name for name in choices if fold(name) not in used)
            used.add(fold(names[key]))
        return names


def sample_of(catalog: Catalog, rows: Ints) -> Ints:
    return catalog.sample(rows, SAMPLE)


class RegionNames:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._namer = GroupNamer(library)
        self._tags = -1  # the revision of the songs that the namer has read

    def of(self, snapshot: MapSnapshot, kept: Mapping[int, str] | None = None) -> dict[int, str]:
        """Territories have their shelves' names. The listener's own stand, and so do those that are `kept`."""
        tree = snapshot.tree
        names = {region_of_shelf(shelf): tree.shelves[shelf].name for shelf in tree.children(TOP)} | snapshot.names
        names |= {region: name for region, name in (kept or {}).items() if name not in names.values()}
        samples = {}
        for region in sorted(set(snapshot.regions[snapshot.sizes > 0].tolist()) - names.keys()):
            firsts = [snapshot.layout.members[index][:SAMPLE] for index in snapshot.cells_of_region(region)]
            samples[region] = sample_of(snapshot.catalog, np.concatenate(firsts))
        taken = [*names.values(), *(shelf.name for shelf in tree.shelves.values())]
        with self._lock:
            if self._tags != (tags := self._library.revisions()[Topic.SONGS]):
                self._tags = tags
                self._namer = GroupNamer(self._library)
            return names | self._namer.name(snapshot.catalog, samples, taken)

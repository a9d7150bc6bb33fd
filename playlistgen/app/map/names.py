"""Names for the map's regions and other groups of songs.

Each is true of most of its group: a tag, words for the sound, or both.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, count
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from playlistgen.app.catalog.snapshot import Catalog, weight_vector
from playlistgen.app.catalog.tag_vectors import NO_NAMES, name_key
from playlistgen.app.library.library import Library
from playlistgen.app.map.snapshot import MapSnapshot, region_of_shelf
from playlistgen.domain import TOP, Ints, Song, facet_slices, fold, in_plain_words
from playlistgen.learn.map.som import best_cells
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity.metric import weighted_norms

SAMPLE = 80  # songs are enough to name a group
TRUE_OF = 0.6
_STILL_TRUE_OF = 0.5  # for a name that the group has had, so that it does not flicker
# How good a name each kind of fact makes.
_WORTH = {"genre": 1.3, "artist": 1.2, "album": 0.8, "decade": 0.7, "style": 1.1, "heard": 0.7, "trait": 0.2}
_KEPT_WORTH = 10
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


def _traits(catalog: Catalog, rows: Ints) -> Iterator[tuple[_Fact, Ints]]:
    """Each with the positions in `rows` that have it, by comparison with the others."""
    facets = facet_slices(catalog.facets)
    # The tilt of the spectrum towards the bass, the flatness of the spectrum, and the energy.
    for name, value, low, high in (
        ("Tone", 1, "bright", "dark"),
        ("Grit", 0, "smooth", "rough"),
        ("Energy", 0, "gentle", "lively"),
    ):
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
        case [kind]:
            return texts[kind][0]
    return ""


def _worth(facts: Sequence[_Fact]) -> float:
    mean = sum(_WORTH[fact.kind] for fact in facts) / len(facts)
    if len(facts) > 1:
        return mean * _PAIR_WORTH
    return mean * _LONE_WORD_WORTH if facts[0].kind in ("heard", "style") else mean


def _offers(holders: Mapping[_Fact, set[int]], group: set[int], earlier: str) -> Iterator[tuple[float, str]]:
    """Each with a score: a good name covers much of its group and little else."""
    common = [fact for fact, songs in holders.items() if len(songs & group) > _STILL_TRUE_OF * len(group)]
    for facts in (*combinations(common, 1), *combinations(sorted(common), 2)):
        everywhere = set.intersection(*(holders[fact] for fact in facts))
        inside = len(everywhere & group)
        name = _in_words(facts)
        kept = name == earlier and inside > _STILL_TRUE_OF * len(group)
        if name and (kept or inside >= TRUE_OF * len(group)):
            yield _KEPT_WORTH * kept + _worth(facts) * inside / len(group) * inside / len(everywhere), name


def _most_typical(catalog: Catalog, rows: Ints) -> int:
    vectors = catalog.metric.vectors[rows]
    return int(catalog.ids[rows[weighted_norms(vectors - vectors.mean(axis=0), catalog.metric.weights).argmin()]])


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

    def name(
        self, catalog: Catalog, samples: Mapping[int, Ints], taken: Collection[str], earlier: Mapping[int, str]
    ) -> dict[int, str]:
        """A distinct name for each group, from some rows of it. It keeps its `earlier` one while that is true."""
        if not (samples := {key: rows for key, rows in samples.items() if len(rows)}):
            return {}
        holders = self._holders(catalog, np.concatenate(list(samples.values())))
        fewest = _STILL_TRUE_OF * min(map(len, samples.values()))
        holders = {fact: song_ids for fact, song_ids in holders.items() if len(song_ids) > fewest}
        offers = [
            (-score, name, key)
            for key, rows in samples.items()
            for score, name in _offers(holders, set(catalog.ids[rows].tolist()), earlier.get(key, ""))
        ]
        names: dict[int, str] = {}
        used = set(map(fold, taken))
        for _, name, key in sorted(offers):
            words = set(fold(name).split())  # "Rock" would not be told from "Hard Rock"
            if key not in names and not any(words <= set(other.split()) for other in used):
                names[key] = name
                used.add(fold(name))
        for key in sorted(samples.keys() - names.keys()):
            typical = self._library.songs_by_id([_most_typical(catalog, samples[key])])
            like = f"Like {typical[0].title[:60]}" if typical else "Untitled"
            choices = (f"{like} {number}" if number > 1 else like for number in count(1))
            names[key] = next(name for name in choices if fold(name) not in used)
            used.add(fold(names[key]))
        return names


def sample_of(catalog: Catalog, rows: Ints) -> Ints:
    return rows[smallest(stable_random(catalog.ids[rows], 0), SAMPLE)]


def _first_samples(snapshot: MapSnapshot) -> dict[int, Ints]:
    """Of the songs that each region was laid out with, which no move changes."""
    ground = snapshot.ground
    laid = np.flatnonzero([not cell.by_hand for cell in ground.cells])
    start = weight_vector(ground.similarity.start, ground.catalog.facets)
    samples = {}
    for region in np.unique(ground.regions[laid]).tolist():
        anchors = [id_ for cell in ground.cells if cell.region == region for id_ in cell.anchors]
        rows = sample_of(ground.catalog, np.unique(ground.rows(anchors)))
        # An empty cell has its neighbours' songs for anchors.
        samples[region] = rows[
            ground.regions[laid[best_cells(ground.vectors[rows], ground.prototypes[laid], start)]] == region
        ]
    return samples


class RegionNames:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._namer = GroupNamer(library)
        self._table: object = None  # of the songs that the namer has read
        self._first_names: tuple[object, dict[int, str]] = None, {}  # and what they were made for

    def of(self, snapshot: MapSnapshot) -> dict[int, str]:
        """Territories have their shelves' names, and the listener's own stand. An empty region has no other."""
        tree = snapshot.tree
        names = {region_of_shelf(shelf): tree.shelves[shelf].name for shelf in tree.children(TOP)} | dict(
            snapshot.names
        )
        regions = np.where(snapshot.homes >= 0, snapshot.regions[snapshot.homes], -1)
        unnamed = sorted(set(snapshot.regions[snapshot.sizes > 0].tolist()) - names.keys())
        samples = {region: sample_of(snapshot.catalog, np.flatnonzero(regions == region)) for region in unnamed}
        taken = [*names.values(), *(shelf.name for shelf in tree.shelves.values())]
        with self._lock:
            first_names = self._as_laid_out(snapshot)
            return names | self._namer.name(snapshot.catalog, samples, taken, first_names)

    def _as_laid_out(self, snapshot: MapSnapshot) -> dict[int, str]:
        layout = snapshot.layout, len(snapshot.all_cells)
        if snapshot.catalog.table is not self._table:
            self._table = snapshot.catalog.table
            self._namer = GroupNamer(self._library)
        elif self._first_names[0] == layout:
            return self._first_names[1]
        self._first_names = layout, self._namer.name(snapshot.catalog, _first_samples(snapshot), (), {})
        return self._first_names[1]

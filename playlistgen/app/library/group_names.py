"""Names for groups of songs: their leading genres or artists, or else words for their sound."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count

import numpy as np

from playlistgen.app.catalog import NO_NAMES, Catalog, name_key
from playlistgen.app.library.library import Library
from playlistgen.domain import Floats, Ints, Song, in_plain_words

SAMPLE = 80  # songs are enough to name a group
_LEADING_SHARE = 0.3
_LONGEST_PAIR = 30
_HEARD_WORTH = 0.5  # so that a leading genre makes a better name, and two artists with a few songs each a worse one
_LEAST_LEAD = 0.1  # by which a word must be commoner in a group than overall
_FIELDS = {"genre": 1.4, "artist": 1.0, "album": 0.7}  # and how good a name each makes
_OPPOSITES = (("quiet", "loud"), ("slow", "fast"), ("bright", "dark"), ("smooth", "rough"), ("gentle", "lively"))

Tag = tuple[str, str]


def _tags(songs: Sequence[Song]) -> Counter[Tag]:
    values = ((field, getattr(song, field).split("; ")[0]) for song in songs for field in _FIELDS)
    return Counter(tag for tag in values if name_key(tag[1]) not in NO_NAMES)


def _tag_names(own: Counter[Tag], everywhere: Counter[Tag], size: int) -> Iterator[tuple[float, str]]:
    """Each with a score: a good name covers much of its group and little else."""
    for field, worth in _FIELDS.items():
        leaders = [tag for tag, _ in own.most_common() if tag[0] == field][:2]
        for tags in (leaders[:1], leaders):
            inside = sum(own[tag] for tag in tags)
            name = " & ".join(value for _, value in tags)
            fair_pair = len(tags) == 2 and 2 * own[tags[1]] >= own[tags[0]] and len(name) <= _LONGEST_PAIR
            if inside >= _LEADING_SHARE * size and (len(tags) == 1 or fair_pair):
                exclusive = inside / sum(everywhere[tag] for tag in tags)
                yield worth * inside / size * exclusive**0.5 * 0.8 ** (len(tags) - 1), name


def _heard(songs: Sequence[Song]) -> Counter[str]:
    return Counter(word for song in songs for word in song.heard.split())


def _heard_names(own: Sequence[Song], everywhere: Counter[str], total: int) -> Iterator[tuple[float, str]]:
    """Each with a score, from the words that are common in a group and that set it apart."""
    shares = {word: number / len(own) for word, number in _heard(own).items() if number >= _LEADING_SHARE * len(own)}
    leads = {word: share - everywhere[word] / total for word, share in shares.items()}
    # A style is worth saying even where the whole library has it.
    words = [word for word in sorted(leads) if leads[word] > _LEAST_LEAD or word.startswith("sounds:")]
    for some in (*combinations(words, 1), *combinations(words, 2)):
        if name := in_plain_words(some):
            yield _HEARD_WORTH * sum(leads[word] + 0.2 * word.startswith("sounds:") for word in some), name


def _traits(catalog: Catalog, rows: Ints, songs: Sequence[Song]) -> Floats:
    """(songs, _OPPOSITES) in standard deviations."""
    parts = np.split(catalog.metric.vectors[rows], np.cumsum(catalog.facet_sizes)[:-1], axis=1)
    facets = dict(zip((facet.name for facet in catalog.facets), parts, strict=True))
    nothing = np.zeros((len(rows), 2))
    traits = np.array(
        [
            [song.loudness or -20 for song in songs],
            [song.tempo or 110 for song in songs],
            facets.get("Tone", nothing)[:, 1],  # the tilt of the spectrum towards the bass
            facets.get("Grit", nothing)[:, 0],
            facets["Energy"][:, 0] if "Energy" in facets else -facets.get("Movement", nothing)[:, 0],
        ],
        np.float32,
    ).T
    return np.asarray((traits - traits.mean(axis=0)) / (traits.std(axis=0) + 1e-6), np.float32)


def _sound_names(traits: Floats) -> Iterator[str]:
    strongest = np.argsort(-np.abs(traits))[:3].tolist()
    # In a fixed order, or "Loud and dark" could lie beside "Dark and loud".
    pairs = [[_OPPOSITES[n][int(traits[n] > 0)] for n in sorted(pair)] for pair in combinations(strongest, 2)]
    names = [" and ".join(pair).capitalize() for pair in pairs]
    yield from names
    yield from (f"{names[0]} {number}" for number in count(2))


def name_groups(library: Library, catalog: Catalog, drawn: dict[int, Ints], names: dict[int, str]) -> None:
    """`drawn` holds sample rows of each group. Adds a distinct name to `names` for each group that has none."""
    groups = {r: songs for r, rows in drawn.items() if (songs := library.songs_by_id(catalog.ids[rows]))}
    songs = [song for own in groups.values() for song in own]
    owners = np.repeat(list(groups), list(map(len, groups.values())))
    everywhere = _tags(songs)
    offers = [(*offer, r) for r, own in groups.items() for offer in _tag_names(_tags(own), everywhere, len(own))]
    heard = _heard(songs)
    heard_offers = [(*offer, r) for r, own in groups.items() for offer in _heard_names(own, heard, len(songs))]
    for _, name, group in sorted([*offers, *heard_offers], reverse=True):
        if group not in names and name not in names.values():
            names[group] = name
    if unnamed := [group for group in groups if group not in names]:
        traits = _traits(catalog, catalog.rows(song.id for song in songs), songs)
        for group in unnamed:
            choices = _sound_names(traits[owners == group].mean(axis=0))
            names[group] = next(name for name in choices if name not in names.values())

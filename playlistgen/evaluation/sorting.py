"""Simulated listeners who sort a collection into groups of their own, through the map and the shelves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from playlistgen.app.map.snapshot import shelf_of_region
from playlistgen.app.map.song_map import SongMap
from playlistgen.domain import InputError, Ints, Tags
from playlistgen.evaluation.libraries import LabelledSongs, hear_tags, library_from_vectors
from playlistgen.evaluation.moves import MOST_SONGS, misplaced_by_the_slides
from playlistgen.evaluation.results import Report, Tally

FILED, SMALLEST_GROUP = 5, 15
_MOST_MOVED = 0.1
_STAGES = 10
_ERAS = (1960, 1980, 2000, 2020)
_ARTIST_GROUPS = 3


@dataclass(frozen=True)
class Sorter:
    """A listener, and the tags that their library has."""

    groups: Ints  # where they want each song, from 0, or -1 if they do not care
    filed: Ints  # positions of the songs that they begin with
    tags: Sequence[Tags] = ()


def some_of_each(groups: Ints, count: int, random: np.random.Generator) -> Ints:
    each = (random.permutation(np.flatnonzero(groups == group))[:count] for group in np.unique(groups[groups >= 0]))
    return np.concatenate(list(each))


def own_tags(data: LabelledSongs, years: Sequence[int | None] = ()) -> list[Tags]:
    years = years or [song.year for song in data.songs]
    return [
        Tags(song.title, song.duration, song.artist, song.album, genre=song.genre, year=year)
        for song, year in zip(data.songs, years, strict=True)
    ]


def _label_groups(data: LabelledSongs) -> Ints:
    large = sorted(label for label, size in Counter(data.labels).items() if size >= SMALLEST_GROUP)
    if len(large) < 2:
        raise InputError(f"This needs two labels with at least {SMALLEST_GROUP} songs each.")
    return np.array([large.index(label) if label in large else -1 for label in data.labels])


def sorters(data: LabelledSongs, random: np.random.Generator) -> Iterator[tuple[str, Sorter]]:
    labels = _label_groups(data)
    filed = some_of_each(labels, FILED, random)
    yield "labels, tags removed", Sorter(labels, filed)
    if not data.songs:
        return
    yield "labels, tags kept", Sorter(labels, filed, own_tags(data))
    years = random.integers(_ERAS[0], _ERAS[-1], len(labels))
    eras = np.searchsorted(_ERAS, years, side="right") - 1
    yield "three eras", Sorter(eras, some_of_each(eras, FILED, random), own_tags(data, years.tolist()))
    names, artists = np.unique([song.artist for song in data.songs], return_inverse=True)
    repeated = (np.bincount(artists) > 1) & (names != "")
    if repeated.sum() >= _ARTIST_GROUPS:
        groups = np.where(repeated, random.permutation(repeated.cumsum()) % _ARTIST_GROUPS, -1)[artists]
        one_each = some_of_each(np.where(groups >= 0, artists, -1), 1, random)
        yield "whole artists", Sorter(groups, one_each, own_tags(data))


@contextmanager
def _begun(data: LabelledSongs, sorter: Sorter, seed: int) -> Iterator[SongMap]:
    with library_from_vectors(data.descriptors, data.facets, sorter.tags, seed) as library:
        if sorter.tags:
            hear_tags(library)
        song_map = SongMap(library)
        song_map.shelves.boldness = 1
        for group in np.unique(sorter.groups[sorter.filed]):
            _file(song_map, sorter.filed[sorter.groups[sorter.filed] == group], group)
        yield song_map


def _file(song_map: SongMap, positions: Ints, group: int) -> None:
    song_map.shelves.put(song_map.library.songs_by_id(positions + 1), str(group))


def _territories(song_map: SongMap) -> Ints:
    """The group in whose territory each song lies, or -1."""
    snapshot = song_map.require_snapshot()
    shelves = (snapshot.tree.shelves.get(shelf_of_region(region)) for region in snapshot.regions.tolist())
    return np.array([int(shelf.name) if shelf else -1 for shelf in shelves])[snapshot.homes]


def _asked(sorter: Sorter) -> Ints:
    return np.setdiff1d(np.flatnonzero(sorter.groups >= 0), sorter.filed)


def share_placed(data: LabelledSongs, sorter: Sorter, seed: int) -> float:
    with _begun(data, sorter, seed) as song_map:
        return float((_territories(song_map) == sorter.groups)[_asked(sorter)].mean())


def misplaced_while_correcting(data: LabelledSongs, first: int, moves: int, seed: int) -> list[int]:
    """At the start, with `first` songs filed for each label, and after each move of a misplaced song."""
    random = np.random.default_rng(seed)
    labels = _label_groups(data)
    counts = []
    with _begun(data, Sorter(labels, some_of_each(labels, first, random)), seed) as song_map:
        for _ in range(moves + 1):
            misplaced = np.flatnonzero((_territories(song_map) != labels) & (labels >= 0))
            counts.append(len(misplaced))
            if len(misplaced):
                chosen = random.choice(misplaced, 1)
                _file(song_map, chosen, labels[chosen[0]])
    return counts


def _curve(counts: Sequence[int], songs: int) -> dict[str, float]:
    stages = np.linspace(0, len(counts) - 1, _STAGES + 1).round().astype(int).tolist()
    return {str(moves): counts[moves] / songs for moves in stages}


def measure_sorting(data: LabelledSongs, seeds: Sequence[int]) -> Report:
    if len(data.labels) > MOST_SONGS:
        raise InputError(f"This takes at most {MOST_SONGS:,} songs, not {len(data.labels):,}.")
    placing, correcting = Tally(), Tally()
    labels = _label_groups(data)
    songs = int((labels >= 0).sum())
    moves = round(_MOST_MOVED * len(labels))
    for seed in seeds:
        for name, sorter in sorters(data, np.random.default_rng(seed)):
            placing.add(name, {"in their own territory": share_placed(data, sorter, seed)})
        correcting.add("the slides’ method", _curve(misplaced_by_the_slides(data, labels, moves, seed), songs))
        for first in (1, FILED):
            counts = misplaced_while_correcting(data, first, moves, seed)
            correcting.add(f"territories from {first} filed each", _curve(counts, songs))
    report = {
        "Share of the other songs, at the boldest": placing.table(),
        "Share of songs misplaced, by the number of corrections": correcting.table(),
    }
    return {title: table for title, table in report.items() if table}

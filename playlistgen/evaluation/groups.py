"""Simulated listeners who keep a shelf or two, and leave the rest of the collection alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import permutations, product

import numpy as np

from playlistgen.app.map.song_map import SongMap
from playlistgen.app.shelves.shelves import FARTHEST_REACH, Shelves
from playlistgen.domain import InputError, Ints, Mask, Song, Tags
from playlistgen.evaluation.libraries import LabelledSongs, hear_tags, library_from_vectors
from playlistgen.evaluation.results import Report, Tally
from playlistgen.evaluation.sorting import FILED, own_tags

DRAWS = 40
EXAMPLES = (1, 3, 10, 30)
_FEWEST_LEFT = 5  # of a label's songs, once its examples are filed
_HANDFUL, _ROUNDS, _SIMILAR = 10, 10, 20
_ARTISTS, _SONGS_OF_AN_ARTIST = 3, 4


@contextmanager
def _shelves(data: LabelledSongs, seed: int, tags: Sequence[Tags] = ()) -> Iterator[Shelves]:
    with library_from_vectors(data.descriptors, data.facets, tags, seed) as library:
        if tags:
            hear_tags(library)
        yield Shelves(library)


@contextmanager
def undone(shelves: Shelves, seed: int) -> Iterator[None]:
    """Making a library for each listener would take far longer."""
    shelves.library.random_seed = seed
    yield
    while shelves.undo():
        pass


def _some(shelves: Shelves, group: Mask, count: int, random: np.random.Generator) -> list[Song]:
    return shelves.library.songs_by_id(random.permutation(np.flatnonzero(group))[:count] + 1)


def _suggested(shelves: Shelves, path: str) -> list[Song]:
    return shelves.songs_on(path, suggested=True)[len(shelves.songs_on(path)) :]


def _positions(songs: Sequence[Song]) -> Ints:
    return np.array([song.id - 1 for song in songs], np.int64)


def _claim(shelves: Shelves, path: str, group: Mask) -> dict[str, float]:
    drawn = _suggested(shelves, path)
    found = {"songs drawn": float(len(drawn))}
    if group.sum() - len(shelves.songs_on(path)) >= _HANDFUL:
        found["at least ten"] = len(drawn) >= _HANDFUL
    if drawn:
        found["right"] = group[_positions(drawn)].mean()
        found["stated chance"] = float(np.mean([shelves.confidence(song, path) for song in drawn]))
    return found


def labels_with(data: LabelledSongs, size: int) -> list[Mask]:
    labels = np.array(data.labels)
    return [labels == label for label, count in sorted(Counter(data.labels).items()) if count >= size]


def _two_shelves(data: LabelledSongs, shelves: Shelves, count: int, seed: int) -> Iterator[dict[str, float]]:
    random = np.random.default_rng(seed)
    if len(groups := labels_with(data, count + _FEWEST_LEFT)) < 2:
        return
    chosen = {str(number): groups[number] for number in random.permutation(len(groups))[:2]}
    with undone(shelves, seed):
        for path, group in chosen.items():
            shelves.put(_some(shelves, group, count, random), path)
        yield from (_claim(shelves, path, group) for path, group in chosen.items())


def _tenth(data: LabelledSongs, random: np.random.Generator) -> tuple[LabelledSongs, Mask]:
    """A library in which one label has a tenth of the songs."""
    groups = labels_with(data, min(len(data.labels) // 15, 15))
    group = groups[random.integers(len(groups))]
    size = min(group.sum(), (~group).sum() // 9)
    rows = np.append(
        *(random.permutation(np.flatnonzero(own))[:count] for own, count in ((group, size), (~group, 9 * size)))
    )
    rows = random.permutation(rows)
    return LabelledSongs(data.descriptors[rows], data.facets, [data.labels[row] for row in rows]), group[rows]


def _found_by_reviewing(data: LabelledSongs, seed: int, asks_for_more: bool) -> dict[str, float]:
    """From three examples. One listener presses "More like these" when fewer than ten songs are suggested."""
    random = np.random.default_rng(seed)
    data, group = _tenth(data, random)
    with _shelves(data, seed) as shelves:
        shelves.put(_some(shelves, group, 3, random), "Mine")
        reviewed = 0
        for _ in range(_ROUNDS):
            for _ in range(FARTHEST_REACH * asks_for_more):
                if len(_suggested(shelves, "Mine")) < _HANDFUL:
                    shelves.reach("Mine", 1)
            offered = _suggested(shelves, "Mine")[:_HANDFUL]
            shelves.accept([song for song in offered if group[song.id - 1]])
            shelves.reject([song for song in offered if not group[song.id - 1]], "Mine")
            reviewed += len(offered)
        return {"share found": len(shelves.songs_on("Mine")) / group.sum(), "songs reviewed": reviewed}


def beside_the_labels(
    data: LabelledSongs, groups: dict[str, Mask], seed: int, tags: Sequence[Tags] = ()
) -> Iterator[tuple[str, dict[str, float]]]:
    """Five songs of each label are filed, and then five of each of the other groups are put on its shelf too."""
    random = np.random.default_rng(seed)
    labels = labels_with(data, FILED + _HANDFUL)
    with _shelves(data, seed, tags) as shelves:
        for number, label in enumerate(labels):
            shelves.put(_some(shelves, label, FILED, random), str(number))
        for path, group in groups.items():
            shelves.add(_some(shelves, group, FILED, random), path)
        yield from ((path, _claim(shelves, path, group)) for path, group in groups.items())
        yield from (("the labels beside them", _claim(shelves, str(n), label)) for n, label in enumerate(labels))


def _by_tags(data: LabelledSongs, seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    """Every song gets a random year, and the genre tags are left out."""
    random = np.random.default_rng(seed)
    years = random.integers(1960, 2020, len(data.labels))
    groups = {"a decade": years // 10 == random.integers(196, 202)}
    artists = [song.artist for song in data.songs]
    small = [
        name for name, count in Counter(artists).items() if name and _SONGS_OF_AN_ARTIST <= count < len(artists) / 10
    ]
    if len(small) >= _ARTISTS:
        groups["three artists"] = np.isin(artists, random.choice(small, _ARTISTS, replace=False))
    yield from beside_the_labels(
        data, groups, seed, [replace(tags, genre="") for tags in own_tags(data, years.tolist())]
    )


def _dragging(data: LabelledSongs, seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    """Up to five songs chosen at random are dropped on a new shelf, and one more on another's cell."""
    random = np.random.default_rng(seed)
    with _shelves(data, seed) as shelves:
        song_map = SongMap(library := shelves.library)
        one, other, *mates = _some(shelves, np.ones(len(data.labels), bool), 2 + int(random.integers(2, 6)), random)
        drops = [("on a shelf", song, partial(song_map.move_to_new_shelf, song, "Mine")) for song in mates]
        drops.append(("on a cell", one, partial(song_map.move, one, song_map.cell_of(other))))
        for kind, song, drop in drops:
            before = song_map.require_snapshot()
            drop()
            after = song_map.require_snapshot()
            regions = after.regions[after.homes[after.moved_since(before) - 1]]
            along = (regions == after.regions[after.homes[song.id - 1]]).sum()
            yield kind, {"songs that followed": max(along - 1, 0), "others that moved": len(regions) - along}
        near = [mate in library.similar(song, _SIMILAR) for song, mate in permutations(mates, 2)]
        yield "on a shelf", {"mates among the 20 most similar": float(np.mean(near))}


def measure_groups(data: LabelledSongs, seeds: Sequence[int]) -> Report:
    if len(labels_with(data, 3 + _FEWEST_LEFT)) < 2:
        raise InputError(f"This needs two labels with at least {3 + _FEWEST_LEFT} songs each.")
    young, reviewing, beside, dragging = Tally(), Tally(), Tally(), Tally()
    with _shelves(data, 0) as shelves:
        for count, seed in product(EXAMPLES, seeds):
            for claim in _two_shelves(data, shelves, count, seed):
                young.add(f"{count} each", claim)
    for seed in seeds[::2]:
        for name, asks in (("takes what is suggested", False), ("asks for more", True)):
            reviewing.add(name, _found_by_reviewing(data, seed, asks))
        for name, claim in _by_tags(data, seed) if data.songs else ():
            beside.add(name, claim)
        for name, moved in _dragging(data, seed):
            dragging.add(name, moved)
    report = {
        "Two shelves, by their number of examples": young.table(),
        "Ten rounds of reviewing ten suggestions, for a tenth of the library": reviewing.table(),
        "Groups by tags, beside a shelf for each label": beside.table(),
        "For each drop": dragging.table(),
    }
    return {title: table for title, table in report.items() if table}

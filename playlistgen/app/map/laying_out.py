"""Laying the map out afresh, with the pinned cells and the names that it had."""

from collections import Counter

import numpy as np

from playlistgen.app.catalog.scaling import HANDFUL
from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.groups.layout import NOWHERE, Layout
from playlistgen.app.similarity import cell_mates
from playlistgen.domain import Ints, Judgements
from playlistgen.learn import hexagons
from playlistgen.learn.map.regions import find_regions, without_splinters
from playlistgen.learn.map.som import TRAINING_SONGS, best_cells, cells_for, train_map
from playlistgen.learn.sampling import stable_random
from playlistgen.store import Cell

_FEW_CELLS = 0.5  # of those that the songs call for


def is_due(layout: Layout) -> bool:
    """During the first scan, and when the map was made for far fewer songs or for others."""
    space = layout.catalog.space
    assert space
    songs = int(layout.on_map.sum())
    placed = int(layout.sizes.sum())
    return (
        any(cell.draft_of not in (0, space.id) for cell in layout.cells)
        or len(layout.cells) <= _FEW_CELLS * cells_for(songs)
        or placed < min(len(layout.cells), songs) / 2
    )


def _fresh(catalog: Catalog, seed: int) -> tuple[list[Cell], Ints]:
    """Empty cells, and the index of each song's."""
    weights = catalog.metric.weights
    everything = np.flatnonzero(catalog.teachable)
    vectors = catalog.metric.vectors[catalog.sample(everything, TRAINING_SONGS, seed)]
    places = hexagons.island(cells_for(len(everything)))
    prototypes = train_map(vectors, weights, places, seed)
    regions = find_regions(prototypes, weights, places)
    regions = without_splinters(regions, places, vectors * np.sqrt(weights), best_cells(vectors, prototypes, weights))
    homes = np.full(len(catalog.ids), NOWHERE)
    homes[everything] = catalog.metric.vectors.nearest(everything, prototypes, weights)
    assert catalog.space
    draft_of = 0 if catalog.space.settled and len(everything) >= HANDFUL else catalog.space.id
    cells = [
        Cell(number, (q, r), int(regions[number]), draft_of=draft_of) for number, (q, r) in enumerate(places.tolist())
    ]
    return cells, homes


class _Succession:
    """Which new cell takes the place of an old one: the one that most of its songs have gone to, if that is free."""

    def __init__(self, old: Layout, cells: list[Cell], homes: Ints) -> None:
        self._old = old
        self.cells = cells
        self.homes = homes
        self.heirs: dict[int, int] = {}  # by the old cell's index
        self.away: dict[int, Ints] = {}  # by the new one's: songs that are off the map for now, and keep a place

    def _at_the_edge(self, near: int) -> int:
        rim = hexagons.rim(cell.place for cell in self.cells)
        place = hexagons.nearest_place(rim, *hexagons.centre(self.cells[near].place))
        region = 1 + max(cell.region for cell in self.cells)
        self.cells.append(Cell(len(self.cells), place, region, added=True))
        return len(self.cells) - 1

    def _choices(self, rows: Ints) -> list[int]:
        return [index for index, _ in Counter(self.homes[rows].tolist()).most_common() if index != NOWHERE]

    def keep_pins(self, index: int, pinned: Ints) -> None:
        """With the songs that they were put with."""
        old = self._old
        mates = cell_mates(old.catalog, pinned, old.members[index])
        choices = self._choices(np.setdiff1d(old.members[index], pinned) if len(mates) else pinned)
        free = [choice for choice in choices if choice not in self.heirs.values()]
        by_hand = old.cells[index].added and len(mates) <= len(pinned)
        self.heirs[index] = free[0] if free and not by_hand else self._at_the_edge(next(iter(choices), 0))
        self.cells[self.heirs[index]] = self.cells[self.heirs[index]]._replace(shelf=old.cells[index].shelf)
        self.homes[np.append(pinned, mates)] = self.heirs[index]
        self.away[self.heirs[index]] = old.away[index]

    def keep_name(self, name: str, indices: list[int]) -> None:
        """It goes to the unnamed region that takes most of its songs. Failing that, it gets a cell at the edge."""
        rows = np.concatenate([self._old.members[index] for index in indices])
        arrivals = [self.cells[index] for index in self.homes[rows].tolist() if index != NOWHERE]
        regions = Counter(cell.region for cell in arrivals if not cell.name)
        away = np.concatenate([rows[:0], *(self._old.away[index] for index in indices if index not in self.heirs)])
        if regions and len(away) <= len(rows):
            region = regions.most_common(1)[0][0]
        else:
            self.away[own := self._at_the_edge(0)] = away
            region = self.cells[own].region
        self.cells[:] = [cell._replace(name=name) if cell.region == region else cell for cell in self.cells]


def lay_out(old: Layout, judgements: Judgements, seed: int) -> list[Cell]:
    """A cell with pins keeps its number and its shelf. Shelves take their other cells again afterwards."""
    catalog = old.catalog
    succession = _Succession(old, *_fresh(catalog, seed))
    pins: dict[int, list[int]] = {}
    for pin in reversed(judgements.pins.values()):
        pins.setdefault(pin.number, []).append(pin.song_id)
    index_of = {cell.number: index for index, cell in enumerate(old.cells)}
    for number, song_ids in pins.items():
        if number in index_of:
            succession.keep_pins(index_of[number], catalog.rows(song_ids))
    for region, name in {cell.region: cell.name for cell in old.cells if cell.name}.items():
        succession.keep_name(name, [index for index, cell in enumerate(old.cells) if cell.region == region])
    inherited = {heir: index for index, heir in succession.heirs.items()}
    judged = pins.keys() | {number for numbers in judgements.moved_out_of.values() for number in numbers}
    unused = (number for number in range(len(succession.cells) + len(judged)) if number not in judged)
    ids = catalog.ids[np.argsort(stable_random(catalog.ids, 0), kind="stable")]
    homes = succession.homes[catalog.locate(ids)]
    cells = []
    for index, cell in enumerate(succession.cells):
        number = old.cells[inherited[index]].number if index in inherited else next(unused)
        own = np.append(ids[homes == index], succession.away.get(index, ids[:0]))
        cells.append(cell._replace(number=number).holding(own))
    return cells

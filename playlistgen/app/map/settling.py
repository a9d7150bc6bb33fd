"""Bringing every song to a cell of its shelf, or of none, while moving as few as can be.

A map that has settled is left as it is, so undo brings back the very same picture.
"""

import numpy as np

from playlistgen.app.groups.layout import NOWHERE, Layout
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.app.similarity import cell_mates
from playlistgen.domain import TOP, Floats, Ints
from playlistgen.learn import hexagons
from playlistgen.learn.map.som import cells_for, main_direction
from playlistgen.learn.similarity.packed import Factors
from playlistgen.store import Cell

_OVERFULL, _BURSTING = 1.7, 6  # times the usual size
_SPLIT_SAMPLE = 128
# What a free place costs beyond its distance in cells.
_APART, _PAST_THE_EDGE, _OUTWARDS = 1000.0, 0.6, 0.05


class _Settling:
    """`_wanted` gives each song the shelf whose cells it should lie in."""

    def __init__(self, layout: Layout, suggestions: Suggestions) -> None:
        self._layout = layout
        self._suggestions = suggestions
        self._tree = tree = suggestions.tree
        songs = int(layout.on_map.sum())
        self._usual = songs / cells_for(songs)
        self._orphans = [index for index, cell in enumerate(layout.cells) if cell.shelf not in (TOP, *tree.shelves)]
        for index, cell in enumerate(layout.cells):
            layout.give(index, tree.district(cell.shelf) if cell.shelf in tree.shelves else TOP)
        districts = [tree.district(shelf) for shelf in suggestions.shelves]
        if 2 * len(set(districts)) > max(cells_for(songs), 12):  # no room for every sub-shelf
            held = set(layout.shelves.tolist())
            districts = [shelf if shelf in held else tree.territory(shelf) for shelf in districts]
        self._wanted: Ints = np.where(layout.on_map, np.array(districts)[suggestions.places], TOP)
        self._fixed = np.zeros(len(self._wanted), bool)
        self._anchored: set[int] = set()  # cells with pins
        self._far_regions: dict[int, int] = {}
        self._territories = {shelf: tree.territory(shelf) for shelf in (TOP, *tree.shelves)}
        self._taken = {cell.place for cell in layout.cells}
        self._rim = hexagons.rim(self._taken)

    def run(self) -> list[Cell]:
        layout = self._layout
        self._hold_pins()
        self._release()
        self._claim()
        shelf_here = np.append(layout.shelves, NOWHERE)[layout.homes]
        travelling = np.flatnonzero(layout.on_map & (shelf_here != self._wanted))
        origins = layout.homes[travelling]
        layout.move(travelling, NOWHERE)
        for shelf in sorted({*self._tree.children(TOP), *np.unique(self._wanted[travelling]).tolist()}):
            own = self._wanted[travelling] == shelf
            self._bring(shelf, travelling[own], origins[own])
        self._split(travelling)
        self._release()
        cells = zip(layout.stored(), layout.sizes.tolist(), strict=True)
        return [cell for cell, size in cells if size or not cell.added or cell.shelf or cell.name or cell.songs]

    def _hold_pins(self) -> None:
        """A pin counts in a cell of one of the song's shelves, or of none. There it also holds its mates."""
        layout = self._layout
        catalog = layout.catalog
        filings = self._suggestions.filings
        index_of = {cell.number: index for index, cell in enumerate(layout.cells)}
        pins: dict[int, list[int]] = {}
        for pin in self._suggestions.judgements.pins.values():
            if pin.number in index_of:
                pins.setdefault(index_of[pin.number], []).append(pin.song_id)
        territories = np.array([self._tree.territory(shelf) for shelf in filings.shelves])[filings.nodes]
        for index, song_ids in pins.items():
            shelf = layout.cells[index].shelf
            rows = catalog.rows(song_ids)
            if shelf != TOP:
                rows = rows[np.isin(rows, filings.rows[territories == self._tree.territory(shelf)])]
            if len(rows := rows[layout.on_map[rows]]):
                self._anchored.add(index)
                if (layout.homes[rows] != index).any():
                    layout.move(rows, index)
                self._wanted[rows] = shelf
                self._fixed[rows] = True
                unfiled = layout.members[index][filings.first[layout.members[index]] == 0]
                if shelf == TOP and self._wanted[unfiled].any():
                    self._wanted[cell_mates(catalog, rows, unfiled)] = TOP

    def _release(self) -> None:
        """A shelf gives up cells that mostly hold other songs, but keeps one while it needs one."""
        layout = self._layout
        shelves = layout.shelves
        own = np.array(
            [(self._wanted[rows] == shelf).sum() for rows, shelf in zip(layout.members, shelves, strict=True)]
        )
        lost = (shelves != TOP) & (2 * own <= layout.sizes)
        lost[list(self._anchored)] = False
        territories = np.array([self._tree.territory(shelf) for shelf in shelves.tolist()])
        for owners, shelf in (
            *((shelves, shelf) for shelf in np.unique(shelves[lost]).tolist() if (self._wanted == shelf).any()),
            *((territories, shelf) for shelf in np.unique(territories[lost]).tolist()),
        ):
            if lost[indices := np.flatnonzero(owners == shelf)].all():
                lost[indices[own[indices].argmax()]] = False
        for index in np.flatnonzero(lost).tolist():
            layout.give(index, TOP)
        if any(
            len(rows) and not cell.added and not cell.shelf
            for cell, rows in zip(layout.cells, layout.members, strict=True)
        ):
            for index in (*self._orphans, *np.flatnonzero(lost).tolist()):
                if layout.cells[index].added and index not in self._anchored:  # its songs go back among their like
                    layout.move(layout.members[index], NOWHERE)
        self._orphans = []

    def _is_open(self, index: int) -> bool:
        cell = self._layout.cells[index]
        return cell.shelf == TOP and not cell.name and index not in self._anchored

    def _home_ground(self, shelf: int) -> set[hexagons.Place]:
        """Its cells, or else those of its territory."""
        cells = self._layout.cells
        territory = self._territories[shelf]
        own = {cell.place for cell in cells if cell.shelf == shelf}
        return own or {cell.place for cell in cells if self._territories[cell.shelf] == territory}

    def _claim(self) -> None:
        """A shelf that needs room takes the cells where most songs are its own, as far as they join up with it."""
        layout = self._layout
        wanted_by: dict[int, dict[hexagons.Place, int]] = {}
        for index, rows in enumerate(layout.members):
            if self._is_open(index) and 2 * np.count_nonzero(self._wanted[rows]) > len(rows):
                shelves, counts = np.unique(self._wanted[rows], return_counts=True)
                if 2 * counts.max() > len(rows):
                    wanted_by.setdefault(int(shelves[counts.argmax()]), {})[layout.cells[index].place] = index
        for shelf, indices in wanted_by.items():
            if (self._wanted == shelf).sum() > _OVERFULL * self._usual * (layout.shelves == shelf).sum():
                beside = self._home_ground(shelf)
                pieces = hexagons.pieces([*beside, *indices])
                joined = [piece for piece in pieces if piece & beside] or pieces[:1]
                for place in set().union(*joined) - beside:
                    layout.give(indices[place], shelf)

    def _free_place(self, near: Floats, shelf: int) -> tuple[hexagons.Place, bool]:
        """An empty cell or a place past the edge, and whether it touches the shelf's cells or its territory."""
        layout = self._layout
        empty = {
            layout.cells[index].place
            for index, rows in enumerate(layout.members)
            if not len(rows) and self._is_open(index)
        }
        places = sorted(empty | self._rim)
        beside = hexagons.rim(self._home_ground(shelf))
        centres = hexagons.centres(np.array(places))
        costs = np.linalg.norm(centres - near, axis=1) + _OUTWARDS * np.linalg.norm(centres, axis=1)
        costs += [_APART * (place not in beside) + _PAST_THE_EDGE * (place not in empty) for place in places]
        best = places[int(costs.argmin())]
        return best, best in beside

    def _take(self, place: hexagons.Place, region: int, shelf: int) -> int:
        """The index of the cell there, which is now the shelf's."""
        self._taken.add(place)
        self._rim.discard(place)
        self._rim |= set(hexagons.neighbours(place)) - self._taken
        self._layout.give(index := self._layout.cell_at(place, region), shelf)
        return index

    def _bring(self, shelf: int, rows: Ints, origins: Ints) -> None:
        """Each to the cell of the shelf that suits it best. A top-level shelf has a cell even without songs."""
        layout = self._layout
        indices = np.flatnonzero(layout.shelves == shelf)
        if not len(rows) and any(self._territories[cell.shelf] == shelf for cell in layout.cells):
            return
        if not len(indices):
            known = origins[origins >= 0]
            near = hexagons.centres(np.array([layout.cells[index].place for index in known]).reshape(-1, 2)).sum(
                axis=0
            ) / max(len(known), 1)
            indices = np.array([self._take(self._free_place(near, shelf)[0], layout.new_region(), shelf)])
        if len(rows):
            prototypes = layout.prototypes(indices) if len(indices) > 1 else None
            layout.move(
                rows, layout.nearest(rows, prototypes) if prototypes and len(prototypes.indices) else indices[0]
            )

    def _split(self, travelled: Ints) -> None:
        """Songs that overfill the cell that they came to go on to a new one. Those that were there stay."""
        layout = self._layout
        arrived = np.zeros(len(self._wanted), bool)
        arrived[travelled] = True
        waiting = set(np.unique(layout.homes[travelled]).tolist())
        while waiting:
            index = max(waiting, key=lambda index: (len(layout.members[index]), index))
            if len(rows := layout.members[index]) <= max(_OVERFULL * self._usual, 3):
                return
            movable = rows[arrived[rows] & ~self._fixed[rows]]
            if len(movable) < max(2, self._usual / 2) or (beside := self._cell_beside(index)) is None:
                waiting.remove(index)
                continue
            layout.move(self._most_unlike(rows, movable), beside)
            waiting.add(beside)

    def _cell_beside(self, index: int) -> int | None:
        layout = self._layout
        cell = layout.cells[index]
        place, touches = self._free_place(np.array(hexagons.centre(cell.place), np.float32), cell.shelf)
        if not touches and len(layout.members[index]) < _BURSTING * self._usual:
            return None
        region = cell.region
        if place not in hexagons.neighbours(cell.place):
            region = self._far_regions.setdefault(region, layout.new_region())
        return self._take(place, region, cell.shelf)

    def _most_unlike(self, rows: Ints, movable: Ints) -> Ints:
        """Up to half of a cell's songs, from the end of its main direction to which the movable ones lean."""
        metric = self._layout.catalog.metric
        direction = main_direction(metric.vectors[rows[:_SPLIT_SAMPLE]], metric.weights)
        lean = (metric.vectors.mean(movable[:_SPLIT_SAMPLE]) - metric.vectors.mean(rows[:_SPLIT_SAMPLE])) @ direction
        along = metric.vectors.products(movable, Factors(np.copysign(1, lean) * direction[None], metric.vectors.steps))
        return movable[np.argsort(-along[:, 0], kind="stable")[: len(rows) // 2]]


def settle(layout: Layout, suggestions: Suggestions) -> list[Cell]:
    """The cells as they are to be stored. The layout itself is left as it is."""
    return _Settling(layout.copy(), suggestions).run()

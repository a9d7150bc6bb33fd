"""What a move does to the pins, the shelves and their plots, before anything is learned or stored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from playlistgen.app.map.layout import edge_place
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.map.territories import district_of
from playlistgen.app.map.upkeep import MapEdit
from playlistgen.app.shelves.tree import ShelfDraft, names_in
from playlistgen.app.similarity import learn_from
from playlistgen.domain import TOP, InputError, Ints, Judgement, NotFoundError
from playlistgen.learn.hexagons import Place
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import weighted_norms
from playlistgen.store import Cell, Plot

_COMPANIONS = 24


class Move:
    """Of the songs in `rows`."""

    def __init__(self, snapshot: MapSnapshot, shelves: ShelfDraft, rows: Ints) -> None:
        self.snapshot = snapshot
        self.rows = rows
        self._ids: list[int] = snapshot.catalog.ids[rows].tolist()
        self._shelves = shelves
        self._pins = list(snapshot.pins)
        self._plots = {plot.place: plot for plot in snapshot.plots}
        self._names = dict(snapshot.names)
        self._new_cells: list[Cell] = []

    def unpin(self) -> None:
        gone = set(self._ids)
        left = (replace(pin, song_ids=[id_ for id_ in pin.song_ids if id_ not in gone]) for pin in self._pins)
        self._pins = [pin for pin in left if pin.song_ids]
        for place, plot in self._plots.items():
            self._plots[place] = plot._replace(seated=[id_ for id_ in plot.seated if id_ not in gone])

    def to_cell(self, index: int) -> None:
        cell = self.snapshot.cells[index]
        if (shelf := int(self.snapshot.shelves[index])) == TOP:
            self._pin(cell, self._nearest_in(index))
            return
        snapshot = self.snapshot
        there = snapshot.sorting.filed[self.rows] & (snapshot.districts_shown[self.rows] == shelf)
        self.unpin()
        self._shelves.file(snapshot.catalog.ids[self.rows[~there]].tolist(), shelf)
        plot = self._plots[cell.place]
        self._plots[cell.place] = plot._replace(seated=[*plot.seated, *self._ids])

    def to_new_cell(self, cell: Cell) -> None:
        self._new_cells.append(cell)
        self._pin(cell)

    def away_to(self, index: int, refused: Iterable[int]) -> None:
        laid = (number for number in refused if number < len(self.snapshot.all_cells))
        self._pin(self.snapshot.cells[index], away_from=sorted(laid))

    def to_shelf(self, shelf: int) -> None:
        """A song that is filed deeper within its district stays there."""
        self.unpin()
        shelves = self._shelves
        tree = shelves.tree
        if shelf not in tree.shelves:
            raise NotFoundError("That shelf has been deleted.")
        shelves.file([id_ for id_ in self._ids if district_of(tree, shelves.filed.get(id_, TOP)) != shelf], shelf)

    def to_new_shelf(self, path: str, places: Sequence[Place]) -> None:
        """Its territory starts at these places. If there is such a shelf already, it has one."""
        if not (names := names_in(path)):
            raise InputError("A shelf needs a name.")
        tree = self._shelves.tree
        is_new = tree.child(TOP, names[0]) is None
        shelf = tree.make(names)
        self.unpin()
        self._shelves.file(self._ids, shelf)
        if is_new:
            self._plots |= {place: Plot(place, shelf, self._lying_at(place)) for place in places}
        # A named region that has become a shelf is still on the map, as that.
        snapshot = self.snapshot
        left = {cell.region for cell in snapshot.cells if cell.place not in places}
        for region in {cell.region for cell in snapshot.cells} - left:
            self._names.pop(region, None)

    def past_the_edge(self, near: tuple[float, float]) -> Place:
        return edge_place(self.snapshot.cells, (), *near)

    def edit(self) -> MapEdit:
        """With the weights learned again."""
        snapshot = self.snapshot
        cells = [*snapshot.all_cells, *self._new_cells]
        learned = learn_from(snapshot.catalog, self._pins, cells, snapshot.similarity.start, self._shelves.filings())
        return MapEdit(learned, self._names, self._new_cells, plots=list(self._plots.values()), shelves=self._shelves)

    def _lying_at(self, place: Place) -> Sequence[int]:
        index = self.snapshot.index_at.get(place)
        return () if index is None else self.snapshot.cells[index].anchors

    def _nearest_in(self, index: int) -> list[int]:
        snapshot = self.snapshot
        there = np.setdiff1d(snapshot.members(index), self.rows)
        middle = snapshot.vectors[self.rows].mean(axis=0)
        distances = weighted_norms(snapshot.vectors[there] - middle, snapshot.weights)
        return list(snapshot.catalog.ids[there[smallest(distances, _COMPANIONS)]].tolist())

    def _pin(self, cell: Cell, companions: Sequence[int] = (), away_from: Sequence[int] = ()) -> None:
        """A pinned song leaves its shelf."""
        self.unpin()
        self._shelves.file(self._ids, TOP)
        apart = max(self._shelves.filed.values(), default=0)
        self._pins.append(Judgement(self._ids, cell.number, companions, away_from, apart_from=apart))

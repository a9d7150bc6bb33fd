"""The map at one moment: the ground with the shelves' territories on it, and where every song lies."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.map.ground import Ground
from playlistgen.app.map.territories import Sorting, territory_of
from playlistgen.domain import TOP, Ints
from playlistgen.learn.hexagons import Place
from playlistgen.learn.map.som import best_cells
from playlistgen.learn.similarity.metric import weighted_norms
from playlistgen.store import Cell, Plot

# A territory's region is this plus its shelf's id. The layout's regions and cells have lower numbers.
_FIRST_TERRITORY = 100_000
_SPAN = 900  # places across, for numbering the cells past the layout's edge


def region_of_shelf(shelf: int) -> int:
    return _FIRST_TERRITORY + shelf


def shelf_of_region(region: int) -> int:
    """TOP for a region that the map proposes."""
    return max(region - _FIRST_TERRITORY, TOP)


def _number_past_the_edge(place: Place) -> int:
    return _FIRST_TERRITORY + place[0] % _SPAN * _SPAN + place[1] % _SPAN


class MapSnapshot(Ground):
    def __init__(self, ground: Ground, sorting: Sorting, plots: Sequence[Plot]) -> None:
        super().__init__(ground.catalog, ground.layout, ground.all_cells, ground.names, ground.similarity)
        self.ground = ground
        self.sorting = sorting
        self.tree = sorting.tree
        self.plots = plots
        cells = {cell.place: cell for cell in ground.cells}
        for plot in plots:
            rows = self.rows(plot.anchors)
            prototype = self.vectors[rows].sum(axis=0) / max(len(rows), 1)
            number = cells[plot.place].number if plot.place in cells else _number_past_the_edge(plot.place)
            region = region_of_shelf(territory_of(self.tree, plot.shelf))
            cells[plot.place] = Cell(number, plot.place, region, False, prototype, plot.anchors)
        self._show(list(cells.values()))
        self.index_at = {place: index for index, place in enumerate(cells)}
        self.shelves: Ints = np.full(len(cells), TOP)  # the district that each cell is in
        self.shelves[[self.index_at[plot.place] for plot in plots]] = [plot.shelf for plot in plots]
        self.free: Ints = np.flatnonzero(self.shelves == TOP)  # indices of the cells that no shelf holds

    @cached_property
    def homes(self) -> Ints:
        if not self.plots:
            return self.ground.homes
        homes = self._homes_among(self.on_map & (self.sorting.territories == TOP), self.free)
        for plot in self.plots:
            homes[self.rows(plot.anchors)] = self.index_at[plot.place]
        districts = self.districts_shown
        unplaced = np.flatnonzero(self.on_map & (homes < 0))
        for district in np.unique(districts[unplaced]):
            indices = np.array([index for index in self._cells_of(district) if self.cells[index].anchors])
            rows = unplaced[districts[unplaced] == district]
            homes[rows] = indices[self.vectors.nearest(rows, self.prototypes[indices], self.weights)]
        self._keep_company(homes)
        for plot in self.plots:
            homes[self.rows(plot.seated)] = self.index_at[plot.place]
        return homes

    @cached_property
    def districts_shown(self) -> Ints:
        """For each row. A sub-shelf for which there is no room lies in its parent's cells."""
        districts = self.sorting.districts
        return np.where(np.isin(districts, self.shelves), districts, self.sorting.territories)

    def _cells_of(self, district: int) -> Ints:
        return np.flatnonzero(self.shelves == district)

    def _keep_company(self, homes: Ints) -> None:
        """Songs that were put together share a cell in their district too: their old one, if it is there."""
        for company in self.sorting.suggestions.companies:
            together = self.rows(company.song_ids)
            old = self.index(company.cell)
            for district in set(self.districts_shown[together].tolist()) - {TOP}:
                rows = together[self.districts_shown[together] == district]
                homes[rows] = old if self.shelves[old] == district else np.bincount(homes[rows]).argmax()

    @cached_property
    def pinned(self) -> Ints:
        """Rows, the latest first, and then those put in a certain cell of their shelf."""
        seated = self.rows([id_ for plot in self.plots for id_ in plot.seated])
        return np.append(self.ground.pinned, np.setdiff1d(seated, self.ground.pinned))

    @cached_property
    def unexplained(self) -> Ints:
        """The pinned rows on no shelf that are nearer to another cell than to their own."""
        rows = self.pinned[self.catalog.described[self.pinned] & (self.sorting.territories[self.pinned] == TOP)]
        nearest = self.free[best_cells(self.vectors[rows], self.prototypes[self.free], self.weights)]
        return np.asarray(rows[nearest != self.homes[rows]])

    def members(self, index: int) -> Ints:
        """A cell's rows: pinned ones first, then filed ones, then the most typical."""
        rows = np.flatnonzero(self.homes == index)
        distances = weighted_norms(self.vectors[rows] - self.prototypes[index], self.weights)
        return rows[np.lexsort((distances, ~self.sorting.filed[rows], ~np.isin(rows, self.pinned)))]

    def rows_in(self, indices: Ints) -> Ints:
        return np.flatnonzero(np.isin(self.homes, indices))

    def cells_of_region(self, region: int) -> Ints:
        return np.flatnonzero(self.regions == region)

    def cells_of_shelf(self, shelf: int) -> Ints:
        """Where its songs lie: a territory, a district, or the part of a territory that it shares."""
        lineage = self.tree.lineage(shelf) if shelf in self.tree.shelves else []
        if len(lineage) > 1 and lineage[1] in self.shelves:
            return self._cells_of(lineage[1])
        return self.cells_of_region(region_of_shelf(lineage[0])) if lineage else self.free

    def moved_since(self, earlier: "MapSnapshot") -> Ints:
        """Ids of the songs that were in another cell then."""
        rows = np.flatnonzero(earlier.homes >= 0)
        now = self.catalog.locate(earlier.catalog.ids[rows])
        still_here = (now >= 0) & (self.homes[now] >= 0)
        moved = still_here & (earlier.numbers[earlier.homes[rows]] != self.numbers[self.homes[now]])
        return np.asarray(earlier.catalog.ids[rows[moved]])

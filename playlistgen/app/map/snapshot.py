"""The map at one moment: its cells, and where every song lies."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.catalog import Catalog, weight_vector
from playlistgen.app.similarity import Targets, judged_points
from playlistgen.domain import Floats, Ints, Judgement, Mask, NotFoundError, SimilarityState
from playlistgen.learn.map import best_cells, place
from playlistgen.learn.similarity import facet_means, weighted_norms
from playlistgen.store import Cell, Layout


def shown_cells(all_cells: Sequence[Cell], pins: Sequence[Judgement]) -> list[Cell]:
    pinned_to = {pin.target for pin in pins}
    return [cell for cell in all_cells if not cell.by_hand or cell.number in pinned_to]


def cell_targets(cells: Sequence[Cell]) -> Targets:
    return Targets(np.array([cell.number for cell in cells]), np.stack([cell.prototype for cell in cells]))


class MapSnapshot:
    """A cell's `number` lasts; its index, into `cells` and the arrays here, holds for this snapshot only."""

    def __init__(
        self,
        catalog: Catalog,
        layout: Layout,
        all_cells: Sequence[Cell],
        names: Mapping[int, str],
        similarity: SimilarityState,
    ) -> None:
        self.catalog = catalog
        self.layout = layout
        self.all_cells = all_cells
        self.names = names  # the listener's, by region
        self.similarity = similarity
        self.pins = similarity.judgements
        self.cells = shown_cells(all_cells, self.pins)
        self.targets = cell_targets(self.cells)
        self.numbers, self.prototypes = self.targets
        self._indices = {cell.number: index for index, cell in enumerate(self.cells)}
        self.places: Ints = np.array([cell.place for cell in self.cells])
        self.regions: Ints = np.array([cell.region for cell in self.cells])
        self.vectors = catalog.metric.vectors
        self.weights = weight_vector(similarity.weights, catalog.facets)

    def index(self, number: int) -> int:
        if number not in self._indices:
            raise NotFoundError(f"The map has no cell {number}.")
        return self._indices[number]

    def rows(self, song_ids: Sequence[int]) -> Ints:
        """The catalog's rows for those of the songs that are on the map."""
        rows = self.catalog.rows(song_ids)
        return rows[self.on_map[rows]]

    @cached_property
    def on_map(self) -> Mask:
        """A pinned song stays in its cell even while it is offline and lacks the present descriptor."""
        pinned = self.catalog.mask(id_ for pin in self.pins for id_ in pin.song_ids)
        return self.catalog.teachable | (pinned & ~self.catalog.kept_out)

    @cached_property
    def homes(self) -> Ints:
        """For each row of the catalog, the index of its cell, or -1 if it is not on the map."""
        judged = judged_points(self.catalog, self.pins, self.targets)
        homes = place(self.vectors, self.prototypes, self.weights, judged)
        for pin in self.pins:
            homes[self.rows(pin.held)] = self.index(pin.target)
        for pin in self.pins:
            homes[self.rows(pin.song_ids)] = self.index(pin.target)
        return np.where(self.on_map, homes, -1)

    @cached_property
    def pinned(self) -> Ints:
        """Rows, the latest first."""
        return self.rows([id_ for pin in reversed(self.pins) for id_ in pin.song_ids])

    @cached_property
    def unexplained(self) -> Ints:
        """The pinned rows that are nearer to another cell than to their own."""
        rows = self.pinned[self.catalog.described[self.pinned]]
        return np.asarray(rows[best_cells(self.vectors[rows], self.prototypes, self.weights) != self.homes[rows]])

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.homes + 1, minlength=len(self.cells) + 1)[1:]

    def members(self, index: int) -> Ints:
        """A cell's rows: pinned ones first, then the most typical."""
        rows = np.flatnonzero(self.homes == index)
        distances = weighted_norms(self.vectors[rows] - self.prototypes[index], self.weights)
        return rows[np.lexsort((distances, ~np.isin(rows, self.pinned)))]

    def moved_since(self, earlier: "MapSnapshot") -> Ints:
        """Ids of the songs that were in another cell then."""
        rows = np.flatnonzero(earlier.homes >= 0)
        now = self.catalog.locate(earlier.catalog.ids[rows])
        still_here = (now >= 0) & (self.homes[now] >= 0)
        moved = still_here & (earlier.numbers[earlier.homes[rows]] != self.numbers[self.homes[now]])
        return np.asarray(earlier.catalog.ids[rows[moved]])

    def best_among(self, rows: Ints, indices: Ints) -> int:
        """The index of the cell that suits these songs best."""
        middle = self.vectors[rows].mean(axis=0, keepdims=True)
        return int(indices[best_cells(middle, self.prototypes[indices], self.weights)[0]])

    @cached_property
    def facet_weights(self) -> dict[str, float]:
        return self._by_facet(self.weights)

    @cached_property
    def usual_weights(self) -> dict[str, float]:
        """As they are before any move."""
        return self._by_facet(weight_vector({}, self.catalog.facets))

    def _by_facet(self, weights: Floats) -> dict[str, float]:
        means = facet_means(weights, self.catalog.facet_sizes)
        return {facet.name: float(mean) for facet, mean in zip(self.catalog.facets, means, strict=True)}

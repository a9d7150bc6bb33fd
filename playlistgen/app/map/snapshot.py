"""The map at one moment: its cells, and where every song lies."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.catalog import Catalog, fitting_weights
from playlistgen.domain import Floats, Ints, NotFoundError
from playlistgen.learn.map import best_cells, place
from playlistgen.learn.similarity import Judgements, facet_means, weighted_norms
from playlistgen.store import Cell, Layout, Step

# Older pins stay where they are, but no longer shape the weights. This bounds the cost of a move.
MOST_JUDGEMENTS = 400


class MapSnapshot:
    """A cell's `number` lasts; its index, into `cells` and the arrays here, holds for this snapshot only."""

    def __init__(self, catalog: Catalog, layout: Layout, all_cells: Sequence[Cell], step: Step) -> None:
        self.catalog = catalog
        self.layout = layout
        self.all_cells = all_cells
        self.step = step
        pinned_to = {pin.cell for pin in step.pins}
        self.cells = [cell for cell in all_cells if not cell.by_hand or cell.number in pinned_to]
        self._indices = {cell.number: index for index, cell in enumerate(self.cells)}
        self.numbers: Ints = np.array(list(self._indices))
        self.places: Ints = np.array([cell.place for cell in self.cells])
        self.regions: Ints = np.array([cell.region for cell in self.cells])
        self.prototypes: Floats = np.stack([cell.prototype for cell in self.cells])
        self.vectors = catalog.metric.vectors
        self.weights = fitting_weights(step.weights, catalog)

    def index(self, number: int) -> int:
        if number not in self._indices:
            raise NotFoundError(f"The map has no cell {number}.")
        return self._indices[number]

    def rows(self, song_ids: Sequence[int]) -> Ints:
        """The catalog's rows for those of the songs that are on the map."""
        rows = self.catalog.rows(song_ids)
        return rows[self.catalog.teachable[rows]]

    @cached_property
    def judgements(self) -> Judgements:
        pins = [(pin, rows) for pin in self.step.pins[-MOST_JUDGEMENTS:] if len(rows := self.rows(pin.song_ids))]
        points = np.zeros((len(pins), self.prototypes.shape[1]), np.float32)
        targets = np.array([self.index(pin.cell) for pin, _ in pins], np.int64)
        rivals = np.arange(len(self.cells)) != targets[:, None]
        for turn, (pin, rows) in enumerate(pins):
            points[turn] = self.vectors[rows].mean(axis=0)
            if pin.away_from:
                rivals[turn] &= np.isin(self.numbers, pin.away_from)
        return Judgements(points, targets, rivals)

    @cached_property
    def homes(self) -> Ints:
        """For each row of the catalog, the index of its cell, or -1 if it is not on the map."""
        homes = place(self.vectors, self.prototypes, self.weights, self.judgements)
        for pin in self.step.pins:
            homes[self.rows(pin.held)] = self.index(pin.cell)
        for pin in self.step.pins:
            homes[self.rows(pin.song_ids)] = self.index(pin.cell)
        return np.where(self.catalog.teachable, homes, -1)

    @cached_property
    def pinned(self) -> Ints:
        """Rows, the latest first."""
        return self.rows([id_ for pin in reversed(self.step.pins) for id_ in pin.song_ids])

    @cached_property
    def unexplained(self) -> Ints:
        """The pinned rows that are nearer to another cell than to their own."""
        nearest = best_cells(self.vectors[self.pinned], self.prototypes, self.weights)
        return np.asarray(self.pinned[nearest != self.homes[self.pinned]])

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.homes + 1, minlength=len(self.cells) + 1)[1:]

    def members(self, index: int) -> Ints:
        """A cell's rows: pinned ones first, then the most typical."""
        rows = np.flatnonzero(self.homes == index)
        distances = weighted_norms(self.vectors[rows] - self.prototypes[index], self.weights)
        return rows[np.lexsort((distances, ~np.isin(rows, self.pinned)))]

    def best_among(self, rows: Ints, indices: Ints) -> int:
        """The index of the cell that suits these songs best."""
        middle = self.vectors[rows].mean(axis=0, keepdims=True)
        return int(indices[best_cells(middle, self.prototypes[indices], self.weights)[0]])

    @cached_property
    def facet_weights(self) -> dict[str, float]:
        means = facet_means(self.weights, self.catalog.facet_sizes)
        return {facet.name: float(mean) for facet, mean in zip(self.catalog.facets, means, strict=True)}

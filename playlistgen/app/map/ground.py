"""The map as it is without shelves: the layout's cells, and where every song would lie."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog, weight_vector
from playlistgen.app.similarity import Targets, cell_targets, judged_points, shown_cells
from playlistgen.domain import Ints, Mask, NotFoundError, SimilarityState
from playlistgen.learn.map.placing import attractors
from playlistgen.learn.map.som import best_cells
from playlistgen.store import Cell, Layout


class Ground:
    """A cell's `number` lasts; its index, into `cells` and the arrays here, holds for this object only."""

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
        self.vectors = catalog.metric.vectors
        self.weights = weight_vector(similarity.weights, catalog.facets)
        self._show(shown_cells(all_cells, self.pins))

    def _show(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self.numbers, self.prototypes = cell_targets(cells)
        self._indices = {cell.number: index for index, cell in enumerate(cells)}
        self.places: Ints = np.array([cell.place for cell in cells])
        self.regions: Ints = np.array([cell.region for cell in cells])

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
        return self._homes_among(self.on_map, np.arange(len(self.cells)))

    def _homes_among(self, songs: Mask, indices: Ints) -> Ints:
        """`homes` for these songs alone, if there were only these cells."""
        targets = Targets(self.numbers[indices], self.prototypes[indices])
        pins = [pin for pin in self.pins if pin.target in targets.numbers]
        judged = judged_points(self.catalog, pins, targets)
        homes = np.full(len(songs), -1)
        if songs.any():
            cells, points = attractors(targets.prototypes, self.weights, judged)
            homes[songs] = indices[cells[self.vectors.nearest(np.flatnonzero(songs), points, self.weights)]]
        for pin in pins:
            homes[self.rows(pin.held)] = self.index(pin.target)
        for pin in pins:
            homes[self.rows(pin.song_ids)] = self.index(pin.target)
        return np.where(songs, homes, -1)

    @cached_property
    def pinned(self) -> Ints:
        """Rows, the latest first."""
        return self.rows([id_ for pin in reversed(self.pins) for id_ in pin.song_ids])

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.homes + 1, minlength=len(self.cells) + 1)[1:]

    def best_among(self, rows: Ints, indices: Ints) -> int:
        """The index of the cell that suits these songs best."""
        middle = self.vectors[rows].mean(axis=0, keepdims=True)
        return int(indices[best_cells(middle, self.prototypes[indices], self.weights)[0]])

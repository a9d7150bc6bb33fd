"""Names for the map's regions."""

import threading

import numpy as np

from playlistgen.app.catalog import Catalog, weight_vector
from playlistgen.app.library import Library
from playlistgen.app.map.group_names import SAMPLE, GroupNamer
from playlistgen.app.map.snapshot import MapSnapshot, region_of_shelf
from playlistgen.domain import Ints
from playlistgen.learn.map import best_cells
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.store import TOP


def sample_of(catalog: Catalog, rows: Ints) -> Ints:
    return rows[smallest(stable_random(catalog.ids[rows], 0), SAMPLE)]


def _first_samples(snapshot: MapSnapshot) -> dict[int, Ints]:
    """Of the songs that each region was laid out with, which no move changes."""
    ground = snapshot.ground
    laid = np.flatnonzero([not cell.by_hand for cell in ground.cells])
    start = weight_vector(ground.similarity.start, ground.catalog.facets)
    samples = {}
    for region in np.unique(ground.regions[laid]).tolist():
        anchors = [id_ for cell in ground.cells if cell.region == region for id_ in cell.anchors]
        rows = sample_of(ground.catalog, np.unique(ground.rows(anchors)))
        # An empty cell has its neighbours' songs for anchors.
        samples[region] = rows[
            ground.regions[laid[best_cells(ground.vectors[rows], ground.prototypes[laid], start)]] == region
        ]
    return samples


class RegionNames:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._namer = GroupNamer(library)
        self._table: object = None  # of the songs that the namer has read
        self._first_names: tuple[object, dict[int, str]] = None, {}  # and what they were made for

    def of(self, snapshot: MapSnapshot) -> dict[int, str]:
        """Territories have their shelves' names, and the listener's own stand. An empty region has no other."""
        tree = snapshot.tree
        names = {region_of_shelf(shelf): tree.shelves[shelf].name for shelf in tree.children(TOP)} | dict(
            snapshot.names
        )
        regions = np.where(snapshot.homes >= 0, snapshot.regions[snapshot.homes], -1)
        unnamed = sorted(set(snapshot.regions[snapshot.sizes > 0].tolist()) - names.keys())
        samples = {region: sample_of(snapshot.catalog, np.flatnonzero(regions == region)) for region in unnamed}
        taken = [*names.values(), *(shelf.name for shelf in tree.shelves.values())]
        with self._lock:
            first_names = self._as_laid_out(snapshot)
            return names | self._namer.name(snapshot.catalog, samples, taken, first_names)

    def _as_laid_out(self, snapshot: MapSnapshot) -> dict[int, str]:
        layout = snapshot.layout, len(snapshot.all_cells)
        if snapshot.catalog.table is not self._table:
            self._table = snapshot.catalog.table
            self._namer = GroupNamer(self._library)
        elif self._first_names[0] == layout:
            return self._first_names[1]
        self._first_names = layout, self._namer.name(snapshot.catalog, _first_samples(snapshot), (), {})
        return self._first_names[1]

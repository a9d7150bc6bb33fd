"""Names for the map's regions."""

import numpy as np

from playlistgen.app.catalog import weight_vector
from playlistgen.app.library import SAMPLE, Library, name_groups
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.domain import Ints
from playlistgen.learn.map import best_cells
from playlistgen.learn.sampling import smallest, stable_random


def _anchor_samples(snapshot: MapSnapshot) -> dict[int, Ints]:
    """Rows of some anchors of each region. Names come from these, so that a move does not change them."""
    laid = np.flatnonzero([not cell.by_hand for cell in snapshot.cells])
    start = weight_vector(snapshot.similarity.start, snapshot.catalog.facets)
    samples = {}
    for region in np.unique(snapshot.regions[laid]).tolist():
        rows = np.unique(
            snapshot.rows([id_ for cell in snapshot.cells if cell.region == region for id_ in cell.anchors])
        )
        rows = rows[smallest(stable_random(snapshot.catalog.ids[rows], 0), SAMPLE)]
        at_home = snapshot.regions[laid[best_cells(snapshot.vectors[rows], snapshot.prototypes[laid], start)]] == region
        samples[region] = rows[at_home] if at_home.any() else rows
    return samples


def name_regions(library: Library, snapshot: MapSnapshot) -> dict[int, str]:
    """The listener's own names stand. An empty region has none, and no two are given the same."""
    names = dict(snapshot.names)
    drawn = _anchor_samples(snapshot)
    name_groups(library, snapshot.catalog, drawn, names)
    occupied = set(snapshot.regions[snapshot.sizes > 0].tolist())
    if others := occupied - names.keys():
        regions = np.where(snapshot.homes >= 0, snapshot.regions[snapshot.homes], -1)
        name_groups(
            library, snapshot.catalog, drawn | {r: np.flatnonzero(regions == r)[:SAMPLE] for r in sorted(others)}, names
        )
    return {region: name for region, name in names.items() if region in occupied or region in snapshot.names}

"""Names for the map's regions."""

import numpy as np

from playlistgen.app.catalog import fitting_weights
from playlistgen.app.library import SAMPLE, Library, name_groups
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.domain import Ints
from playlistgen.learn.map import best_cells
from playlistgen.learn.sampling import smallest, stable_random


def _founders(snapshot: MapSnapshot) -> dict[int, Ints]:
    """Some rows that each laid region was made for. They, unlike its songs of the moment, outlast a move."""
    laid = np.flatnonzero([not cell.by_hand for cell in snapshot.cells])
    start = fitting_weights(snapshot.step.start, snapshot.catalog)
    founders = {}
    for region in np.unique(snapshot.regions[laid]).tolist():
        rows = np.unique(
            snapshot.rows([id_ for cell in snapshot.cells if cell.region == region for id_ in cell.anchors])
        )
        rows = rows[smallest(stable_random(snapshot.catalog.ids[rows], 0), SAMPLE)]
        at_home = snapshot.regions[laid[best_cells(snapshot.vectors[rows], snapshot.prototypes[laid], start)]] == region
        founders[region] = rows[at_home] if at_home.any() else rows
    return founders


def name_regions(library: Library, snapshot: MapSnapshot) -> dict[int, str]:
    """The listener's own names stand. An empty region has none, and no two are given the same."""
    names = dict(snapshot.step.names)
    drawn = _founders(snapshot)
    name_groups(library, snapshot.catalog, drawn, names)
    occupied = set(snapshot.regions[snapshot.sizes > 0].tolist())
    if others := occupied - names.keys():
        regions = np.where(snapshot.homes >= 0, snapshot.regions[snapshot.homes], -1)
        name_groups(
            library, snapshot.catalog, drawn | {r: np.flatnonzero(regions == r)[:SAMPLE] for r in sorted(others)}, names
        )
    return {region: name for region, name in names.items() if region in occupied or region in snapshot.step.names}

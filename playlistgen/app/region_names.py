"""Names for the map's regions."""

import numpy as np

from playlistgen.app.catalog import fitting_weights
from playlistgen.app.chart import Chart
from playlistgen.app.group_names import SAMPLE, name_groups
from playlistgen.app.library import Library
from playlistgen.domain import Ints
from playlistgen.learn.sampling import lottery, smallest
from playlistgen.learn.som import best_cells


def _founders(chart: Chart) -> dict[int, Ints]:
    """Some rows that each laid region was made for. They, unlike its songs of the moment, outlast a move."""
    laid = np.flatnonzero([not cell.by_hand for cell in chart.cells])
    start, founders = fitting_weights(chart.step.start, chart.catalog), {}
    for region in np.unique(chart.regions[laid]).tolist():
        rows = np.unique(chart.rows([id_ for cell in chart.cells if cell.region == region for id_ in cell.anchors]))
        rows = rows[smallest(lottery(chart.catalog.ids[rows], 0), SAMPLE)]
        at_home = chart.regions[laid[best_cells(chart.vectors[rows], chart.prototypes[laid], start)]] == region
        founders[region] = rows[at_home] if at_home.any() else rows
    return founders


def name_regions(library: Library, chart: Chart) -> dict[int, str]:
    """The listener's own names stand. An empty region has none, and no two are given the same."""
    names, drawn = dict(chart.step.names), _founders(chart)
    name_groups(library, chart.catalog, drawn, names)
    occupied = set(chart.regions[chart.sizes > 0].tolist())
    if others := occupied - names.keys():
        regions = np.where(chart.homes >= 0, chart.regions[chart.homes], -1)
        name_groups(
            library, chart.catalog, drawn | {r: np.flatnonzero(regions == r)[:SAMPLE] for r in sorted(others)}, names
        )
    return {region: name for region, name in names.items() if region in occupied or region in chart.step.names}

"""Colouring the cells by something other than their region."""

import numpy as np

from playlistgen.app.chart import Chart
from playlistgen.app.shelves import Shelves
from playlistgen.app.station import Station
from playlistgen.domain import InputError

Shading = dict[int, tuple[int | None, float]]


def station_shading(chart: Chart, station: Station) -> Shading:
    """By the mean score of a cell's songs, from the middling cell up to the favourite."""
    programme = station.programme()
    if not programme.taste.trained:
        raise InputError(f"{station.name} has not learned anything yet. Play or skip a few songs.")
    rows = programme.catalog.locate(chart.catalog.ids)
    placed = (rows >= 0) & (chart.homes >= 0)
    totals = np.bincount(chart.homes[placed], programme.taste.scores[rows[placed]], len(chart.cells))
    means = (totals / np.maximum(chart.sizes, 1))[chart.sizes > 0]
    low = np.quantile(means, 0.25)
    strengths = np.clip((means - low) / (means.max() - low + 1e-9), 0, 1)
    return {n: (None, s) for n, s in zip(chart.numbers[chart.sizes > 0].tolist(), strengths.tolist(), strict=True)}


def shelf_shading(chart: Chart, shelves: Shelves, path: str) -> Shading:
    """By the share of a cell's songs that are on the shelf, filed or suggested."""
    sorting = shelves.sorting()
    rows = chart.rows(sorting.catalog.ids[sorting.on(sorting.tree.find(path))].tolist())
    shares = np.bincount(chart.homes[rows], minlength=len(chart.cells)) / np.maximum(chart.sizes, 1)
    return {n: (None, share) for n, share in zip(chart.numbers.tolist(), shares.tolist(), strict=True)}

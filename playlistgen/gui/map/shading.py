"""Colouring the cells by what a station likes."""

import numpy as np

from playlistgen.app.map import MapSnapshot
from playlistgen.app.stations import Station
from playlistgen.domain import InputError

Shading = dict[int, float]


def station_shading(snapshot: MapSnapshot, station: Station) -> Shading:
    """By the mean score of a cell's songs, from the middling cell up to the favourite."""
    picker = station.lasting_picker()
    if not picker.taste.trained:
        raise InputError(f"{station.name} has not learned anything yet. Play or skip a few songs.")
    rows = picker.catalog.locate(snapshot.catalog.ids)
    placed = (rows >= 0) & (snapshot.homes >= 0)
    totals = np.bincount(snapshot.homes[placed], picker.taste.scores[rows[placed]], len(snapshot.cells))
    means = (totals / np.maximum(snapshot.sizes, 1))[snapshot.sizes > 0]
    low = np.quantile(means, 0.25)
    strengths = np.clip((means - low) / (means.max() - low + 1e-9), 0, 1)
    return dict(zip(snapshot.numbers[snapshot.sizes > 0].tolist(), strengths.tolist(), strict=True))

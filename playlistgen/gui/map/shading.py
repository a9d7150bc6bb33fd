"""Colouring the cells by something other than their region."""

import numpy as np

from playlistgen.app.map import MapSnapshot
from playlistgen.app.shelves import Shelves
from playlistgen.app.stations import Station
from playlistgen.domain import InputError

Shading = dict[int, tuple[int | None, float]]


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
    return {
        n: (None, s) for n, s in zip(snapshot.numbers[snapshot.sizes > 0].tolist(), strengths.tolist(), strict=True)
    }


def shelf_shading(snapshot: MapSnapshot, shelves: Shelves, path: str) -> Shading:
    """By the share of a cell's songs that are on the shelf, filed or suggested."""
    suggestions = shelves.suggestions()
    rows = snapshot.rows(suggestions.catalog.ids[suggestions.on(suggestions.tree.find(path))].tolist())
    shares = np.bincount(snapshot.homes[rows], minlength=len(snapshot.cells)) / np.maximum(snapshot.sizes, 1)
    return {n: (None, share) for n, share in zip(snapshot.numbers.tolist(), shares.tolist(), strict=True)}

"""The colours of cells."""

import numpy as np
from PySide6.QtGui import QColor

from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.stations.station import Station
from playlistgen.domain import InputError
from playlistgen.gui.widgets import theme

Shading = dict[int, float]  # how warm each cell is, by its number

# Neighbours in this list are far apart in hue.
_HUES = (200, 22, 150, 275, 46, 335, 178, 232, 95, 4, 300, 68, 128, 254)
_DISTRICT_TURNS = (0, 26, -26, 14, -14)  # of the hue


def _hue(number: int, turn: float = 0) -> float:
    return (_HUES[number % len(_HUES)] + 11 * (number // len(_HUES)) + turn) % 360 / 360


def region_colour(region: int, strength: float, muted: bool) -> QColor:
    """`strength` goes from 0, for an empty cell, to 1. Beside territories, regions are `muted`."""
    if theme.is_dark():
        saturation, lightness = (
            (0.24, 0.15 + 0.11 * strength) if muted else (0.22 + 0.2 * strength, 0.16 + 0.17 * strength)
        )
    else:
        saturation, lightness = (
            (0.42, 0.95 - 0.1 * strength) if muted else (0.5 + 0.18 * strength, 0.93 - 0.15 * strength)
        )
    return QColor.fromHslF(_hue(region), saturation, lightness)


def territory_colour(shelf: int, district: int, strength: float) -> QColor:
    turn = 0 if district == shelf else _DISTRICT_TURNS[1 + district % (len(_DISTRICT_TURNS) - 1)]
    if theme.is_dark():
        return QColor.fromHslF(_hue(shelf - 1, turn), 0.42, 0.2 + 0.1 * strength)
    return QColor.fromHslF(_hue(shelf - 1, turn), 0.72, 0.9 - 0.09 * strength)


def border_colour(shelf: int) -> QColor:
    """Of a territory, behind and between its cells."""
    return QColor.fromHslF(_hue(shelf - 1), 0.5, 0.42 if theme.is_dark() else 0.62)


def name_colour(shelf: int) -> QColor:
    """Dark enough for white letters."""
    return QColor.fromHslF(_hue(shelf - 1), 0.6, 0.29)


def heat_colour(strength: float) -> QColor:
    cold = theme.colour("hover")
    hot = theme.colour("accent")
    mix = [
        a + (b - a) * 0.9 * strength
        for a, b in ((cold.red(), hot.red()), (cold.green(), hot.green()), (cold.blue(), hot.blue()))
    ]
    return QColor(*map(round, mix))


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

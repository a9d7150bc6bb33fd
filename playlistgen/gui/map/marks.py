"""What is shown on the map besides its songs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtGui import QColor

from playlistgen.gui.map.scene import Point
from playlistgen.gui.widgets import theme
from playlistgen.learn.hexagons import Place

# Neighbours in this list are far apart in hue.
_HUES = (200, 22, 150, 275, 46, 335, 178, 232, 95, 4, 300, 68, 128, 254)


def group_colour(number: int, strength: float) -> QColor:
    """For a region or a shelf. `strength` goes from 0, for an empty cell, to 1."""
    hue = (_HUES[number % len(_HUES)] + 11 * (number // len(_HUES))) % 360 / 360
    if theme.is_dark():
        return QColor.fromHslF(hue, 0.22 + 0.2 * strength, 0.16 + 0.17 * strength)
    return QColor.fromHslF(hue, 0.5 + 0.18 * strength, 0.93 - 0.15 * strength)


def heat_colour(strength: float) -> QColor:
    cold = theme.colour("hover")
    hot = theme.colour("accent")
    mix = [
        a + (b - a) * 0.9 * strength
        for a, b in ((cold.red(), hot.red()), (cold.green(), hot.green()), (cold.blue(), hot.blue()))
    ]
    return QColor(*map(round, mix))


@dataclass(frozen=True)
class Target:
    """Where songs would go: a region, or else the cell at a place, which may be a new one."""

    place: Place
    region: int | None = None


@dataclass(frozen=True)
class Glide:
    song_id: int
    start: Point


@dataclass
class Marks:
    """Cells are given by number, so that the marks outlast a scene."""

    selected_cell: int | None = None
    selected_songs: set[int] = field(default_factory=set)
    matches: set[int] | None = None
    matches_in: Mapping[int, int] = field(default_factory=dict)
    shading: Mapping[int, tuple[int | None, float]] | None = None  # a group, or None for heat, and a strength
    trail: Sequence[int] = ()  # what was heard lately, oldest first
    playing: int | None = None
    journey: Sequence[int] = ()
    target: Target | None = None
    glides: Sequence[Glide] = ()
    glided: float = 1.0

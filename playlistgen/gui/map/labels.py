"""Where the names of territories, districts and regions go: between two rows of cells, whose covers make room."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics

from playlistgen.app.map import MapSnapshot, shelf_of_region
from playlistgen.app.shelves import TOP
from playlistgen.domain import Floats, Ints
from playlistgen.gui.map.slots import WHOLE_CELL, Room

Point = tuple[float, float]
_HALF_ROW = math.sqrt(3) / 4
_HEIGHT, _PADDING, _CLEARANCE, _WIDEST = 20, 16, 3, 230  # pixels
_MOST_LABELS, _MOST_SPOTS = 120, 8
_SHOWN_UP_TO_SCALE = 330


@dataclass(frozen=True)
class MapLabel:
    name: str
    region: int
    shelf: int  # TOP for a region that the map proposes
    is_district: bool
    cells: tuple[int, ...]  # indices
    spots: tuple[Point, ...]  # the best first

    def font(self) -> QFont:
        font = QFont()
        font.setPixelSize(11 if self.is_district else 13 if self.shelf != TOP else 12)
        font.setWeight(QFont.Weight.Bold if self.shelf != TOP and not self.is_district else QFont.Weight.Medium)
        return font


def _spots(own: Floats) -> tuple[Point, ...]:
    """On a border between two of its cells where it can be, and near their middle."""
    first, second = np.nonzero(((own[:, None] - own) ** 2).sum(axis=2) < 1.5)
    slanted = own[first, 1] < own[second, 1] - 0.1
    inner = (own[first] + own[second])[slanted] / 2
    street = np.array([0, _HALF_ROW])
    spots = np.vstack([inner, own - street, own + street])
    costs = np.linalg.norm(spots - own.mean(axis=0), axis=1) + 10 * (np.arange(len(spots)) >= len(inner))
    return tuple((x, y) for x, y in spots[costs.argsort(kind="stable")[:_MOST_SPOTS]].tolist())


def labels_of(snapshot: MapSnapshot, names: Mapping[int, str], centres: Floats) -> list[MapLabel]:
    """Those that matter most first: territories, then regions, then districts, each by size."""
    wanted: list[tuple[str, int, int, bool, Ints]] = [
        (name, region, shelf_of_region(region), False, snapshot.cells_of_region(region))
        for region, name in names.items()
    ]
    for shelf in np.unique(snapshot.shelves).tolist():
        if shelf != TOP and snapshot.tree.shelves[shelf].parent != TOP:
            cells = np.flatnonzero(snapshot.shelves == shelf)
            wanted.append((snapshot.tree.shelves[shelf].name, int(snapshot.regions[cells[0]]), shelf, True, cells))
    wanted.sort(key=lambda label: (label[3], label[2] == TOP, -snapshot.sizes[label[4]].sum()))
    return [
        MapLabel(name, region, shelf, is_district, tuple(cells.tolist()), _spots(centres[cells]))
        for name, region, shelf, is_district, cells in wanted[:_MOST_LABELS]
        if len(cells)
    ]


class Lettering:
    """The labels that have room at one zoom, with their text and area in the map's units."""

    def __init__(self, labels: Sequence[MapLabel], centres: Floats, scale: float) -> None:
        self.scale = scale
        self.placed: dict[MapLabel, tuple[str, QRectF]] = {}
        self._rooms: dict[int, Room] = {}
        leftmost, rightmost = float(centres[:, 0].min()) - 0.65, float(centres[:, 0].max()) + 0.65
        height = _HEIGHT / scale
        for label in labels if scale < _SHOWN_UP_TO_SCALE else ():
            metrics = QFontMetrics(label.font())
            text = metrics.elidedText(label.name, Qt.TextElideMode.ElideRight, _WIDEST)
            width = (metrics.horizontalAdvance(text) + _PADDING) / scale
            for x, y in label.spots:
                area = QRectF(max(min(x - width / 2, rightmost - width), leftmost), y - height / 2, width, height)
                if not any(area.intersects(other) for _, other in self.placed.values()):
                    self.placed[label] = text, area
                    self._make_room(area, centres)
                    break

    def _make_room(self, area: QRectF, centres: Floats) -> None:
        across, down = (centres - (area.center().x(), area.center().y())).T
        # In steps, so that a zoom finds its seating plans in the cache.
        limit = max(math.floor((_HALF_ROW - area.height() / 2 - _CLEARANCE / self.scale) * 40) / 40, 0.1)
        for index in np.flatnonzero((np.abs(down) < 0.5) & (np.abs(across) < area.width() / 2 + 0.45)).tolist():
            top, bottom = self.room(index)
            self._rooms[index] = (-limit, bottom) if down[index] > 0 else (top, limit)

    def room(self, index: int) -> Room:
        return self._rooms.get(index, WHOLE_CELL)

"""Where covers sit inside a cell, and where the names of cells, territories, districts and regions go.

A cell is 1 wide, and the more covers it shows the smaller they are.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count as counting

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics

from playlistgen.app.map.snapshot import MapSnapshot, shelf_of_region
from playlistgen.domain import TOP, Floats, Ints, Mask

LARGEST_PITCH = 0.31
_INSET = 0.84
_TIP = 1 / math.sqrt(3)  # from a cell's middle to its top corner
# Covers are added in steps, so that they do not shuffle about all through a zoom.
_STEPS = (1, 2, 3, 4, 5, 7, 10, *(round(14 * 1.9**power) for power in range(9)))

Room = tuple[float, float]  # the heights between which covers may lie
WHOLE_CELL: Room = (-_TIP, _TIP)

Point = tuple[float, float]
_HALF_ROW = math.sqrt(3) / 4
_HEIGHT, _PADDING, _CLEARANCE, _WIDEST = 20, 16, 3, 230  # pixels
_OWN_CAPTIONS_FROM_SCALE, _SHARED_CAPTION = 54, 76  # pixels
_APART = QSizeF(22, 22)
_MOST_LABELS, _MOST_SPOTS = 120, 8
_SHOWN_UP_TO_SCALE = 420


def _rows(pitch: float, count: int, room: Room) -> dict[float, int]:
    """How many covers fit in each row, by its height. The rows are as near to the middle as the room allows."""
    half = count * pitch / 2
    top = min(max(0, room[0] + half), room[1] - half) - half
    heights = [top + (row + 0.5) * pitch for row in range(count)]
    widths = (2 * min(_INSET / 2, (_TIP * _INSET - abs(y) - pitch / 2) * math.sqrt(3)) for y in heights)
    return {y: max(0, int(width / pitch + 0.15)) for y, width in zip(heights, widths, strict=True)}


@lru_cache(maxsize=4096)
def slots(count: int, room: Room = WHOLE_CELL) -> tuple[float, list[tuple[float, float]]]:
    """The distance between covers, and their middles, from the cell's middle outwards."""
    for shrinking in counting():
        pitch = min(LARGEST_PITCH, 0.85 / math.sqrt(count)) * 0.98**shrinking
        most_rows = int((room[1] - room[0]) / pitch)
        choices = (_rows(pitch, rows, room) for rows in range(max(1, most_rows * 2 // 3 - 1), most_rows + 1))
        if rows := next((rows for rows in choices if sum(rows.values()) >= count), {}):
            break
    for _ in range(sum(rows.values()) - count):
        filled = (y for y, length in rows.items() if length)
        rows[max(filled, key=lambda y: round(math.hypot(rows[y] * pitch / 2, y), 4))] -= 1
    points = [((place - (length - 1) / 2) * pitch, y) for y, length in rows.items() for place in range(length)]
    return pitch, sorted(points, key=lambda point: round(math.hypot(*point), 4))


def slots_shown(songs: int, smallest_pitch: float, room: Room = WHOLE_CELL) -> int:
    """As many as stay large enough to recognise."""
    shown = 0
    for step in _STEPS:
        if not songs or shown == songs or slots(min(songs, step), room)[0] < smallest_pitch:
            break
        shown = min(songs, step)
    return shown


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


def caption_font(scale: float) -> QFont:
    font = QFont()
    font.setPixelSize(10 if scale < 75 else 11 if scale < 110 else 13)
    return font


def _wrapped(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    """In two lines at most."""
    words = text.split()
    fitting = (n for n in range(len(words), 0, -1) if metrics.horizontalAdvance(" ".join(words[:n])) <= width)
    count = next(fitting, 1)
    lines = filter(None, (" ".join(words[:count]), " ".join(words[count:])))
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines]


class Lettering:
    """The labels that have room at one zoom, with their text and area in the map's units."""

    def __init__(self, labels: Sequence[MapLabel], centres: Floats, scale: float) -> None:
        self.scale = scale
        self.placed: dict[MapLabel, tuple[str, QRectF]] = {}
        self._rooms: dict[int, Room] = {}
        self._centres = centres
        self._names: dict[int, str] | None = None
        leftmost, rightmost = float(centres[:, 0].min()) - 0.65, float(centres[:, 0].max()) + 0.65
        height = _HEIGHT / scale
        self.is_far = scale < _OWN_CAPTIONS_FROM_SCALE
        shown = [label for label in labels if not (self.is_far and label.is_district)]
        for label in shown if scale < _SHOWN_UP_TO_SCALE else ():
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

    def names(self, captions: Mapping[int, str]) -> dict[int, str]:
        """The captions that have room, in their order, with line breaks. As on any map, small cells share one."""
        if self._names is None:
            self._names = {}
            metrics = QFontMetrics(caption_font(self.scale))
            shared = self.is_far
            widest = _SHARED_CAPTION if shared else round(0.9 * self.scale)
            taken = [area for _, area in self.placed.values()] if shared else []
            is_free = np.ones(len(self._centres), bool)
            for area in taken:
                is_free &= ~self._within(area)
            for index, caption in captions.items():
                if is_free[index] and (lines := _wrapped(caption, metrics, widest)):
                    size = QSizeF(max(map(metrics.horizontalAdvance, lines)), len(lines) * metrics.height())
                    (area := QRectF(QPointF(), (size + _APART) / self.scale)).moveCenter(
                        QPointF(*self._centres[index].tolist())
                    )
                    if not shared or not any(map(area.intersects, taken)):
                        self._names[index] = "\n".join(lines)
                        taken.append(area)
                        is_free &= ~(self._within(area) & shared)
        return self._names

    def _within(self, area: QRectF) -> Mask:
        """The cells too near it for a caption of their own."""
        reach = np.array([area.width() + _SHARED_CAPTION / 2 / self.scale, area.height() + _HEIGHT / self.scale]) / 2
        return np.asarray((np.abs(self._centres - (area.center().x(), area.center().y())) < reach).all(axis=1))

    def room(self, index: int) -> Room:
        return self._rooms.get(index, WHOLE_CELL)

"""The cells under the songs, and the names between them."""

import math
from collections.abc import Mapping
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen

from playlistgen.app.map.snapshot import shelf_of_region
from playlistgen.domain import TOP
from playlistgen.gui.map import colours
from playlistgen.gui.map.camera import Camera
from playlistgen.gui.map.labels import MapLabel
from playlistgen.gui.map.scene import Marks, Scene
from playlistgen.gui.widgets import theme
from playlistgen.learn import hexagons

_STAMPS_UP_TO_WIDTH = 90
_WIDEST_CALLOUT = 340


@lru_cache(maxsize=8)
def _hexagon(width: float) -> QPainterPath:
    """With rounded corners, around the origin."""
    angles = [math.pi / 6 + turn * math.pi / 3 for turn in range(8)]
    corners = [QPointF(math.cos(angle), math.sin(angle)) * width / math.sqrt(3) for angle in angles]
    path = QPainterPath(corners[0] + (corners[1] - corners[0]) * 0.5)
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        path.lineTo(corner + (before - corner) * 0.13)
        path.quadTo(corner, corner + (after - corner) * 0.13)
    path.closeSubpath()
    return path


@lru_cache(maxsize=256)
def _stamp(width: int, rgb: int, ratio: float) -> QImage:
    """Filling hundreds of smooth outlines would take several frames."""
    side = 2 * math.ceil(0.6 * width * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(_hexagon(width).translated(side / ratio / 2, side / ratio / 2), QColor(rgb))
    return image


class Backdrop:
    def __init__(self, painter: QPainter, scene: Scene, camera: Camera, marks: Marks) -> None:
        self._painter = painter
        self._scene = scene
        self._camera = camera
        self._marks = marks
        self._width = camera.scale - max(1.5, min(0.045 * camera.scale, 9))
        self._cell = _hexagon(self._width)
        self._ratio = painter.device().devicePixelRatioF()
        self._full = 1.6 * sum(scene.sizes) / len(scene.sizes)

    def paint_cells(self, cells: Mapping[int, QPointF]) -> None:
        """`cells` gives the middle of each one in sight. A territory's are joined by a border."""
        scale = self._camera.scale
        for index, middle in cells.items():
            if (shelf := shelf_of_region(self._scene.snapshot.regions[index])) != TOP:
                self._fill(middle, scale + 2, colours.border_colour(shelf))
        for index, middle in cells.items():
            self._fill(middle, self._width, self._colour(index))

    def _fill(self, middle: QPointF, width: float, colour: QColor) -> None:
        if width > _STAMPS_UP_TO_WIDTH:
            self._painter.fillPath(_hexagon(width).translated(middle), colour)
        else:
            stamp = _stamp(round(width), colour.rgb(), self._ratio)
            self._painter.drawImage((middle - QPointF(1, 1) * stamp.width() / self._ratio / 2).toPoint(), stamp)

    def _colour(self, index: int) -> QColor:
        scene = self._scene
        marks = self._marks
        cell = scene.snapshot.cells[index]
        if marks.matches is not None and cell.number not in marks.matches_in:
            return colours.heat_colour(0)
        if marks.shading is not None:
            return colours.heat_colour(round(marks.shading.get(cell.number, 0) * 20) / 20)
        strength = 0.4 + 0.15 * min(4, round(4 * scene.sizes[index] / self._full)) if scene.sizes[index] else 0.0
        if scene.shelves[index] != TOP:
            return colours.territory_colour(
                shelf_of_region(scene.snapshot.regions[index]), scene.shelves[index], strength
            )
        return colours.region_colour(cell.region, strength, muted=bool(scene.snapshot.tree.shelves))

    def _outline(self, place: hexagons.Place, pen: QPen) -> QPointF:
        middle = self._camera.to_screen(*hexagons.centre(place))
        self._painter.strokePath(self._cell.translated(middle), pen)
        return middle

    def paint_outlines(self) -> None:
        scene = self._scene
        cells = scene.snapshot.cells
        accent = theme.colour("accent")
        for index in scene.indices_of(self._marks.selected_cells):
            self._outline(cells[index].place, QPen(theme.colour("text"), 2))
        if not (target := self._marks.target):
            return
        if target.place not in scene.index_at:
            middle = self._outline(target.place, QPen(accent, 2, Qt.PenStyle.DashLine))
            half = min(18, self._camera.scale / 4)
            area = QRectF(middle - QPointF(half, half), middle + QPointF(half, half))
            theme.icon("plus", "accent").paint(self._painter, area.toRect())
        else:
            self._outline(target.place, QPen(accent, 3.5))

    def paint_callout(self, bounds: QRectF) -> None:
        """Above the cell that is aimed at, or below it if there is no room."""
        painter = self._painter
        if not (target := self._marks.target) or not self._marks.callout:
            return
        font = QFont()
        font.setPixelSize(13)
        painter.setFont(font)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        room = QRectF(0, 0, min(_WIDEST_CALLOUT, bounds.width() - 30), 0)
        area = painter.boundingRect(room, flags, self._marks.callout).adjusted(-11, -6, 11, 6)
        middle = self._camera.to_screen(*hexagons.centre(target.place))
        gap = min(0.6 * self._camera.scale, 70) + area.height() / 2
        across = min(max(middle.x(), area.width() / 2 + 2), bounds.width() - area.width() / 2 - 2)
        area.moveCenter(QPointF(across, middle.y() + (gap if middle.y() - gap < area.height() / 2 else -gap)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawRoundedRect(area, 8, 8)
        painter.setPen(theme.colour("on_accent"))
        painter.drawText(area.adjusted(10, 0, -10, 0), flags, self._marks.callout)

    def label_areas(self) -> dict[MapLabel, QRectF]:
        """Where each is on the screen."""
        scale = self._camera.scale
        placed = self._scene.lettering(scale).placed.items()
        return {
            label: QRectF(self._camera.to_screen(area.x(), area.y()), area.size() * scale)
            for label, (_, area) in placed
        }

    def paint_labels(self) -> None:
        painter = self._painter
        for label, shown in self.label_areas().items():
            text, _ = self._scene.lettering(self._camera.scale).placed[label]
            edge, fill, letters = self._label_colours(label)
            painter.setPen(QPen(edge, 1))
            painter.setBrush(fill)
            painter.drawRoundedRect(shown, shown.height() / 2, shown.height() / 2)
            painter.setFont(label.font())
            painter.setPen(letters)
            painter.drawText(shown, Qt.AlignmentFlag.AlignCenter, text)

    def _label_colours(self, label: MapLabel) -> tuple[QColor, QColor, QColor]:
        if label.shelf == TOP:
            edge = colours.region_colour(label.region, 1, bool(self._scene.snapshot.tree.shelves))
            return edge.lighter(130 if theme.is_dark() else 88), theme.colour("card"), theme.colour("text")
        territory = shelf_of_region(label.region)
        if label.is_district:
            return (
                colours.name_colour(territory),
                colours.territory_colour(territory, label.shelf, 1),
                theme.colour("text"),
            )
        return colours.border_colour(territory), colours.name_colour(territory), QColor("white")

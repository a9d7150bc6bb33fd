"""One frame of the map: coloured regions from afar, then covers, then songs with their titles."""

import math
import time
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from playlistgen.domain import Song
from playlistgen.gui.hub import Covers
from playlistgen.gui.map.camera import Camera
from playlistgen.gui.map.marks import Marks, group_colour, heat_colour
from playlistgen.gui.map.scene import COVERS_FROM_SCALE, Scene
from playlistgen.gui.widgets import theme
from playlistgen.learn import hexagons

# Songs and covers that are not at hand yet are fetched for this long; the rest wait for the next frame.
_FETCH_SECONDS = 0.008
_TITLES_FROM_PITCH = 72
_NAMES_UP_TO_SCALE = 330
_TILES_UP_TO_SCALE = 260
_CENTRED = Qt.AlignmentFlag.AlignCenter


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


def _square(middle: QPointF, side: float) -> QRectF:
    return QRectF(middle.x() - side / 2, middle.y() - side / 2, side, side)


def _cover_area(middle: QPointF, pitch: float) -> QRectF:
    if pitch < _TITLES_FROM_PITCH:
        return _square(middle, 0.88 * pitch)
    return _square(middle - QPointF(0, 15), min(0.88 * pitch, pitch - 38))


class Tiles(dict[int, QPixmap]):
    """The contents of cells, drawn already, so that panning need not draw a thousand covers in each frame."""

    _looks: object = None

    def hold_for(self, *looks: object) -> bool:
        """False, and emptied, if anything that they show has changed since the last frame."""
        same = looks == self._looks
        self._looks = looks
        if not same:
            self.clear()
        return same


class Frame:
    def __init__(self, painter: QPainter, scene: Scene, camera: Camera, marks: Marks, covers: Covers) -> None:
        self._painter = painter
        self._scene = scene
        self._camera = camera
        self._marks = marks
        self._covers = covers
        self._scale = camera.scale
        self._bounds = QRectF(painter.window())
        self._cell = _hexagon(camera.scale - max(1.5, min(0.045 * camera.scale, 9)))
        self._ratio = painter.device().devicePixelRatioF()
        self._deadline = 0.0
        self._pins: dict[str, QPixmap] = {}
        self.complete = True
        self.label_areas: dict[int, QRectF] = {}

    def paint(self, tiles: Tiles) -> None:
        scene = self._scene
        marks = self._marks
        origin = self._camera.to_screen(0, 0)
        self._painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        points = scene.centres * self._scale + np.array([origin.x(), origin.y()])
        half = np.array([self._bounds.width(), self._bounds.height()]) / 2
        in_sight = np.flatnonzero((np.abs(points - half) < half + 0.6 * self._scale).all(axis=1)).tolist()
        cells = {index: QPointF(*points[index].tolist()) for index in in_sight}
        self._fill_cells(cells)
        self._outlines()
        self._route(list(marks.trail), theme.colour("text"), Qt.PenStyle.DotLine)
        looks = scene, self._scale, self._ratio, theme.is_dark(), self._covers.arrivals, marks.glided
        steady = tiles.hold_for(*looks, set(marks.selected_songs), marks.matches)
        for index in tiles.keys() - cells.keys():
            del tiles[index]
        for index, middle in cells.items():
            if steady and index not in tiles and COVERS_FROM_SCALE <= self._scale < _TILES_UP_TO_SCALE:
                self._make_tile(index, tiles)
            if tile := tiles.get(index):
                self._painter.drawPixmap((middle - QPointF(1, 1) * tile.width() / self._ratio / 2).toPoint(), tile)
            else:
                self._contents(index, middle)
        self._journey()
        self._playing()
        if self._scale < _NAMES_UP_TO_SCALE:
            self._labels()
        self._glides()

    def _make_tile(self, index: int, tiles: Tiles) -> None:
        if self._has_time():
            side = 2 * round(0.6 * self._scale * self._ratio)
            tile = QPixmap(side, side)
            tile.setDevicePixelRatio(self._ratio)
            tile.fill(Qt.GlobalColor.transparent)
            with QPainter(tile) as painter:
                painter.setRenderHints(self._painter.renderHints())
                frame = Frame(painter, self._scene, self._camera, self._marks, self._covers)
                frame._contents(index, QPointF(1, 1) * side / self._ratio / 2)
            self.complete = frame.complete
            if frame.complete:
                tiles[index] = tile

    def _font(self, pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> None:
        font = self._painter.font()
        font.setPixelSize(pixels)
        font.setWeight(weight)
        self._painter.setFont(font)

    def _fill_cells(self, cells: dict[int, QPointF]) -> None:
        scene = self._scene
        marks = self._marks
        full = 1.6 * sum(scene.sizes) / len(scene.sizes)
        for index, middle in cells.items():
            cell = scene.snapshot.cells[index]
            size = scene.sizes[index]
            group: int | None = cell.region
            strength = 0.4 + 0.6 * min(1.0, size / full) if size else 0.0
            if marks.shading is not None:
                group, strength = marks.shading.get(cell.number, (None, 0.0))
            if marks.matches is not None and cell.number not in marks.matches_in:
                group, strength = None, 0.0
            colour = heat_colour(strength) if group is None else group_colour(group, strength)
            self._painter.fillPath(self._cell.translated(middle), colour)

    def _outline(self, place: hexagons.Place, pen: QPen) -> QPointF:
        middle = self._camera.to_screen(*hexagons.centre(place))
        self._painter.strokePath(self._cell.translated(middle), pen)
        return middle

    def _outlines(self) -> None:
        scene = self._scene
        target = self._marks.target
        accent = theme.colour("accent")
        if (selected := scene.index_of(self._marks.selected_cell)) is not None:
            self._outline(scene.snapshot.cells[selected].place, QPen(theme.colour("text"), 2))
        if target and target.region is not None:
            for cell in scene.snapshot.cells:
                if cell.region == target.region:
                    self._outline(cell.place, QPen(accent, 2))
        elif target and target.place in scene.index_at:
            self._outline(target.place, QPen(accent, 3.5))
        elif target:
            middle = self._outline(target.place, QPen(accent, 2, Qt.PenStyle.DashLine))
            theme.icon("plus", "accent").paint(self._painter, _square(middle, min(36, self._scale / 2)).toRect())

    def _has_time(self) -> bool:
        self._deadline = self._deadline or time.perf_counter() + _FETCH_SECONDS
        self.complete &= time.perf_counter() < self._deadline
        return self.complete

    def _contents(self, index: int, middle: QPointF) -> None:
        scene = self._scene
        marks = self._marks
        painter = self._painter
        pitch, points, seated = scene.seating(index, self._scale)
        matches = marks.matches_in.get(scene.snapshot.cells[index].number, 0)
        if seated and (scene.has_read(index) or self._has_time()):
            pitch = pitch * self._scale
            fade = min(1.0, (self._scale - COVERS_FROM_SCALE) / 8 + 0.3)
            reach = self._bounds.adjusted(-pitch, -pitch, pitch, pitch)
            spots = [middle + QPointF(*point) * self._scale for point in points]
            flying = {glide.song_id for glide in marks.glides} if marks.glided < 1 else set()
            shown = {
                id_: spot
                for id_, spot in zip(scene.members(index), spots[:seated], strict=False)
                if reach.contains(spot) and id_ not in flying
            }
            for song, spot in zip(scene.songs(list(shown)), shown.values(), strict=True):
                if song:
                    painter.setOpacity(fade * (1 if marks.matches is None or song.id in marks.matches else 0.2))
                    self._song(song, spot, pitch)
            painter.setOpacity(1)
            if seated < len(points):
                self._font(round(min(14, 0.42 * pitch)), QFont.Weight.DemiBold)
                painter.setPen(theme.colour("text"))
                painter.drawText(_square(spots[-1], 2 * pitch), _CENTRED, f"+{scene.sizes[index] - seated}")
        elif index in scene.cells_with_pins and not matches:
            self._pin("text", _square(middle, min(16, self._scale / 2)))
        if matches:
            self._badge(middle - QPointF(0, 0.47 * self._scale if seated else 0), str(matches))

    def _song(self, song: Song, middle: QPointF, pitch: float) -> None:
        painter = self._painter
        area = _cover_area(middle, pitch)
        pixels = area.width() * self._ratio
        if thumbnail := self._covers.thumbnail(song, pixels, self._has_time):
            painter.drawPixmap(area, thumbnail, QRectF(thumbnail.rect()))
        if song.id in self._marks.selected_songs:
            self._ring(area, theme.colour("text"))
        if song.id in self._scene.pinned:
            badge = _square(area.topRight() + QPointF(-2, 2), min(20, max(13, 0.4 * pitch)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("dim" if song.id in self._scene.unexplained else "accent"))
            painter.drawEllipse(badge)
            self._pin("on_accent", badge.adjusted(2, 2, -2, -2))
        if pitch >= _TITLES_FROM_PITCH:
            for line, text in enumerate((song.title, song.artist)):
                self._font(11 + (pitch > 110), QFont.Weight.Normal if line else QFont.Weight.DemiBold)
                painter.setPen(theme.colour("text"))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(pitch - 6))
                box = QRectF(middle.x() - pitch / 2, area.bottom() + 3 + 14 * line, pitch, 15)
                painter.drawText(box, _CENTRED, shown)

    def _pin(self, role: str, area: QRectF) -> None:
        if role not in self._pins:  # painting an icon is slow, and a frame can hold hundreds
            self._pins[role] = theme.icon("pin", role).pixmap(QSize(16, 16), self._ratio)
        self._painter.drawPixmap(area, self._pins[role], QRectF(self._pins[role].rect()))

    def _ring(self, area: QRectF, colour: QColor) -> None:
        self._painter.setPen(QPen(colour, 2.5))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(area.adjusted(-1, -1, 1, 1), area.width() / 6, area.width() / 6)

    def _badge(self, middle: QPointF, text: str) -> None:
        painter = self._painter
        self._font(11, QFont.Weight.Bold)
        width = max(18, painter.fontMetrics().horizontalAdvance(text) + 8)
        area = QRectF(middle.x() - width / 2, middle.y() - 9, width, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawRoundedRect(area, 9, 9)
        painter.setPen(theme.colour("on_accent"))
        painter.drawText(area, _CENTRED, text)

    def _route(self, song_ids: list[int], colour: QColor, style: Qt.PenStyle) -> list[QPointF]:
        spots = filter(None, (self._scene.spot(id_, self._scale) for id_ in song_ids))
        points = [self._camera.to_screen(*point) for point, _ in spots]
        self._painter.setPen(QPen(colour, 2.2, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
        for age, pair in enumerate(reversed(list(pairwise(points)))):
            self._painter.setOpacity(1 if style == Qt.PenStyle.SolidLine else 0.7 * 0.8**age)
            self._painter.drawPolyline(QPolygonF(list(pair)))
        self._painter.setOpacity(1)
        return points

    def _journey(self) -> None:
        points = self._route(list(self._marks.journey), theme.colour("text"), Qt.PenStyle.SolidLine)
        for number, point in enumerate(points, 1):
            self._badge(point, str(number))

    def _playing(self) -> None:
        if self._marks.playing and (spot := self._scene.spot(self._marks.playing, self._scale)):
            middle = self._camera.to_screen(*spot[0])
            painter = self._painter
            if spot[1]:
                self._ring(area := _cover_area(middle, spot[1] * self._scale), theme.colour("accent"))
                middle = area.bottomRight()
            painter.setPen(QPen(theme.colour("card"), 2))
            painter.setBrush(theme.colour("accent"))
            painter.drawEllipse(middle, 11, 11)
            theme.icon("volume-high", "on_accent").paint(painter, _square(middle, 15).toRect())

    def _labels(self) -> None:
        painter = self._painter
        target = self._marks.target
        self._font(13, QFont.Weight.DemiBold)
        for label in self._scene.labels:
            text = painter.fontMetrics().elidedText(label.name, Qt.TextElideMode.ElideRight, 190)
            width = painter.fontMetrics().horizontalAdvance(text) + 20
            middle = self._camera.to_screen(*label.at)
            left = middle.x() - width / 2
            if self._bounds.contains(middle):
                left = min(max(left, 4), self._bounds.width() - width - 4)
            places = (QRectF(left, middle.y() - 11 + shift, width, 22) for shift in (0, 26, -26))
            taken = self.label_areas.values()
            if area := next((place for place in places if not any(map(place.intersects, taken))), None):
                self.label_areas[label.region] = area
                aimed_at = target is not None and target.region == label.region
                painter.setPen(QPen(group_colour(label.region, 1).lighter(130 if theme.is_dark() else 88), 1))
                painter.setBrush(theme.colour("accent" if aimed_at else "card"))
                painter.drawRoundedRect(area, 11, 11)
                painter.setPen(theme.colour("on_accent" if aimed_at else "text"))
                painter.drawText(area, _CENTRED, text)

    def _glides(self) -> None:
        glides = self._marks.glides
        done = self._marks.glided
        if done < 1:
            for glide, song in zip(glides, self._scene.songs([glide.song_id for glide in glides]), strict=True):
                if song and (spot := self._scene.spot(song.id, self._scale)):
                    start = self._camera.to_screen(*glide.start)
                    goal = self._camera.to_screen(*spot[0])
                    pitch = max(16, spot[1] * self._scale) * (1 + 0.35 * math.sin(math.pi * done))
                    self._song(song, start + (goal - start) * done, pitch)

"""One frame of the map: coloured regions from afar, then covers, then songs with their titles."""

import math
import time
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap, QPolygonF

from playlistgen.domain import TOP, Song
from playlistgen.gui.hub.covers import Covers
from playlistgen.gui.map.backdrop import Backdrop
from playlistgen.gui.map.camera import Camera
from playlistgen.gui.map.labels import MapLabel
from playlistgen.gui.map.scene import COVERS_FROM_SCALE, Marks, Scene
from playlistgen.gui.widgets import theme

# Songs and covers that are not at hand yet are fetched for this long; the rest wait for the next frame.
_FETCH_SECONDS = 0.008
_TITLES_FROM_PITCH = 72
_SUGGESTED_SIZE, _SUGGESTED_OPACITY = 0.8, 0.76
_TILES_UP_TO_SCALE = 260
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_CENTRED = Qt.AlignmentFlag.AlignCenter


def _square(middle: QPointF, side: float) -> QRectF:
    return QRectF(middle.x() - side / 2, middle.y() - side / 2, side, side)


def _cover_area(middle: QPointF, pitch: float) -> QRectF:
    if pitch < _TITLES_FROM_PITCH:
        return _square(middle, 0.88 * pitch)
    return _square(middle - QPointF(0, 15), min(0.88 * pitch, pitch - 38))


class Tiles(dict[int, QPixmap]):
    """The contents of cells, drawn already, so that panning need not draw a thousand covers in each frame."""

    _looks: object = None
    still: QPixmap  # all the cells in sight
    still_shows: object = None

    def hold_for(self, *looks: object) -> bool:
        """False, and emptied, if anything that they show has changed since the last frame."""
        same = looks == self._looks
        self._looks = looks
        if not same:
            self.clear()
        return same


class Frame:
    def __init__(
        self, painter: QPainter, scene: Scene, camera: Camera, marks: Marks, covers: Covers, bounds: QRectF
    ) -> None:
        self._painter = painter
        self._scene = scene
        self._camera = camera
        self._marks = marks
        self._covers = covers
        self._scale = camera.scale
        self._bounds = bounds
        self._ratio = painter.device().devicePixelRatioF()
        self._deadline = 0.0
        self._icons: dict[tuple[str, str], QPixmap] = {}
        self.complete = True
        self.label_areas: dict[MapLabel, QRectF] = {}

    def paint(self, tiles: Tiles) -> None:
        marks = self._marks
        painter = self._painter
        painter.setRenderHints(_SMOOTH)
        self._lay_still(tiles)
        backdrop = Backdrop(painter, self._scene, self._camera, marks)
        backdrop.paint_outlines()
        self._route(list(marks.trail), theme.colour("text"), Qt.PenStyle.DotLine)
        self._journey()
        self._playing()
        self.label_areas = backdrop.paint_labels()
        self._glides()

    def _lay_still(self, tiles: Tiles) -> None:
        """The cells and their songs. While a move is being learned, drawing them again would stall the window."""
        marks = self._marks
        aloft = self._aloft() if self._scale >= COVERS_FROM_SCALE else None
        looks = self._scene, self._scale, self._ratio, theme.is_dark(), self._covers.arrivals, aloft
        steady = tiles.hold_for(*looks, set(marks.selected_songs), marks.matches)
        view = self._camera.to_screen(0, 0), self._bounds, marks.shading
        if not steady or tiles.still_shows != view:
            tiles.still = QPixmap((self._bounds.size() * self._ratio).toSize())
            tiles.still.setDevicePixelRatio(self._ratio)
            tiles.still.fill(Qt.GlobalColor.transparent)
            with QPainter(tiles.still) as painter:
                painter.setRenderHints(_SMOOTH)
                frame = Frame(painter, self._scene, self._camera, marks, self._covers, self._bounds)
                frame._cells(tiles, steady)
            self.complete = frame.complete
            tiles.still_shows = view if frame.complete else None
        self._painter.drawPixmap(0, 0, tiles.still)

    def _cells(self, tiles: Tiles, steady: bool) -> None:
        scene = self._scene
        origin = self._camera.to_screen(0, 0)
        points = scene.centres * self._scale + np.array([origin.x(), origin.y()])
        half = np.array([self._bounds.width(), self._bounds.height()]) / 2
        in_sight = np.flatnonzero((np.abs(points - half) < half + 0.6 * self._scale).all(axis=1)).tolist()
        cells = {index: QPointF(*points[index].tolist()) for index in in_sight}
        Backdrop(self._painter, scene, self._camera, self._marks).paint_cells(cells)
        for index in tiles.keys() - cells.keys():
            del tiles[index]
        for index, middle in cells.items():
            if steady and index not in tiles and COVERS_FROM_SCALE <= self._scale < _TILES_UP_TO_SCALE:
                self._make_tile(index, tiles)
            if tile := tiles.get(index):
                self._painter.drawPixmap((middle - QPointF(1, 1) * tile.width() / self._ratio / 2).toPoint(), tile)
            else:
                self._contents(index, middle)

    def _aloft(self) -> set[int]:
        """The songs that are drawn away from their seats."""
        marks = self._marks
        return {glide.song_id for glide in (*marks.landing, *(marks.glides if marks.glided < 1 else ()))}

    def _make_tile(self, index: int, tiles: Tiles) -> None:
        if self._has_time():
            side = 2 * round(0.6 * self._scale * self._ratio)
            tile = QPixmap(side, side)
            tile.setDevicePixelRatio(self._ratio)
            tile.fill(Qt.GlobalColor.transparent)
            with QPainter(tile) as painter:
                painter.setRenderHints(self._painter.renderHints())
                frame = Frame(painter, self._scene, self._camera, self._marks, self._covers, QRectF(tile.rect()))
                frame._contents(index, QPointF(1, 1) * side / self._ratio / 2)
            self.complete = frame.complete
            if frame.complete:
                tiles[index] = tile

    def _font(self, pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> None:
        font = self._painter.font()
        font.setPixelSize(pixels)
        font.setWeight(weight)
        self._painter.setFont(font)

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
            flying = self._aloft()
            shown = {
                id_: spot
                for id_, spot in zip(scene.members(index), spots[:seated], strict=False)
                if reach.contains(spot) and id_ not in flying
            }
            for song, spot in zip(scene.songs(list(shown)), shown.values(), strict=True):
                if song:
                    painter.setOpacity(fade * (1 if marks.matches is None or song.id in marks.matches else 0.2))
                    self._song(song, spot, pitch, scene.shelves[index] != TOP and song.id not in scene.filed)
            painter.setOpacity(1)
            if seated < len(points):
                self._font(round(min(14, 0.42 * pitch)), QFont.Weight.DemiBold)
                painter.setPen(theme.colour("text"))
                painter.drawText(_square(spots[-1], 2 * pitch), _CENTRED, f"+{scene.sizes[index] - seated}")
        elif not matches and (index in scene.cells_with_filed or index in scene.cells_with_pins):
            icon = "check-bold" if index in scene.cells_with_filed else "pin"
            self._icon(icon, "text", _square(middle, min(16, self._scale / 2)))
        if matches:
            self._badge(middle - QPointF(0, 0.47 * self._scale if seated else 0), str(matches))

    def _song(self, song: Song, middle: QPointF, pitch: float, suggested: bool = False) -> None:
        painter = self._painter
        area = _cover_area(middle, pitch)
        pixels = area.width() * self._ratio
        opacity = painter.opacity()
        if thumbnail := self._covers.thumbnail(song, pixels, self._has_time):
            painter.setOpacity(opacity * (_SUGGESTED_OPACITY if suggested else 1))
            drawn = _square(area.center(), area.width() * (_SUGGESTED_SIZE if suggested else 1))
            painter.drawPixmap(drawn, thumbnail, QRectF(thumbnail.rect()))
            painter.setOpacity(opacity)
        if song.id in self._marks.selected_songs:
            self._ring(area, theme.colour("text"))
        if (filed := song.id in self._scene.filed) or song.id in self._scene.pinned:
            badge = _square(area.topRight() + QPointF(-3, 3), min(20, max(9, 0.36 * pitch)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("text" if filed else "accent"))
            painter.drawEllipse(badge)
            self._icon(
                *(("check-bold", "card") if filed else ("pin", "on_accent")), badge.adjusted(1.5, 1.5, -1.5, -1.5)
            )
        if pitch >= _TITLES_FROM_PITCH:
            for line, text in enumerate((song.title, song.artist)):
                self._font(11 + (pitch > 110), QFont.Weight.Normal if line else QFont.Weight.DemiBold)
                painter.setPen(theme.colour("text"))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(pitch - 6))
                box = QRectF(middle.x() - pitch / 2, area.bottom() + 3 + 14 * line, pitch, 15)
                painter.drawText(box, _CENTRED, shown)

    def _icon(self, name: str, role: str, area: QRectF) -> None:
        if (name, role) not in self._icons:  # painting an icon is slow, and a frame can hold hundreds
            self._icons[name, role] = theme.icon(name, role).pixmap(QSize(16, 16), self._ratio)
        pixmap = self._icons[name, role]
        self._painter.drawPixmap(area, pixmap, QRectF(pixmap.rect()))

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

    def _glides(self) -> None:
        glides = self._marks.glides
        done = self._marks.glided
        if done < 1:
            for glide, song in zip(glides, self._scene.songs([glide.song_id for glide in glides]), strict=True):
                if song and (spot := self._scene.spot(song.id, self._scale)):
                    start = self._camera.to_screen(*glide.start)
                    goal = self._camera.to_screen(*spot[0])
                    pitch = max(16, spot[1] * self._scale) * (1 + 0.35 * math.sin(math.pi * done))
                    self._song(song, start + (goal - start) * done, pitch, self._scene.is_suggested(song.id))
        landing = self._marks.landing
        for glide, song in zip(landing, self._scene.songs([glide.song_id for glide in landing]), strict=True):
            if song:
                self._song(song, self._camera.to_screen(*glide.start), min(max(0.4 * self._scale, 28), 60))

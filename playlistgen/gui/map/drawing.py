"""One frame of the map: from afar one picture or name for each cell, and from near its songs with their titles."""

import math
import time
from collections.abc import Mapping
from functools import reduce
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap, QPolygonF, QRegion

from playlistgen.domain import TOP, Song, Status
from playlistgen.gui.hub.covers import Covers
from playlistgen.gui.map.backdrop import Backdrop
from playlistgen.gui.map.camera import Camera
from playlistgen.gui.map.labels import MapLabel, caption_font
from playlistgen.gui.map.scene import FACE_SIDE, SONGS_FROM_SCALE, TITLES_FROM_PITCH, Marks, Scene
from playlistgen.gui.widgets import theme

# Songs and covers that are not at hand yet are fetched for this long; the rest wait for the next frame.
_FETCH_SECONDS = 0.008
_SUGGESTED_SIZE, _SUGGESTED_OPACITY = 0.8, 0.76
_OFFLINE_OPACITY = 0.4
_GLIDING_SIDE, _ARTISTS_FROM_PITCH = 30, 84
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_CENTRED = Qt.AlignmentFlag.AlignCenter


def _square(middle: QPointF, side: float) -> QRectF:
    return QRectF(middle.x() - side / 2, middle.y() - side / 2, side, side)


def _cover_area(middle: QPointF, pitch: float) -> QRectF:
    if pitch < TITLES_FROM_PITCH:
        return _square(middle, 0.88 * pitch)
    text = 36 if pitch >= _ARTISTS_FROM_PITCH else 22
    return _square(middle - QPointF(0, text / 2 - 3), pitch - text)


class Still:
    """The cells and their songs, drawn already, so that a glide or a hover need not draw them in each frame."""

    pixmap: QPixmap
    shows: object = None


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

    def paint(self, still: Still) -> None:
        marks = self._marks
        painter = self._painter
        painter.setRenderHints(_SMOOTH)
        self._lay_still(still)
        backdrop = Backdrop(painter, self._scene, self._camera, marks)
        self.label_areas = backdrop.label_areas()
        # The labels lie in the still picture below, and no line should cross them.
        labels = (QRegion(area.toRect()) for area in self.label_areas.values())
        painter.setClipRegion(reduce(QRegion.subtracted, labels, QRegion(self._bounds.toRect())))
        backdrop.paint_outlines()
        self._route(list(marks.trail), theme.colour("text"), Qt.PenStyle.DotLine)
        painter.setClipping(False)
        self._journey()
        self._playing()
        self._glides()
        backdrop.paint_callout(self._bounds)

    def _lay_still(self, still: Still) -> None:
        marks = self._marks
        view = self._camera.to_screen(0, 0), self._scale, self._bounds, self._ratio, theme.is_dark()
        songs = self._scene, self._covers.arrivals, self._aloft(), set(marks.selected_songs), marks.matches
        if still.shows != (shows := (*view, *songs, marks.shading)):
            still.pixmap = QPixmap((self._bounds.size() * self._ratio).toSize())
            still.pixmap.setDevicePixelRatio(self._ratio)
            still.pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(still.pixmap) as painter:
                painter.setRenderHints(_SMOOTH)
                frame = Frame(painter, self._scene, self._camera, marks, self._covers, self._bounds)
                frame._cells()
            self.complete = frame.complete
            still.shows = shows if frame.complete else None
        self._painter.drawPixmap(0, 0, still.pixmap)

    def _cells(self) -> None:
        scene = self._scene
        origin = self._camera.to_screen(0, 0)
        points = scene.centres * self._scale + np.array([origin.x(), origin.y()])
        half = np.array([self._bounds.width(), self._bounds.height()]) / 2
        in_sight = np.flatnonzero((np.abs(points - half) < half + 0.6 * self._scale).all(axis=1)).tolist()
        cells = {index: QPointF(*points[index].tolist()) for index in in_sight}
        backdrop = Backdrop(self._painter, scene, self._camera, self._marks)
        backdrop.paint_cells(cells)
        if self._scale < SONGS_FROM_SCALE:
            self._faces(cells)
        else:
            for index, middle in cells.items():
                self._contents(index, middle)
        for index, middle in cells.items():
            if matches := self._marks.matches_in.get(scene.snapshot.cells[index].number):
                self._badge(middle - QPointF(0, 0.42 * self._scale), str(matches))
        backdrop.paint_labels()

    def _faces(self, cells: Mapping[int, QPointF]) -> None:
        """A cover where there is one. Elsewhere a name, as far as there is room."""
        scene = self._scene
        marks = self._marks
        painter = self._painter
        side = FACE_SIDE * self._scale
        lettering = scene.lettering(self._scale)
        names = lettering.names(scene.captions)
        ink = theme.colour("text")
        painter.setFont(caption_font(self._scale))
        for index, middle in cells.items():
            if not (song := scene.faces.get(index)):
                continue
            is_dimmed = marks.matches is not None and scene.snapshot.cells[index].number not in marks.matches_in
            is_offline = index in scene.offline_cells
            painter.setOpacity(0.25 if is_dimmed else _OFFLINE_OPACITY if is_offline else 1)
            area = _square(middle, side)
            if self._covers.art(song, side * self._ratio):
                self._cover(song, area)
            elif name := names.get(index):
                painter.setPen(ink)
                painter.drawText(_square(middle, 400), _CENTRED, name)
            painter.setOpacity(1)
            if is_offline or song.id in scene.lately_moved or not lettering.is_far:
                self._mark(song, area.translated(0, side), is_offline)  # names lie along the top

    def _aloft(self) -> set[int]:
        """The songs that are drawn away from their seats."""
        marks = self._marks
        aloft = {glide.song_id for glide in (*marks.landing, *(marks.glides if marks.glided < 1 else ()))}
        return aloft if self._scale >= SONGS_FROM_SCALE else set()  # a face is too small to miss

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
        if not seated or not (scene.has_read(index) or self._has_time()):
            return
        pitch = pitch * self._scale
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
                painter.setOpacity(1 if marks.matches is None or song.id in marks.matches else 0.2)
                self._song(song, spot, pitch, scene.shelves[index] != TOP and song.id not in scene.filed)
        painter.setOpacity(1)
        if seated < len(points):
            self._font(12)
            painter.setPen(theme.colour("text"))
            painter.drawText(_square(spots[-1], pitch), _CENTRED, f"{scene.sizes[index] - seated:,} more")

    def _cover(self, song: Song, area: QRectF) -> None:
        if thumbnail := self._covers.thumbnail(song, area.width() * self._ratio, self._has_time):
            self._painter.drawPixmap(area, thumbnail, QRectF(thumbnail.rect()))

    def _mark(self, song: Song, area: QRectF, is_offline: bool) -> None:
        """At the corner: offline, or else filed, or else pinned."""
        if is_offline:
            icon, ground, ink = "cloud-off-outline", "dim", "card"
        elif song.id in self._scene.filed:
            icon, ground, ink = "check-bold", "text", "card"
        elif song.id in self._scene.pinned:
            icon, ground, ink = "pin", "accent", "on_accent"
        else:
            return
        badge = _square(area.topRight() + QPointF(-3, 1), min(18, max(9, 0.36 * area.width())))
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(theme.colour(ground))
        self._painter.drawEllipse(badge)
        self._icon(icon, ink, badge.adjusted(1.5, 1.5, -1.5, -1.5))

    def _song(self, song: Song, middle: QPointF, pitch: float, suggested: bool = False) -> None:
        painter = self._painter
        area = _cover_area(middle, pitch)
        opacity = painter.opacity()
        is_offline = song.status == Status.OFFLINE
        painter.setOpacity(opacity * (_OFFLINE_OPACITY if is_offline else _SUGGESTED_OPACITY if suggested else 1))
        self._cover(song, _square(area.center(), area.width() * (_SUGGESTED_SIZE if suggested else 1)))
        painter.setOpacity(opacity)
        if song.id in self._marks.selected_songs:
            self._ring(area, theme.colour("text"))
        self._mark(song, area, is_offline)
        if pitch >= TITLES_FROM_PITCH:
            for line, text in enumerate((song.title, song.artist)[: 1 + (pitch >= _ARTISTS_FROM_PITCH)]):
                self._font(
                    11 + (pitch > 110), QFont.Weight.DemiBold if pitch > 110 and not line else QFont.Weight.Normal
                )
                painter.setPen(theme.colour("text"))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(pitch - 4))
                box = QRectF(middle.x() - pitch / 2, area.bottom() + 2 + 14 * line, pitch, 15)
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
            else:  # below the cell's picture or name
                middle += QPointF(0, 0.42 * self._scale)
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
                    pitch = spot[1] * self._scale or _GLIDING_SIDE * (0.6 + 0.6 * math.sin(math.pi * done))
                    self._song(song, start + (goal - start) * done, pitch)
        landing = self._marks.landing
        for glide, song in zip(landing, self._scene.songs([glide.song_id for glide in landing]), strict=True):
            if song:
                self._song(song, self._camera.to_screen(*glide.start), min(max(0.5 * self._scale, 28), 54))

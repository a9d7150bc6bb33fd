"""A playlist's curve, with its songs on it."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from playlistgen.app.playlists import Shape, levels_of
from playlistgen.domain import Song, long_time
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.labels import tip

_POINTS = 25
_LEFT, _EDGE, _BOTTOM = 64, 10, 20
_REACH = 12
_KEY_STEP = 0.1


class CurveView(QWidget):
    drawn = Signal()
    song_clicked = Signal(int)  # its place

    def __init__(self, drawable: bool) -> None:
        super().__init__()
        self._drawable = drawable
        self.curve = [0.5] * _POINTS
        self.marked: Sequence[int] = ()  # places of songs
        self._songs: Sequence[Song] = ()
        self._spots: list[tuple[float, float]] = []
        self._ends = ("", "")
        self._last: tuple[int, float] | None = None  # of the stroke being drawn
        self._cursor = 0  # the point that the keys move
        self.setMinimumHeight(96)
        self.setMouseTracking(True)
        self.setAccessibleName("The curve. The arrow keys move along it and bend it" if drawable else "The curve")
        if drawable:
            self.setCursor(Qt.CursorShape.CrossCursor)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_curve(self, curve: Sequence[float]) -> None:
        self.curve = np.interp(np.linspace(0, 1, _POINTS), np.linspace(0, 1, len(curve)), curve).tolist()
        self.update()

    def show_songs(self, shape: Shape, songs: Sequence[Song]) -> None:
        self._songs = songs if shape.scale else ()
        self._spots = []
        self._ends = ("Calm", "Lively") if shape.measure == "energy" else ("Slow", "Fast")
        if self._songs:
            ends = list(accumulate(song.duration for song in songs))
            times = [(end - song.duration / 2) / max(ends[-1], 1) for end, song in zip(ends, songs, strict=True)]
            self._spots = list(zip(times, np.nan_to_num(levels_of(shape, songs)).tolist(), strict=True))
            if shape.measure == "tempo":
                self._ends = (f"{shape.scale[0]:.0f} bpm", f"{shape.scale[-1]:.0f} bpm")
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_LEFT, _EDGE, -_EDGE - 4, -_BOTTOM - 2)

    def _point(self, time: float, level: float) -> QPointF:
        plot = self._plot
        return QPointF(plot.left() + time * plot.width(), plot.bottom() - level * plot.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        line = [self._point(number / (_POINTS - 1), level) for number, level in enumerate(self.curve)]
        tint = theme.colour("accent")
        tint.setAlpha(36)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("text" if self.hasFocus() else "line"))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
            self._paint_axes(painter)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawPolygon(QPolygonF([self._point(0, 0), *line, self._point(1, 0)]))
            painter.setPen(QPen(theme.colour("accent"), 2))
            painter.drawPolyline(QPolygonF(line))
            if self.hasFocus():
                painter.drawEllipse(line[self._cursor], 8, 8)
            painter.setPen(QPen(theme.colour("card"), 1.5))
            for place, spot in enumerate(self._spots):
                radius = 7 if place in self.marked else 4.5
                painter.setBrush(theme.colour("accent" if place in self.marked else "text"))
                painter.drawEllipse(self._point(*spot), radius, radius)

    def _paint_axes(self, painter: QPainter) -> None:
        font = painter.font()
        font.setPixelSize(12)
        painter.setFont(font)
        painter.setPen(theme.colour("dim"))
        plot = self._plot
        side = QRectF(_EDGE, plot.top() - 4, _LEFT, plot.height() + 8)
        below = QRectF(plot.left(), plot.bottom(), plot.width(), _BOTTOM)
        align = Qt.AlignmentFlag
        painter.drawText(side, align.AlignBottom, self._ends[0])
        painter.drawText(side, align.AlignTop, self._ends[1])
        painter.drawText(below, align.AlignVCenter, "Start")
        length = long_time(sum(song.duration for song in self._songs)) if self._songs else "End"
        painter.drawText(below, align.AlignVCenter | align.AlignRight, length)

    def _song_at(self, point: QPointF) -> int | None:
        gaps = [(self._point(*spot) - point).manhattanLength() for spot in self._spots]
        return gaps.index(min(gaps)) if gaps and min(gaps) < _REACH else None

    def _draw_to(self, point: QPointF) -> None:
        plot = self._plot
        number = round(min(max((point.x() - plot.left()) / plot.width(), 0), 1) * (_POINTS - 1))
        level = min(max((plot.bottom() - point.y()) / plot.height(), 0), 1)
        (first, low), (last, high) = sorted([self._last or (number, level), (number, level)])
        self.curve[first : last + 1] = np.linspace(low, high, last - first + 1).tolist()
        self.curve[number] = level
        self._last = (number, level)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawable:
            self._draw_to(event.position())
        elif (place := self._song_at(event.position())) is not None:
            self.song_clicked.emit(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last:
            self._draw_to(event.position())
        else:
            place = self._song_at(event.position())
            self.setToolTip("" if place is None else tip(f"{place + 1}. {self._songs[place].caption}"))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._last:
            self._last = None
            self.drawn.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        if event.key() in (keys.Key_Left, keys.Key_Right):
            self._cursor = min(max(self._cursor + (3 if event.key() == keys.Key_Right else -3), 0), _POINTS - 1)
        elif event.key() in (keys.Key_Up, keys.Key_Down):
            bump = np.maximum(1 - np.abs(np.arange(_POINTS) - self._cursor) / 3, 0) * _KEY_STEP
            self.curve = np.clip(self.curve + (bump if event.key() == keys.Key_Up else -bump), 0, 1).tolist()
            self.drawn.emit()
        else:
            super().keyPressEvent(event)
        self.update()

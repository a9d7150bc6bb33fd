"""Which part of the map is in sight."""

import math

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QVariantAnimation
from PySide6.QtWidgets import QWidget

from playlistgen.gui.map.labels import Point
from playlistgen.gui.map.scene import Scene

_FLIGHT_MS = 240
_LARGEST_FIT = 240
_MARGIN = 2.4  # cells, so that there is room to drop a song past the edge


class Camera:
    """`scale` is the pixels across one cell, and `middle` the point of the map in the middle of the widget."""

    def __init__(self, widget: QWidget) -> None:
        self._widget = widget
        self.middle = QPointF()
        self.scale = 80.0
        self.fitted = True  # it follows the size of the window and of the map until the listener moves it
        self._low = QPointF()
        self._high = QPointF()
        self._closest = 400.0
        self._from = self._to = (self.middle, self.scale)
        self._flight = QVariantAnimation(widget, startValue=0.0, endValue=1.0, duration=_FLIGHT_MS)
        self._flight.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._flight.valueChanged.connect(self._fly)

    def frame(self, scene: Scene) -> None:
        """It keeps still while the whole map is in sight and fills it."""
        first = self._low == self._high
        self._low, self._high = (QPointF(*corner.tolist()) for corner in (scene.centres.min(0), scene.centres.max(0)))
        self._closest = max(480.0, 130 * math.sqrt(max(scene.sizes)))
        inside = QRectF(self._widget.rect()).adjusted(*[0.4 * self.scale] * 2, *[-0.4 * self.scale] * 2)
        in_sight = all(inside.contains(self.to_screen(corner.x(), corner.y())) for corner in (self._low, self._high))
        if self.fitted and (first or not in_sight or self._fitting_scale() > 1.3 * self.scale):
            self.fit(smoothly=self._widget.isVisible() and self._to[0] is not self._from[0])

    def to_screen(self, x: float, y: float) -> QPointF:
        return (QPointF(x, y) - self.middle) * self.scale + self._screen_middle()

    def to_map(self, point: QPointF) -> Point:
        on_map = (point - self._screen_middle()) / self.scale + self.middle
        return on_map.x(), on_map.y()

    def fit(self, smoothly: bool = True) -> None:
        self._go((self._low + self._high) / 2, self._fitting_scale(), smoothly)
        self.fitted = True

    def pan(self, pixels: QPointF) -> None:
        self._go(self.middle - pixels / self.scale, self.scale, smoothly=False)

    def zoom(self, factor: float, around: QPointF | None = None, smoothly: bool = True) -> None:
        """The point under `around` stays where it is."""
        around = self._screen_middle() if around is None else around
        scale = min(max(self._to[1] * factor, min(0.6 * self._fitting_scale(), 50)), self._closest)
        self._go(QPointF(*self.to_map(around)) - (around - self._screen_middle()) / scale, scale, smoothly)

    def reveal(self, x: float, y: float) -> None:
        margin = round(min(self.scale / 2, 100))
        if not self._widget.rect().adjusted(margin, margin, -margin, -margin).contains(self.to_screen(x, y).toPoint()):
            self._go(QPointF(x, y), self._to[1], smoothly=True)

    def _screen_middle(self) -> QPointF:
        return QPointF(self._widget.width() / 2, self._widget.height() / 2)

    def _fitting_scale(self) -> float:
        span = self._high - self._low
        across = self._widget.width() / (span.x() + _MARGIN)
        down = self._widget.height() / (span.y() + _MARGIN - 0.8)
        return max(1.0, min(across, down, _LARGEST_FIT))

    def _go(self, middle: QPointF, scale: float, smoothly: bool) -> None:
        # The map can never be pushed out of sight.
        x = min(max(middle.x(), self._low.x() - 1), self._high.x() + 1)
        y = min(max(middle.y(), self._low.y() - 1), self._high.y() + 1)
        self._flight.stop()
        self.fitted = False
        self._from = (self.middle, self.scale)
        self._to = (QPointF(x, y), scale)
        if smoothly:
            self._flight.start()
        else:
            self._fly(1.0)

    def _fly(self, done: float) -> None:
        start, first = self._from
        goal, last = self._to
        # Even steps in 1 / scale keep the point under the pointer still on the way.
        self.middle = start + (goal - start) * done
        self.scale = 1 / ((1 - done) / first + done / last)
        self._widget.update()

"""Cover pictures: loaded in the background, kept in a bounded cache, and drawn when a song has none."""

import math
import os
import zlib
from collections import OrderedDict
from collections.abc import Callable

from cachetools import LRUCache
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPixmap

from playlistgen.app.library import cover_pixels
from playlistgen.domain import Song
from playlistgen.gui.hub.background import Background

CACHE_BYTES = 64 * 2**20
_SIDES = (48, 96, 256, 640)
_MOST_WAITING = 200
_ENTRY_BYTES = 2048  # so that "has no cover" is bounded too

Key = tuple[str, int]


def _drawn_cover(name: str, side: int) -> QPixmap:
    """A sun over hills, the same for every song of an album."""
    dice = [zlib.crc32(f"{turn}{name}".encode(errors="replace")) % 9973 / 9973 for turn in range(8)]
    hue, drift = (0.44 + 0.62 * dice[0]) % 1, 0.05 + 0.08 * dice[1]  # teal round to orange
    pixmap = QPixmap(side, side)
    painter = QPainter(pixmap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(side, side)
    sky = QLinearGradient(0, 0, 0.3, 0.8)
    sky.setColorAt(0, QColor.fromHsvF(hue, 0.52, 0.72))
    sky.setColorAt(1, QColor.fromHsvF((hue + drift) % 1, 0.38, 0.96))
    painter.fillRect(QRectF(0, 0, 1, 1), sky)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(255, 255, 255, 170))
    radius = 0.09 + 0.08 * dice[2]
    painter.drawEllipse(QPointF(0.25 + 0.5 * dice[3], 0.28 + 0.14 * dice[4]), radius, radius)
    for layer in range(3):
        hill = QPainterPath(QPointF(0, 1))
        for step in range(49):
            swing = math.sin(step / 48 * (4 + 5 * dice[5 + layer]) + 40 * dice[layer])
            hill.lineTo(step / 48, 0.56 + 0.14 * layer + 0.055 * swing)
        hill.lineTo(1, 1)
        painter.fillPath(hill, QColor.fromHsvF((hue - 0.03 * layer) % 1, 0.5 + 0.06 * layer, 0.66 - 0.17 * layer))
    painter.end()
    return pixmap


def _key(song: Song, pixels: float) -> Key:
    side = next((side for side in _SIDES if side >= pixels), _SIDES[-1])
    return f"{str(song.path).rpartition(os.sep)[0]}\n{song.album}" if song.album else str(song.path), side


def _size_in_cache(pixmap: QPixmap) -> int:
    return 4 * pixmap.width() ** 2 + _ENTRY_BYTES


class Covers(QObject):
    arrived = Signal()

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._cache = LRUCache[Key, QPixmap](CACHE_BYTES, getsizeof=_size_in_cache)
        self._waiting: OrderedDict[Key, Song] = OrderedDict()
        self._loading: Key | None = None
        self.arrivals = 0

    def pixmap(self, song: Song, pixels: float) -> QPixmap:
        """At once; `arrived` follows if the real cover has yet to be read."""
        _, side = key = _key(song, pixels)
        real = self._cache.get(key)
        if real is None and key != self._loading:
            self._waiting[key] = song
            self._waiting.move_to_end(key)
            if len(self._waiting) > _MOST_WAITING:
                self._waiting.popitem(last=False)
            self._load_next()
        if real is not None and not real.isNull():
            return real
        name = song.album or song.title
        drawn = self._cache.get((f"\0{name}", side))
        return self._keep((f"\0{name}", side), _drawn_cover(name, side)) if drawn is None else drawn

    def paint(self, painter: QPainter, area: QRectF, song: Song, radius: float) -> None:
        pixmap = self.pixmap(song, area.width() * painter.device().devicePixelRatioF())
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        # A brush, because a clipping path has jagged corners.
        painter.translate(area.topLeft())
        scale = area.width() / pixmap.width()
        painter.scale(scale, scale)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pixmap)
        painter.drawRoundedRect(QRectF(pixmap.rect()), radius / scale, radius / scale)
        painter.restore()

    def thumbnail(self, song: Song, pixels: float, may_make: Callable[[], bool]) -> QPixmap | None:
        """With its corners rounded already, for drawing hundreds in a frame."""
        name, side = key = _key(song, pixels)
        rounded_key = (f"\1{key in self._cache}{name}", side)
        rounded = self._cache.get(rounded_key)
        if rounded is None and may_make():
            rounded = self._keep(rounded_key, QPixmap(side, side))
            rounded.fill(Qt.GlobalColor.transparent)
            with QPainter(rounded) as painter:
                self.paint(painter, QRectF(rounded.rect()), song, side / 7)
        elif rounded is None:
            return self._cache.get((f"\1False{name}", side))
        elif key not in self._cache and key not in self._waiting:
            self.pixmap(song, pixels)
        return rounded

    def _keep(self, key: Key, pixmap: QPixmap) -> QPixmap:
        self._cache[key] = pixmap
        return pixmap

    def _load_next(self) -> None:
        if self._loading or not self._waiting:
            return
        key, song = self._waiting.popitem()  # the latest, which is what is on screen
        self._loading = key

        def loaded(pixels: bytes | None) -> None:
            self._loading = None
            image = QImage(pixels, key[1], key[1], QImage.Format.Format_RGBA8888).copy() if pixels else QImage()
            self._keep(key, QPixmap.fromImage(image))
            if pixels:
                self.arrivals += 1
                self.arrived.emit()
            self._load_next()

        self._background.run("covers", lambda: cover_pixels(song, key[1]), loaded, on_error=lambda _: loaded(None))

"""Cover pictures: loaded in the background, kept in a bounded cache, and drawn when a song has none."""

import os
import re
import zlib
from collections import OrderedDict
from collections.abc import Callable

from cachetools import LRUCache
from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QLinearGradient, QPainter, QPixmap

from playlistgen.app.library.song_files import cover_pixels
from playlistgen.domain import Song
from playlistgen.gui.hub.background import Background

CACHE_BYTES = 64 * 2**20
_SIDES = (48, 96, 256, 640)
_WORDS_FROM_SIDE = 256
_CENTRED = Qt.AlignmentFlag.AlignCenter
_MOST_WAITING = 800  # as many as a map has cells
_ENTRY_BYTES = 2048  # so that "has no cover" is bounded too

Key = tuple[str, int]


def _initials(name: str) -> str:
    words = re.findall(r"\w+", name)
    words = words[1:] if len(words) > 1 and words[0].casefold() == "the" else words
    return "".join(word[0] for word in words[:2]).upper() if len(words) > 1 else "".join(words)[:2].capitalize()


def _drawn_cover(name: str, artist: str, side: int, in_words: bool) -> QPixmap:
    """The album's initials, or its name and artist where they can be read, on a colour of its own."""
    dice = [zlib.crc32(f"{turn}{name}{artist}".encode(errors="replace")) % 9973 / 9973 for turn in range(3)]
    ground = QLinearGradient(0, 0, 0.4 * side, side)
    ground.setColorAt(0, QColor.fromHsvF(dice[0], 0.35 + 0.25 * dice[1], 0.6 + 0.14 * dice[2]))
    ground.setColorAt(1, QColor.fromHsvF((dice[0] + 0.07) % 1, 0.45 + 0.25 * dice[1], 0.42 + 0.14 * dice[2]))
    pixmap = QPixmap(side, side)
    with QPainter(pixmap) as painter:
        painter.fillRect(pixmap.rect(), ground)

        def write(text: str, size: float, top: float, height: float, weight: QFont.Weight, lines: float = 1) -> None:
            font = painter.font()
            font.setWeight(weight)
            area = QRectF(0.07 * side, top * side, 0.86 * side, height * side)
            for shrink in (1, 0.85, 0.7):
                font.setPixelSize(round(shrink * size * side))
                painter.setFont(font)
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(lines * area.width()))
                needed = painter.boundingRect(area, _CENTRED | Qt.TextFlag.TextWordWrap, shown)
                if fits := needed.width() <= area.width() and needed.height() <= area.height():
                    break
            # A word that is too long even so is broken.
            painter.drawText(
                area, _CENTRED | (Qt.TextFlag.TextWordWrap if fits else Qt.TextFlag.TextWrapAnywhere), shown
            )

        painter.setPen(QColor(255, 255, 255, 235))
        if not in_words:
            write(_initials(name), 0.4, 0, 1, QFont.Weight.Bold, lines=2)
        else:
            write(name, 0.115, 0.1, 0.6, QFont.Weight.Bold, lines=2.6)
            write(artist, 0.08, 0.72, 0.16, QFont.Weight.Normal)
    return pixmap


def paint_rounded(painter: QPainter, area: QRectF, pixmap: QPixmap, radius: float) -> None:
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


def _side(pixels: float) -> int:
    return next((side for side in _SIDES if side >= pixels), _SIDES[-1])


def _key(song: Song, pixels: float) -> Key:
    side = _side(pixels)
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

    def art(self, song: Song, pixels: float) -> QPixmap | None:
        """The real cover, if it is at hand. `arrived` follows if there is one that has yet to be read."""
        real = self._cache.get(key := _key(song, pixels))
        if real is None and key != self._loading:
            self._waiting[key] = song
            self._waiting.move_to_end(key)
            if len(self._waiting) > _MOST_WAITING:
                self._waiting.popitem(last=False)
            self._load_next()
        return None if real is None or real.isNull() else real

    def pixmap(self, song: Song, pixels: float) -> QPixmap:
        """At once: the real cover, or else a drawn one."""
        if real := self.art(song, pixels):
            return real
        return self.drawn(song.album or song.title, song.album_artist or song.artist, pixels)

    def drawn(self, name: str, artist: str, pixels: float, in_words: bool = True) -> QPixmap:
        side = _side(pixels)
        in_words &= side >= _WORDS_FROM_SIDE
        drawn = self._cache.get(key := (f"\0{name}\n{artist}{in_words}", side))
        return self._keep(key, _drawn_cover(name, artist, side, in_words)) if drawn is None else drawn

    def paint(self, painter: QPainter, area: QRectF, song: Song, radius: float) -> None:
        paint_rounded(painter, area, self.pixmap(song, area.width() * painter.device().devicePixelRatioF()), radius)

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

    def look_again(self) -> None:
        """For those that were not found, as while a drive was unplugged."""
        for key in [key for key, pixmap in self._cache.items() if pixmap.isNull()]:
            del self._cache[key]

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

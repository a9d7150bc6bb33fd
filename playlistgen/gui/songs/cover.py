"""One song's cover."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QWidget,
)

from playlistgen.domain import Song
from playlistgen.gui.hub import Covers
from playlistgen.gui.widgets import theme


class Cover(QWidget):
    def __init__(self, covers: Covers, side: int) -> None:
        super().__init__()
        self._covers = covers
        self._song: Song | None = None
        self.setFixedSize(side, side)
        covers.arrived.connect(self.update)

    def show_song(self, song: Song | None) -> None:
        self._song = song
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        radius = 4 + self.width() / 24
        with QPainter(self) as painter:
            if self._song:
                self._covers.paint(painter, QRectF(self.rect()), self._song, radius)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("hover"))
            painter.drawRoundedRect(self.rect(), radius, radius)
            inset = self.width() * 3 // 10
            theme.icon("music-note", "dim").paint(painter, self.rect().adjusted(inset, inset, -inset, -inset))

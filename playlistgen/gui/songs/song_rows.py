"""A song's cover, and a song as a row with two lines of text, a badge and buttons."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QWidget,
)

from playlistgen.domain import Song, clock_time
from playlistgen.gui.hub.covers import Covers
from playlistgen.gui.widgets import theme

ROW_HEIGHT = 54
_BUTTON = 30
_TEXT_LEFT = 58


@dataclass(frozen=True)
class RowAction:
    icon: str
    name: str
    run: Callable[[], object] = field(compare=False)
    removes: bool = False  # the Delete key runs it too
    role: str = "text"


@dataclass(frozen=True)
class Row:
    song: Song
    detail: str = ""
    badge: str = ""
    badge_role: str = "dim"
    actions: tuple[RowAction, ...] = ()
    activate: Callable[[], object] | None = field(default=None, compare=False)
    menu_only: tuple[RowAction, ...] = ()

    @property
    def second_line(self) -> str:
        return self.detail or self.song.artist or self.song.album or self.song.folder

    @property
    def spoken(self) -> str:
        return "\n".join(filter(None, [self.song.caption, self.detail, self.badge]))


def button_areas(row: Row, area: QRect) -> list[tuple[RowAction, QRect]]:
    left = area.right() - 6 - _BUTTON * len(row.actions)
    top = area.center().y() - _BUTTON // 2
    return [(action, QRect(left + _BUTTON * n, top, _BUTTON, _BUTTON)) for n, action in enumerate(row.actions)]


def artist_area(row: Row, area: QRect, font: QFont) -> QRect:
    """Where `paint_row` puts the artist: after the title if the row has a detail, and else below it."""
    small = QFont(font)
    small.setPixelSize(12)
    left = area.left() + _TEXT_LEFT
    if row.detail:
        metrics = QFontMetrics(font)
        left += metrics.horizontalAdvance(row.song.title) + 8
        name = QRect(left, area.top() + 8, metrics.horizontalAdvance(row.song.artist), 18)
    else:
        name = QRect(left, area.top() + 29, QFontMetrics(small).horizontalAdvance(row.song.artist), 18)
    return name.intersected(area.adjusted(0, 0, -2 * _TEXT_LEFT, 0))


def _text(painter: QPainter, area: QRect, text: str, role: str) -> int:
    """Draws it shortened to fit, and returns its width."""
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setPen(theme.colour(role))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def _badge(painter: QPainter, row: Row, area: QRect, right: int) -> int:
    """Returns its left edge."""
    text = row.badge or clock_time(row.song.duration)
    width = painter.fontMetrics().horizontalAdvance(text) + 16
    pill = QRect(right - width, area.center().y() - 10, width, 22)
    shade = theme.colour(row.badge_role)
    if row.badge:
        tint = theme.colour(row.badge_role)
        tint.setAlpha(32)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint)
        painter.drawRoundedRect(pill, 11, 11)
    painter.setPen(shade)
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
    return pill.left()


def paint_row(painter: QPainter, covers: Covers, row: Row, area: QRect, shade: str | None, buttons: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if shade:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(shade))
        painter.drawRoundedRect(area.adjusted(0, 1, 0, -1), 8, 8)
    covers.paint(painter, QRectF(area.left() + 7, area.top() + 7, 40, 40), row.song, 6)
    usual = QFont(painter.font())
    small = QFont(painter.font())
    small.setPixelSize(12)
    painter.setFont(small)
    right = area.right() - 6
    if buttons and row.actions:
        for action, place in button_areas(row, area):
            theme.icon(action.icon, action.role).paint(painter, place.adjusted(6, 6, -6, -6))
        right -= _BUTTON * len(row.actions) + 4
    if row.badge or not (buttons and row.actions):
        right = _badge(painter, row, area, right)
    left = area.left() + _TEXT_LEFT
    first = QRect(left, area.top() + (8 if row.second_line else 17), right - left - 6, 20)
    _text(painter, first.translated(0, 19), row.second_line, "dim")
    painter.setFont(usual)
    width = _text(painter, first, row.song.title, "text" if row.song.playable else "dim")
    if row.detail and row.song.artist and width + 60 < first.width():
        _text(painter, first.adjusted(width + 8, 0, 0, 0), row.song.artist, "dim")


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

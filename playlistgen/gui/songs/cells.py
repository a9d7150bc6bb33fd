"""The cells of a table that can be clicked: stars, and the names of artists and albums."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from playlistgen.domain import MOST_STARS
from playlistgen.gui.hub import Hub
from playlistgen.gui.songs.song_model import Index, SongModel
from playlistgen.gui.widgets.stars import STAR, paint_stars, stars_clicked

_INSET = 10
_LINKS = ("artist", "album_artist", "album")


class ClickableCells(QStyledItemDelegate):
    def __init__(self, hub: Hub, table: QTableView, songs: SongModel) -> None:
        super().__init__(table)
        self._hub = hub
        self._table = table
        self._songs = songs
        self._row = -1  # under the pointer
        self._link = -1  # and its column, if the pointer is on a link
        table.setMouseTracking(True)
        table.viewport().installEventFilter(self)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._songs.columns[index.column()].key == "rating":
            option.text = ""
        elif (index.row(), index.column()) == (self._row, self._link):
            font = option.font
            font.setUnderline(True)
            option.font = font

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if self._songs.columns[index.column()].key == "rating" and (song := self._songs.song_at(index.row())):
            offered = index.row() == self._row or bool(option.state & QStyle.StateFlag.State_Selected)
            paint_stars(painter, option.rect.left() + _INSET, option.rect.center().y(), song.rating or 0, offered)

    def action_at(self, point: QPoint) -> Callable[[], None] | None:
        index = self._table.indexAt(point)
        if not index.isValid() or not (song := self._songs.song_at(index.row())):
            return None
        key = self._songs.columns[index.column()].key
        offset = point.x() - self._table.visualRect(index).left() - _INSET
        if key == "rating" and 0 <= offset < STAR * MOST_STARS:
            return partial(self._hub.rate, [song.id], stars_clicked(offset, song.rating or 0))
        if key in _LINKS and 0 <= offset < self._table.fontMetrics().horizontalAdvance(name := getattr(song, key)):
            return partial(self._hub.show_album, song.id) if key == "album" else partial(self._hub.show_artist, name)
        return None

    def is_on_stars(self, point: QPoint) -> bool:
        return bool(self.action_at(point)) and self._songs.columns[self._table.indexAt(point).column()].key == "rating"

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(QPoint(-1, -1))
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._point_at(event.position().toPoint())
        return False

    def _point_at(self, point: QPoint) -> None:
        index = self._table.indexAt(point)
        pointed = (index.row(), index.column() if self.action_at(point) else -1)
        if pointed != (self._row, self._link):
            self._row, self._link = pointed
            viewport = self._table.viewport()
            viewport.setCursor(Qt.CursorShape.PointingHandCursor if self._link >= 0 else Qt.CursorShape.ArrowCursor)
            viewport.update()

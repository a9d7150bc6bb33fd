"""The cells of a table of songs. Stars, artists and albums can be clicked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QFont, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from playlistgen.domain import MOST_STARS
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_model import Index, SongModel
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.stars import STAR, paint_stars, stars_clicked

_INSET, _ICON = 10, 16
_LINKS = ("artist", "album_artist", "album")
_SELECTED, _ELIDE = QStyle.StateFlag.State_Selected.value, Qt.TextElideMode.ElideRight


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

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Not through the style, which would call back into Python eight times for each cell."""
        songs = self._songs
        row, area = index.row(), option.rect
        if is_selected := bool(option.state.value & _SELECTED):
            painter.fillRect(area, theme.colour("selected"))
        if not (song := songs.song_at(row)):
            return
        column = songs.columns[index.column()]
        if column.key == "rating":
            paint_stars(
                painter, area.left() + _INSET, area.center().y(), song.rating or 0, is_selected or row == self._row
            )
            return
        if not (text := songs.text_at(row, column, song)):
            return
        area = area.adjusted(_INSET, 0, -_INSET, 0)
        if icon := songs.icon_at(column, song):
            icon.paint(painter, area.left(), area.center().y() - _ICON // 2 + 1, _ICON, _ICON)
            area.adjust(_ICON + 6, 0, 0, 0)
        font = QFont(self._table.font())
        font.setItalic(songs.is_in_italics(song))
        font.setUnderline(row == self._row and index.column() == self._link)
        painter.setFont(font)
        is_strong = is_selected or (column.key == "title" and song.playable)
        painter.setPen(theme.colour("accent" if songs.is_playing(song) else "text" if is_strong else "dim"))
        if not column.numeric:
            text = painter.fontMetrics().elidedText(text, _ELIDE, area.width())
        painter.drawText(area, column.alignment, text)

    def action_at(self, point: QPoint) -> Callable[[], None] | None:
        index = self._table.indexAt(point)
        if not index.isValid() or not (song := self._songs.song_at(index.row())):
            return None
        key = self._songs.columns[index.column()].key
        offset = point.x() - self._table.visualRect(index).left() - _INSET
        if key == "rating" and 0 <= offset < STAR * MOST_STARS:
            return partial(self._hub.rate, [song.id], stars_clicked(offset, song.rating or 0))
        has_links = self._table.window() is self._hub.window  # from a dialog, the page would open behind it
        name = getattr(song, key) if has_links and key in _LINKS else ""
        if 0 <= offset < self._table.fontMetrics().horizontalAdvance(name):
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

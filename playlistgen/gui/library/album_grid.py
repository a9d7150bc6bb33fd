"""Albums as a grid of covers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QPoint, QRect, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from playlistgen.domain import SongGroup
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import paint_advice
from playlistgen.gui.songs.dragging import drag_songs
from playlistgen.gui.songs.queueing import handle_song_key
from playlistgen.gui.songs.song_model import Index
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import tip

_NARROWEST, _PADDING, _CAPTION = 156, 9, 44


class _Albums(QStringListModel):
    """Qt counts its rows itself, since it asks once for each album whenever it lays them out."""

    albums: Sequence[SongGroup] = ()

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) & ~Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text = f"{self.albums[index.row()].title}\n{self.albums[index.row()].artist}"
        return (
            tip(text) if role == Qt.ItemDataRole.ToolTipRole else text if role == Qt.ItemDataRole.DisplayRole else None
        )


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: "AlbumGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        hub = self._grid.hub
        album = self._grid.albums[index.row()]
        area = option.rect
        side = area.width() - 2 * _PADDING
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("selected" if selected else "hover"))
            painter.drawRoundedRect(area, 12, 12)
        for song in hub.library.songs_by_id(album.song_ids[:1]):
            hub.covers.paint(painter, QRectF(area.left() + _PADDING, area.top() + _PADDING, side, side), song, 9)
        for line, (text, role) in enumerate(((album.title, "text"), (album.artist, "dim"))):
            font = painter.font()
            font.setWeight(QFont.Weight.Normal if line else QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(theme.colour(role))
            box = QRect(area.left() + _PADDING, area.top() + side + 15 + 19 * line, side, 19)
            painter.drawText(box, 0, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, side))
        painter.restore()


class AlbumGrid(QListView):
    def __init__(self, hub: Hub) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Albums")
        self.hub = hub
        self.advice = ""
        self._model = _Albums(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setMouseTracking(True)
        self.setDragEnabled(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.clicked.connect(self._on_click)
        self._adding = False
        self._pressed_at = QPoint()
        hub.covers.arrived.connect(self.viewport().update)

    @property
    def albums(self) -> Sequence[SongGroup]:
        return self._model.albums

    def show_albums(self, albums: Sequence[SongGroup]) -> None:
        if albums != self.albums:
            scroll = self.verticalScrollBar().value()
            self._model.albums = albums
            self._model.setStringList([""] * len(albums))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll)

    def _selected_ids(self) -> list[int]:
        return [id_ for row in sorted(i.row() for i in self.selectedIndexes()) for id_ in self.albums[row].song_ids]

    def _on_click(self, index: QModelIndex) -> None:
        album = self.albums[index.row()]
        area = self.visualRect(index)
        width = self.fontMetrics().horizontalAdvance(album.artist)
        artist = QRect(area.left() + _PADDING, area.bottom() - _CAPTION + 17, width, 19)
        if self._adding:
            return
        if artist.contains(self._pressed_at):
            self.hub.show_artist(album.artist)
        else:
            self.hub.go("album", album)

    def go_to_first(self) -> None:
        self.setFocus()
        self.setCurrentIndex(self._model.index(0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._adding = bool(event.modifiers()) or event.button() != Qt.MouseButton.LeftButton
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if handle_song_key(self.hub, event, self._selected_ids):
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.hub.go("album", self.albums[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if song_ids := self._selected_ids():
            menu = popup_menu(self)
            title = self.albums[self.selectedIndexes()[0].row()].title
            add_action(menu, "Play", partial(self.hub.jukebox.play_list, title, song_ids), "play")
            self.hub.fill_song_menu(menu, song_ids)
            menu.popup(event.globalPos())

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_songs(self, self.hub, self._selected_ids())

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 2
        width = room // max(1, room // _NARROWEST)
        self.setGridSize(QSize(width, width + _CAPTION))
        self.verticalScrollBar().setSingleStep(24)
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_advice(self, self.advice)

"""Albums, artists or mixes as a grid of pictures."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, Literal

from PySide6.QtCore import QModelIndex, QPoint, QRect, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from playlistgen.domain import Song, SongGroup, counted
from playlistgen.gui.hub.covers import paint_rounded
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import paint_advice
from playlistgen.gui.songs.dragging import drag_songs
from playlistgen.gui.songs.queueing import handle_song_key
from playlistgen.gui.songs.song_model import Index
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import tip

_NARROWEST, _PADDING, _CAPTION = 156, 9, 44
_SONGS_TRIED = 8  # for their covers

Kind = Literal["album", "artist", "mix"]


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
        grid = self._grid
        album = grid.albums[index.row()]
        area = option.rect
        side = area.width() - 2 * _PADDING
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("selected" if selected else "hover"))
            painter.drawRoundedRect(area, 12, 12)
        picture = grid.picture(album, side * painter.device().devicePixelRatioF())
        place = QRectF(area.left() + _PADDING, area.top() + _PADDING, side, side)
        paint_rounded(painter, place, picture, side / 2 if grid.kind == "artist" else 9)
        about = counted(len(album.members) // 4, "song") if grid.kind == "artist" else album.artist
        align = Qt.AlignmentFlag.AlignHCenter if grid.kind == "artist" else Qt.AlignmentFlag.AlignLeft
        for line, (text, role) in enumerate(((album.title, "text"), (about, "dim"))):
            font = painter.font()
            font.setWeight(QFont.Weight.Normal if line else QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(theme.colour(role))
            box = QRect(area.left() + _PADDING, area.top() + side + 15 + 19 * line, side, 19)
            painter.drawText(box, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, side))
        painter.restore()


class AlbumGrid(QListView):
    def __init__(self, hub: Hub, kind: Kind = "album", narrowest: int = _NARROWEST, most_rows: int = 0) -> None:
        """With `most_rows` it does not scroll, and is as tall as they are."""
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(f"{kind.capitalize()}s")
        self.kind = kind
        self._narrowest = narrowest
        self._most_rows = most_rows
        self._all: Sequence[SongGroup] = ()
        self._samples = lru_cache(256)(self._read_sample)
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
        policies = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policies.ScrollBarAlwaysOff if most_rows else policies.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(policies.ScrollBarAlwaysOff)
        self.clicked.connect(self._on_click)
        self._adding = False
        self._pressed_at = QPoint()
        hub.covers.arrived.connect(self.viewport().update)

    @property
    def albums(self) -> Sequence[SongGroup]:
        return self._model.albums

    def show_albums(self, albums: Sequence[SongGroup]) -> None:
        self._all = albums
        self._samples.cache_clear()
        if self._most_rows:
            columns = self._columns
            albums = albums[: self._most_rows * columns]
            self.setFixedHeight(-(-len(albums) // columns) * self.gridSize().height() + 2)
        if albums != self.albums:
            scroll = self.verticalScrollBar().value()
            self._model.albums = albums
            self._model.setStringList([""] * len(albums))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll)

    @property
    def _columns(self) -> int:
        return max(1, (self.viewport().width() - 2) // self._narrowest)

    def _read_sample(self, group: SongGroup) -> list[Song]:
        song_ids = group.song_ids
        tried = 1 if self.kind == "album" else _SONGS_TRIED
        return self.hub.library.songs_by_id(song_ids[:: max(1, len(song_ids) // tried)][:tried])

    def picture(self, group: SongGroup, pixels: float) -> QPixmap:
        """An album's cover, the first that an artist has, or four of a mix's."""
        covers = self.hub.covers
        songs = self._samples(group)
        if self.kind == "album" and songs:
            return covers.pixmap(songs[0], pixels)
        found = (covers.art(song, pixels) for song in songs)
        art = list({each.cacheKey(): each for each in found if each}.values())
        if not art:
            return covers.drawn(group.title, "", pixels, in_words=self.kind == "mix")
        if self.kind == "artist" or len(art) < 4:
            return art[0]
        mosaic = QPixmap(art[0].size())
        half = mosaic.width() // 2
        with QPainter(mosaic) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for place, each in enumerate(art[:4]):
                painter.drawPixmap(QRect(place % 2 * half, place // 2 * half, half, half), each)
        return mosaic

    def open(self, place: int) -> None:
        group = self.albums[place]
        self.hub.go(self.kind, group.title if self.kind == "artist" else group)

    def fill_menu(self, menu: QMenu, place: int) -> None:
        self.hub.fill_song_menu(menu, self._selected_ids())

    def _selected_ids(self) -> list[int]:
        return [id_ for row in sorted(i.row() for i in self.selectedIndexes()) for id_ in self.albums[row].song_ids]

    def _on_click(self, index: QModelIndex) -> None:
        album = self.albums[index.row()]
        area = self.visualRect(index)
        width = self.fontMetrics().horizontalAdvance(album.artist)
        artist = QRect(area.left() + _PADDING, area.bottom() - _CAPTION + 17, width, 19)
        if self._adding:
            return
        if self.kind == "album" and artist.contains(self._pressed_at):
            self.hub.show_artist(album.artist)
        else:
            self.open(index.row())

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
            self.open(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if song_ids := self._selected_ids():
            menu = popup_menu(self)
            title = self.albums[place := self.selectedIndexes()[0].row()].title
            add_action(menu, "Play", partial(self.hub.jukebox.play_list, title, song_ids), "play")
            self.fill_menu(menu, place)
            menu.popup(event.globalPos())

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_songs(self, self.hub, self._selected_ids())

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = (self.viewport().width() - 2) // self._columns
        self.setGridSize(QSize(width, width + _CAPTION))
        self.verticalScrollBar().setSingleStep(24)
        super().resizeEvent(event)
        if self._most_rows:
            self.show_albums(self._all)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_advice(self, self.advice)

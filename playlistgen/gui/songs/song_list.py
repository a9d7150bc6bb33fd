"""A short list of song rows, such as Up next, in which rows glide to their new places."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEasingCurve, QEvent, QPoint, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import paint_advice
from playlistgen.gui.songs.dragging import drag_songs
from playlistgen.gui.songs.queueing import handle_song_key
from playlistgen.gui.songs.song_model import ROOT, Index
from playlistgen.gui.songs.song_rows import ROW_HEIGHT, Row, RowAction, artist_area, button_areas, paint_row
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import tip


class _Rows(QAbstractListModel):
    rows: Sequence[Row] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        spoken = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return self.rows[index.row()].spoken if spoken else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "SongList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        row = self._view.rows[index.row()]
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        pointed = bool(option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus))
        painter.save()
        if (done := view.glide.currentValue()) is not None and done < 1:
            if row.song.id in view.came_from:
                painter.translate(0, (view.came_from[row.song.id] - index.row()) * ROW_HEIGHT * (1 - done))
            else:
                painter.setOpacity(done)
        shade = "selected" if selected else "hover" if pointed else None
        paint_row(painter, view.hub.covers, row, option.rect, shade, pointed or selected or view.always_buttons)
        painter.restore()


class SongList(QListView):
    def __init__(self, hub: Hub, name: str, advice: str = "", always_buttons: bool = False) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setDragEnabled(True)
        self.hub = hub
        self.advice = advice
        self.always_buttons = always_buttons
        self._model = _Rows(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.came_from: dict[int, int] = {}
        self.glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=450)
        self.glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.glide.setCurrentTime(self.glide.duration())
        self.glide.valueChanged.connect(self._repaint)
        hub.covers.arrived.connect(self._repaint)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.rows

    def show_rows(self, rows: Sequence[Row]) -> None:
        before = self.rows
        if [row.song.id for row in rows] == [row.song.id for row in before]:
            self._model.rows = rows
            self._repaint()
            return
        scroll = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scroll)
        if before and self.isVisible():
            self.came_from = {row.song.id: place for place, row in reversed(list(enumerate(before)))}
            self.glide.stop()
            self.glide.start()

    def selected_places(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def selected_ids(self) -> list[int]:
        return [self.rows[place].song.id for place in self.selected_places()]

    def _repaint(self) -> None:
        self.viewport().update()

    def _action_at(self, point: QPoint) -> RowAction | None:
        index = self.indexAt(point)
        areas = button_areas(self.rows[index.row()], self.visualRect(index)) if index.isValid() else []
        if index.isValid() and (song := self.rows[index.row()].song).artist and self.links:
            link = RowAction("", f"Show {song.artist}", partial(self.hub.show_artist, song.artist))
            areas.append((link, artist_area(self.rows[index.row()], self.visualRect(index), self.font())))
        return next((action for action, area in areas if area.contains(point)), None)

    @property
    def links(self) -> bool:
        """Not in a dialog, behind which the page would open."""
        return self.window() is self.hub.window

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        clickable = self._action_at(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _activate(self, place: int) -> None:
        if place < 0:
            return
        if activate := self.rows[place].activate:
            activate()
        else:
            self.hub.jukebox.play_now(self.rows[place].song)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (action := self._action_at(event.position().toPoint())):
            action.run()
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._action_at(event.position().toPoint()):
            self._activate(self.indexAt(event.position().toPoint()).row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if handle_song_key(self.hub, event, self.selected_ids):
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(self.currentIndex().row())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            # From the end, so that removing one does not shift the others.
            for action in [a for place in reversed(self.selected_places()) for a in self.rows[place].actions]:
                if action.removes:
                    action.run()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            action = self._action_at(event.pos())
            QToolTip.showText(event.globalPos(), tip(action.name if action else self.rows[index.row()].spoken), self)
            return True
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if places := self.selected_places():
            menu = popup_menu(self)
            first = self.rows[places[0]]
            if len(places) == 1:
                add_action(menu, "Play", first.activate or (lambda: self.hub.jukebox.play_now(first.song)), "play")
                for action in (*first.actions, *first.menu_only):
                    add_action(menu, action.name, action.run, action.icon)
                menu.addSeparator()
            self.hub.fill_song_menu(menu, self.selected_ids())
            menu.popup(event.globalPos())

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_songs(self, self.hub, self.selected_ids())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_advice(self, self.advice)

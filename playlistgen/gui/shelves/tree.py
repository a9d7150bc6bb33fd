"""The tree of shelves, onto which songs and other shelves are dropped."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from playlistgen.app.groups.tree import ShelfTree
from playlistgen.domain import TOP
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.shelves.actions import new_shelf, put, take_off
from playlistgen.gui.songs.dragging import SONGS, dragged_songs
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.layout import tip

NEXT = -1  # beside the shelves' ids: the songs to file next
LISTS = {NEXT: ("File these next", "lightbulb-outline"), TOP: ("On no shelf", "tray-full")}
_ID = Qt.ItemDataRole.UserRole
_OPEN_UP_TO = 40


class TreeOfShelves(QTreeWidget):
    drag_asked = Signal()

    def __init__(self, hub: Hub) -> None:
        super().__init__(columnCount=2)
        self._hub = hub
        self._tree = ShelfTree({})
        self.items_by_id: dict[int, QTreeWidgetItem] = {}
        self._aim: QPoint | None = None
        self.setAccessibleName("Shelves")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setDragEnabled(True)
        self.setAcceptDrops(True)
        self.setAutoExpandDelay(600)
        self.setDropIndicatorShown(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    @property
    def chosen(self) -> int:
        item = self.currentItem()
        return int(item.data(0, _ID)) if item else NEXT

    def show_tree(self, tree: ShelfTree, counts: Mapping[int, tuple[int, int]]) -> None:
        if tree.shelves != self._tree.shelves or not self.items_by_id:
            self._rebuild(tree)
        self._tree = tree
        for shelf, (filed, suggested) in counts.items():
            item = self.items_by_id[shelf]
            both = f"{filed:,}" + f" + {suggested:,}" * bool(suggested)
            item.setText(1, f"{suggested:,}" if shelf == TOP else both)
            item.setForeground(1, theme.colour("dim"))
            item.setToolTip(1, "" if shelf == TOP else tip(f"{filed:,} filed, {suggested:,} suggested"))

    def _rebuild(self, tree: ShelfTree) -> None:
        chosen = self.chosen
        scroll = self.verticalScrollBar().value()
        opened = {shelf: item.isExpanded() for shelf, item in self.items_by_id.items() if item.childCount()}
        self.blockSignals(True)
        self.clear()
        self.items_by_id = {}
        for shelf in (NEXT, *tree.under(TOP)):
            parent = tree.shelves.get(shelf)
            name, icon = LISTS.get(shelf) or (tree.shelves[shelf].name, "")
            above = self.items_by_id[parent.parent] if parent and parent.parent else self.invisibleRootItem()
            item = self.items_by_id[shelf] = QTreeWidgetItem(above, [name])
            item.setData(0, _ID, shelf)
            item.setToolTip(0, tip(name))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if icon:
                item.setIcon(0, theme.icon(icon, "dim"))
            item.setExpanded(opened.get(shelf, len(tree.shelves) <= _OPEN_UP_TO))
        self.setCurrentItem(self.items_by_id.get(chosen, self.items_by_id[NEXT]))
        self.verticalScrollBar().setValue(scroll)
        self.blockSignals(False)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.drag_asked.emit()

    def _aim_at(self, point: QPoint | None) -> None:
        self._aim = point
        self.viewport().update()

    def _shelf_at(self, point: QPoint) -> int | None:
        item = self.itemAt(point)
        return int(item.data(0, _ID)) if item else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.setState(QTreeWidget.State.DraggingState)  # in which it opens the shelf under the pointer
        event.setAccepted(event.mimeData().hasFormat(SONGS))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls at the edges
        shelf = self._shelf_at(point := event.position().toPoint())
        fits = shelf != NEXT and not (event.source() is self and shelf in (TOP, self.chosen))
        self._aim_at(point if fits else None)
        event.setAccepted(fits)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim_at(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        event.accept()
        hub = self._hub
        shelf = self._shelf_at(event.position().toPoint())
        song_ids = dragged_songs(event.mimeData())
        also = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if event.source() is self and self.chosen not in LISTS:
            move = partial(hub.shelves.move, self._tree.path(self.chosen), self._tree.path(shelf or TOP))
            hub.change(move, "The shelf is moved.")
        elif shelf is None:
            new_shelf(hub, song_ids, also=also)
        elif shelf == TOP:
            take_off(hub, song_ids)
        elif shelf != NEXT:
            put(hub, song_ids, self._tree.path(shelf), also)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        free = self.viewport().rect()
        free.setTop(max((self.visualItemRect(item).bottom() for item in self.items_by_id.values()), default=0) + 8)
        free.setHeight(min(free.height(), 76))
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if free.height() > 40:
                painter.setPen(QPen(theme.colour("groove"), 1, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(free.adjusted(1, 1, -1, -1), 8, 8)
                painter.setPen(theme.colour("dim"))
                painter.drawText(free, Qt.AlignmentFlag.AlignCenter, "Drop songs here\nfor a new shelf")
            if self._aim:
                area = self.visualItemRect(item) if (item := self.itemAt(self._aim)) else free
                painter.setPen(QPen(theme.colour("accent"), 2))
                painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 8, 8)

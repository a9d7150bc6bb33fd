"""A tree of names, with the chosen one's songs beside it."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from playlistgen.domain import shown_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.songs import SongTable, drag_songs
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import row

Names = tuple[str, ...]


class _Tree(QTreeWidget):
    def __init__(self, hub: Hub, name: str, table: SongTable) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setDragEnabled(True)
        self.setIndentation(14)
        self.setAccessibleName(name)
        self._hub = hub
        self._table = table

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._table.ids:
            add_action(menu := popup_menu(self), "Play", self._table.play, "play")
            self._hub.fill_song_menu(menu, self._table.ids)
            menu.popup(event.globalPos())

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_songs(self, self._hub, self._table.ids)


class Groups(QWidget):
    def __init__(self, hub: Hub, name: str) -> None:
        super().__init__()
        self.table = SongTable(hub, name, ("title", "artist", "album", "rating", "duration"))
        self.tree = _Tree(hub, name, self.table)
        self._groups: Mapping[Names, Sequence[int]] = {}
        self._items: dict[Names, QTreeWidgetItem] = {}
        self._names: list[Names] = []
        self.tree.currentItemChanged.connect(lambda: self._show_songs(keep_place=False))
        self.tree.itemDoubleClicked.connect(lambda item: None if item.childCount() else self.table.play())
        self.tree.setMaximumWidth(250)
        self.setLayout(row((self.tree, 1), (self.table, 3), gap=16))

    @property
    def chosen(self) -> Names | None:
        item = self.tree.currentItem()
        return self._names[item.data(0, Qt.ItemDataRole.UserRole)] if item else None

    def show_groups(self, groups: Mapping[Names, Sequence[int]]) -> None:
        """Parents come before their children."""
        self._groups = groups
        if list(groups) != self._names:
            chosen = self.chosen
            scroll = self.tree.verticalScrollBar().value()
            opened = {names for names, item in self._items.items() if item.isExpanded()}
            self.tree.blockSignals(True)
            self.tree.clear()
            self._names = list(groups)
            self._items = {}
            for place, names in enumerate(groups):
                parent = self._items.get(names[:-1]) or self.tree.invisibleRootItem()
                item = self._items[names] = QTreeWidgetItem(parent, [shown_path(names[-1])])
                item.setData(0, Qt.ItemDataRole.UserRole, place)
                if len(names) == 1 or names in opened:
                    item.setExpanded(True)
            self.tree.setRootIsDecorated(any(len(names) > 1 for names in groups))
            if groups:
                self.tree.setCurrentItem(self._items[chosen if chosen and chosen in groups else self._names[0]])
            self.tree.verticalScrollBar().setValue(scroll)
            self.tree.blockSignals(False)
        self._show_songs(keep_place=True)

    def _show_songs(self, keep_place: bool) -> None:
        chosen = self.chosen
        self.table.title = shown_path(chosen[-1]) if chosen else ""
        self.table.show_songs(self._groups[chosen] if chosen else [], keep_place)

"""A tree of names, with the chosen one's songs beside it."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from playlistgen.domain import shown_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.songs import SongTable, drag_songs
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import row

Names = tuple[str, ...]
_ROWS_AT_ONCE = 500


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
        self._opened: set[Names] = set()
        self._filling: Iterator[bool] = iter(())
        self._next_batch = QTimer(self, singleShot=True, interval=1)
        self._next_batch.timeout.connect(self._fill_on)
        self.tree.itemExpanded.connect(lambda item: self._opened.add(self._names_of(item)))
        self.tree.itemCollapsed.connect(lambda item: self._opened.discard(self._names_of(item)))
        self._names: list[Names] = []
        self.tree.currentItemChanged.connect(lambda: self._show_songs(keep_place=False))
        self.tree.itemDoubleClicked.connect(lambda item: None if item.childCount() else self.table.play())
        self.tree.setMaximumWidth(250)
        self.setLayout(row((self.tree, 1), (self.table, 3), gap=16))

    @property
    def chosen(self) -> Names | None:
        item = self.tree.currentItem()
        return self._names_of(item) if item else None

    def _names_of(self, item: QTreeWidgetItem) -> Names:
        return self._names[int(item.data(0, Qt.ItemDataRole.UserRole))]

    def show_groups(self, groups: Mapping[Names, Sequence[int]]) -> None:
        """Parents come before their children."""
        self._groups = groups
        if list(groups) != self._names:
            self._filling = self._fill(list(groups))
            self._fill_on()
        self._show_songs(keep_place=True)

    def _fill_on(self) -> None:
        if next(self._filling, False):
            self._next_batch.start()

    def _fill(self, all_names: list[Names]) -> Iterator[bool]:
        """It pauses now and then, since thousands of rows at once would stall the window."""
        tree = self.tree
        wanted = self.chosen
        scroll = tree.verticalScrollBar().value()
        with QSignalBlocker(tree):
            tree.clear()
        self._names = all_names
        tree.setRootIsDecorated(any(len(names) > 1 for names in all_names))
        items: dict[Names, QTreeWidgetItem] = {}
        for place, names in enumerate(all_names):
            item = items[names] = QTreeWidgetItem([shown_path(names[-1])])
            item.setData(0, Qt.ItemDataRole.UserRole, place)
            (items.get(names[:-1]) or tree.invisibleRootItem()).addChild(item)
            if len(names) == 1 or names in self._opened:
                item.setExpanded(True)
            if not place or (names == wanted and self.chosen == all_names[0]):
                with QSignalBlocker(tree):
                    tree.setCurrentItem(item)
                if place >= _ROWS_AT_ONCE:
                    self._show_songs(keep_place=False)
            if place % _ROWS_AT_ONCE == _ROWS_AT_ONCE - 1:
                yield True
        if scroll:
            tree.verticalScrollBar().setValue(scroll)

    def _show_songs(self, keep_place: bool) -> None:
        chosen = self.chosen
        self.table.title = shown_path(chosen[-1]) if chosen else ""
        self.table.show_songs(self._groups[chosen] if chosen else [], keep_place)

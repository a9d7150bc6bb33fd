"""A tree of names, with the chosen one's songs beside it."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from playlistgen.domain import SongGroup, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.dragging import drag_songs
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import row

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
        self._groups: dict[str, SongGroup] = {}
        self._opened: set[str] = set()
        self._filling: Iterator[bool] = iter(())
        self._next_batch = QTimer(self, singleShot=True, interval=1)
        self._next_batch.timeout.connect(self._fill_on)
        self.tree.itemExpanded.connect(lambda item: self._opened.add(self._title_of(item)))
        self.tree.itemCollapsed.connect(lambda item: self._opened.discard(self._title_of(item)))
        self._titles: list[str] = []
        self.tree.currentItemChanged.connect(lambda: self._show_songs(keep_place=False))
        self.tree.itemDoubleClicked.connect(lambda item: None if item.childCount() else self.table.play())
        self.tree.setMaximumWidth(250)
        self.setLayout(row((self.tree, 1), (self.table, 3), gap=16))

    @property
    def chosen(self) -> str | None:
        item = self.tree.currentItem()
        return self._title_of(item) if item else None

    def _title_of(self, item: QTreeWidgetItem) -> str:
        return self._titles[int(item.data(0, Qt.ItemDataRole.UserRole))]

    def show_groups(self, groups: Sequence[SongGroup]) -> None:
        """Parents come before their children."""
        self._groups = {group.title: group for group in groups}
        if list(self._groups) != self._titles:
            self._filling = self._fill(list(self._groups))
            self._fill_on()
        self._show_songs(keep_place=True)

    def _fill_on(self) -> None:
        if next(self._filling, False):
            self._next_batch.start()

    def _fill(self, titles: list[str]) -> Iterator[bool]:
        """It pauses now and then, since thousands of rows at once would stall the window."""
        tree = self.tree
        wanted = self.chosen
        scroll = tree.verticalScrollBar().value()
        with QSignalBlocker(tree):
            tree.clear()
        self._titles = titles
        tree.setRootIsDecorated(any("\0" in title for title in titles))
        items: dict[str, QTreeWidgetItem] = {}
        for place, title in enumerate(titles):
            parent, _, name = title.rpartition("\0")
            item = items[title] = QTreeWidgetItem([shown_path(name)])
            item.setData(0, Qt.ItemDataRole.UserRole, place)
            (items.get(parent) or tree.invisibleRootItem()).addChild(item)
            if not parent or title in self._opened:
                item.setExpanded(True)
            if not place or (title == wanted and self.chosen == titles[0]):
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
        self.table.title = shown_path(chosen.rpartition("\0")[2]) if chosen else ""
        self.table.show_songs(self._groups[chosen].song_ids if chosen else [], keep_place)

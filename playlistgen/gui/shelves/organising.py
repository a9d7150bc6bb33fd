"""A preview of the shelves that "Organise the rest" proposes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from playlistgen.app.groups.tree import shelf_name
from playlistgen.app.map.proposals import organise_the_rest
from playlistgen.app.shelves.proposals import NOTHING_FOUND, Proposed, adopt
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.shelves.actions import file_songs
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import column, label, row

_READY = "These are the map’s regions of songs that fit no shelf. Untick any you do not want; double-click to rename."


class OrganiseDialog(QDialog):
    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent)
        self.setWindowTitle("Organise the rest")
        self._hub = hub
        self.offers: list[tuple[QTreeWidgetItem, Proposed]] = []
        self.note = label("Listening for groups among your unfiled songs…", "dim", wrap=True)
        self.tree = QTreeWidget(columnCount=2)
        self.table = SongTable(hub, "Proposed shelf", ("title", "artist"))
        self.tree.setAccessibleName("Proposed shelves")
        self.tree.setHeaderHidden(True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().resizeSection(1, 64)
        self.tree.currentItemChanged.connect(self._preview)
        self._make = button("Make these shelves", self._adopt, kind="primary")
        self._make.setEnabled(False)
        self.tree.itemChanged.connect(lambda: self._make.setEnabled(bool(self._ticked())))
        lists = row((self.tree, 1), (self.table, 1), gap=16)
        buttons = row(None, button("Cancel", self.reject), self._make)
        self.setLayout(column(label("Organise the rest", "heading"), self.note, (lists, 1), buttons, margins=(20, 20)))
        self.resize(860, 540)
        self.finished.connect(lambda: hub.background.drop(self))
        self.finished.connect(self.deleteLater)
        hub.background.run(
            "think", partial(organise_the_rest, hub.song_map), self._show, key=self, on_error=self.note.setText
        )

    def _show(self, proposal: list[Proposed]) -> None:
        items: dict[tuple[str, ...], QTreeWidgetItem] = {(): self.tree.invisibleRootItem()}
        for shelf in proposal:
            for depth, name in enumerate(shelf.names, 1):  # with the shelves that it would lie under
                if shelf.names[:depth] not in items:
                    items[shelf.names[:depth]] = QTreeWidgetItem(items[shelf.names[: depth - 1]], [name])
            item = items[shelf.names]
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setCheckState(0, Qt.CheckState.Checked)
            item.setText(1, f"{len(shelf.song_ids):,}")
            item.setForeground(1, theme.colour("dim"))
            self.offers.append((item, shelf))
        self.tree.expandAll()
        self.note.setText(_READY if proposal else NOTHING_FOUND)
        self._make.setEnabled(bool(proposal))
        for item, _ in self.offers[:1]:
            self.tree.setCurrentItem(item)

    def _preview(self, current: QTreeWidgetItem) -> None:
        self.table.title = current.text(0)
        self.table.show_songs(next((shelf.song_ids for item, shelf in self.offers if item is current), []), False)

    def _ticked(self) -> list[tuple[QTreeWidgetItem, Proposed]]:
        return [(item, shelf) for item, shelf in self.offers if item.checkState(0) == Qt.CheckState.Checked]

    def _adopt(self) -> None:
        def texts(item: QTreeWidgetItem | None) -> list[str]:
            return [*texts(item.parent()), item.text(0)] if item else []

        shelves = self._hub.shelves
        typed = [(texts(item), shelf) for item, shelf in self._ticked()]

        def names(path: list[str], shelf: Proposed) -> tuple[str, ...]:
            return tuple(shelf_name(new) if new.strip() else old for new, old in zip(path, shelf.names, strict=True))

        file_songs(self._hub, lambda: adopt(shelves, [replace(s, names=names(path, s)) for path, s in typed]))
        self.accept()

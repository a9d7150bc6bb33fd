"""Every song, searchable and sortable."""

from typing import ClassVar

from PySide6.QtCore import Qt

from playlistgen.domain import counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.song_model import COLUMNS
from playlistgen.gui.song_table import SongTable
from playlistgen.gui.view import MARGINS, View
from playlistgen.gui.widgets import Line, SearchBox, column, label, menu_button, row


class LibraryView(View):
    topics: ClassVar = {"songs"}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.search = SearchBox("Search", lambda: self.refresh(keep_place=False))
        self.search.setFixedWidth(300)
        self.table = SongTable(hub, "Library")
        self.search.returnPressed.connect(self.table.setFocus)
        self._count = Line(kind="dim")
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator([column.key for column in COLUMNS].index("artist"), Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.refresh(keep_place=False))
        columns = menu_button("Choose columns", self.table.fill_column_menu, "view-column-outline")
        heading = row(label("Library", "title"), 8, (self._count, 1), self.search, columns)
        self.setLayout(column(heading, self.table, gap=14, margins=MARGINS))

    def refresh(self, keep_place: bool = True) -> None:
        header, text = self.table.horizontalHeader(), self.search.text()
        order = COLUMNS[header.sortIndicatorSection()].key
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def show(ids: list[int], advice: str = "") -> None:
            empty = "No song matches. Try fewer words." if text.strip() else "Drop a music folder here to add songs."
            self.table.advice = advice or empty
            self.table.show_songs(ids, keep_place)
            self._count.setText(counted(len(ids), "song"))

        self.hub.background.run(
            "read",
            lambda: self.hub.library.song_ids(text, order, descending),
            show,
            key=self,
            on_error=lambda message: show([], message),
        )

"""The library: songs, albums, artists, composers, genres or folders, under one search."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget

from playlistgen.app.library.browsing import ALBUM_ORDERS, Grouping, Search, list_albums, list_groups
from playlistgen.app.library.song_order import SongQuery
from playlistgen.app.wishes.answer import WishedSongs, songs_for
from playlistgen.app.wishes.wish import understand
from playlistgen.domain import COLUMN_FIELDS, SongGroup, Topic, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.library.album_grid import AlbumGrid
from playlistgen.gui.library.groups import Groups
from playlistgen.gui.songs.song_model import COLUMNS
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.songs.wishing import Chips, WishBox
from playlistgen.gui.widgets.buttons import button, menu_button
from playlistgen.gui.widgets.inputs import SearchBox
from playlistgen.gui.widgets.layout import Line, column, label, row, tip

_GROUPINGS: dict[str, Grouping] = {
    "Artists": "artists",
    "Genres": "genres",
    "Composers": "composers",
    "Folders": "folders",
}


class LibraryView(View):
    topics: ClassVar = {Topic.REMOVALS, Topic.INDEX}
    scanned_topics: ClassVar = {Topic.SONGS, Topic.RATINGS, Topic.SHELVES}
    has_search = True

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.search = SearchBox("Search, or ask: calm jazz", self._on_search, wait_ms=0)
        self.search.setToolTip(tip(WishBox.HELP))
        self.chips = Chips(self.search)
        self.search.escape_clears = True
        self.search.down_pressed.connect(lambda: self._lister().go_to_first())
        self._best_first = False  # from typing a search until a heading is clicked
        self.search.setFixedWidth(300)
        self.table = SongTable(hub, "Library")
        self.grid = AlbumGrid(hub)
        self.groups = {name: Groups(hub, name) for name in _GROUPINGS if name != "Artists"}
        self.artists = AlbumGrid(hub, "artist")
        self._pages: dict[str, SongTable | AlbumGrid | Groups] = {
            "Songs": self.table,
            "Albums": self.grid,
            "Artists": self.artists,
            **self.groups,
        }
        self._tabs = {name: button(name, partial(self._choose, name), kind="tab") for name in self._pages}
        self._stack = QStackedWidget()
        self._count = Line(kind="dim")
        self._way = "Songs"
        for name, page in self._pages.items():
            self._stack.addWidget(page)
            self._tabs[name].setCheckable(True)
        self.search.returnPressed.connect(lambda: self._lister().go_to_first())
        self.search.escaped.connect(lambda: self._lister().setFocus())
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator([column.key for column in COLUMNS].index("artist"), Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._on_sort)
        self.album_order = QComboBox()
        self.album_order.setAccessibleName("Order of albums")
        for order, name in ALBUM_ORDERS.items():
            self.album_order.addItem(f"By {name.lower()}", order)
        self.album_order.setCurrentIndex(self.album_order.findData(hub.setting("album order", "artist")))
        self.album_order.activated.connect(self._on_album_order)
        self._columns = menu_button("Choose columns", self._fill_column_menu, "view-column-outline")
        heading = row(label("Library", "title"), 8, (self._count, 1), self.search)
        tabs = row(*self._tabs.values(), None, self.album_order, self._columns, gap=4)
        self.setLayout(column(heading, self.chips, tabs, (self._stack, 1), gap=10, margins=MARGINS))
        self._turn_to(hub.setting("browse by", "Songs"))

    def present(self, subject: object) -> None:
        if isinstance(subject, str):
            self._choose(subject)
        elif isinstance(subject, WishedSongs):
            self._turn_to("Songs")
            self.search.setText(subject.wish.text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.search.text():  # a second one goes back
            self.search.clear()
        else:
            super().keyPressEvent(event)

    @property
    def scan_pause_ms(self) -> int:
        return super().scan_pause_ms if self.table.ids else 0

    def _on_search(self) -> None:
        self._best_first = any(":" not in word and word != "OR" for word in self.search.text().split())
        self.table.horizontalHeader().setSortIndicatorShown(not self._best_first)
        self.refresh(keep_place=False)

    def _on_sort(self) -> None:
        self._best_first = False
        self.table.horizontalHeader().setSortIndicatorShown(True)
        self.refresh(keep_place=False)

    def _on_album_order(self) -> None:
        self.hub.save_setting("album order", self.album_order.currentData())
        self.grid.scrollToTop()
        self.refresh()

    def _choose(self, way: str) -> None:
        self._turn_to(way)
        self.hub.save_setting("browse by", way)
        self.invalidate()

    def _turn_to(self, way: str) -> None:
        self._way = way
        self._stack.setCurrentWidget(self._pages[way])
        self._columns.setVisible(isinstance(self._lister(), SongTable))
        self.album_order.setVisible(way == "Albums")
        self.setFocusProxy(self._lister())
        for name, tab in self._tabs.items():
            tab.setChecked(name == way)

    def _lister(self) -> SongTable | AlbumGrid:
        page = self._pages[self._way]
        return page.table if isinstance(page, Groups) else page

    def _fill_column_menu(self, menu: QMenu) -> None:
        if isinstance(table := self._lister(), SongTable):
            table.fill_column_menu(menu)

    def _understood(self, text: str) -> WishedSongs:
        """In the background. The songs of a plain search are left to the index, which finds them in order."""
        wish = understand(self.hub.library, text)
        return WishedSongs(wish, []) if wish.is_text else songs_for(self.hub.library, wish)

    def refresh(self, keep_place: bool = True) -> None:
        library = self.hub.library
        text = self.search.text()
        if self._way == "Songs":
            self._find_songs(keep_place)
            return
        order = self.album_order.currentData()
        grouping = _GROUPINGS.get(self._way)

        def find() -> tuple[WishedSongs, list[SongGroup]]:
            found = self._understood(text)
            search: Search = found.wish.search if found.wish.is_text else found.song_ids
            if grouping:
                return found, list_groups(library, grouping, search, settled=False)
            return found, list_albums(library, search, order, settled=False)

        def show(answer: tuple[WishedSongs, list[SongGroup]]) -> None:
            self.chips.show_found(answer[0])
            self._show(answer[1])

        self.hub.indexer.do_first("albums", grouping or "albums")
        self.hub.background.run("read", find, show, key=self, on_error=self._refuse)

    def _find_songs(self, keep_place: bool) -> None:
        """Of a new search with very many matches, the first are shown while the rest are found."""
        hub = self.hub
        order = hub.library.order
        text = self.search.text()
        header = self.table.horizontalHeader()
        field = COLUMN_FIELDS[COLUMNS[header.sortIndicatorSection()].key]
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        query = (
            SongQuery("", COLUMN_FIELDS["artist"], False, True)
            if self._best_first
            else SongQuery("", field, descending)
        )
        hub.indexer.do_first("albums", "album order", "by artist", f"by {field.name}")

        def find_all(search: str) -> list[int]:
            return order.find(replace(query, search=search), settled=False)

        def find() -> tuple[WishedSongs, bool]:
            found = self._understood(text)
            if found.wish.is_text:
                beginning = [] if keep_place else order.beginning(replace(query, search=found.wish.search))
                return found._replace(song_ids=beginning or find_all(found.wish.search)), not beginning
            if query.best_first:
                return found, True
            return found._replace(song_ids=list(filter(set(found.song_ids).__contains__, find_all("")))), True

        def show(answer: tuple[WishedSongs, bool]) -> None:
            found, is_whole = answer
            self.chips.show_found(found)
            self._show(found.song_ids, keep_place=keep_place, is_whole=is_whole)
            if not is_whole:
                rest = partial(find_all, found.wish.search)
                hub.background.run("read on", rest, self._show, key=self, on_error=self._refuse)

        hub.background.run("read", find, show, key=self, on_error=self._refuse)

    def _refuse(self, message: str) -> None:
        self.chips.hide()
        self._show([], message)

    def _show(self, found: Any, advice: str = "", keep_place: bool = True, is_whole: bool = True) -> None:
        way = self._way
        text = self.search.text()
        lister = self._lister()
        if text.strip():
            usual = "No song matches. Try fewer words."
        elif way in ("Composers", "Genres"):
            usual = f"No song has a {way[:-1].lower()} tag."
        else:
            usual = "Drop a music folder here to add songs."
        lister.advice = advice or ("" if len(found) else self.hub.library.why_unheard(text)) or usual
        if way == "Songs":
            self.table.show_songs(found or [], keep_place)
        elif isinstance(lister, AlbumGrid):
            lister.show_albums(list(found))
        else:
            self.groups[way].show_groups(found)
        if is_whole:
            self._count.setText(counted(len(found), way.lower().removesuffix("s")))
        lister.viewport().update()

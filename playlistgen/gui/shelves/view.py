"""The shelves, with the chosen one's songs beside them. Suggested songs are in italics, with their chance."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QMenu

from playlistgen.app.shelves.proposals import from_folders, from_genres
from playlistgen.app.shelves.shelves import Places, Shelves
from playlistgen.app.shelves.suggestions import BOLD, USUAL_BOLDNESS, Placing, Suggestions
from playlistgen.domain import TOP, ChangeKind, Song, Topic, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.shelves import actions
from playlistgen.gui.shelves.actions import fill_menu_for_shelf
from playlistgen.gui.shelves.organising import OrganiseDialog
from playlistgen.gui.shelves.tree import LISTS, NEXT, TreeOfShelves
from playlistgen.gui.songs.dragging import drag_songs
from playlistgen.gui.songs.song_model import COLUMNS, Column, SongModel
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, button, menu_button, popup_menu
from playlistgen.gui.widgets.layout import Line, column, label, panel, row, tip

_NEXT_SONGS = 20
_SCAN_PAUSE_MS = 20_000
_WELCOME = "Put a few songs on shelves of your own, and songs like them are suggested. No file ever moves."
_BOLD = "Every song goes to its likeliest shelf, even if none suits it well."


class ShelvedSongs(SongModel):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.placings: dict[int, Placing] = {}  # by song
        self.columns = (
            *COLUMNS,
            Column("shelf", "Shelf", self._shelf, 4),
            Column("sure", "Chance", self._sure, 76, True),
        )

    def _shelf(self, song: Song) -> str:
        return placing.path.rpartition("/")[2] if (placing := self.placings.get(song.id)) else ""

    def _sure(self, song: Song) -> str:
        return placing.sureness if (placing := self.placings.get(song.id)) else ""

    def icon_at(self, column: Column, song: Song) -> QIcon | None:
        if column.key == "shelf" and (placing := self.placings.get(song.id)):
            return theme.icon("check-circle", "good") if placing.filed else theme.icon("auto-fix", "accent")
        return super().icon_at(column, song)

    def is_in_italics(self, song: Song) -> bool:
        return song.id in self.placings and not self.placings[song.id].filed


class ShelvesView(View):
    topics: ClassVar = {Topic.SHELVES, Topic.SIMILARITY, Topic.SPACE, Topic.KEPT_OUT, Topic.REMOVALS}
    scanned_topics: ClassVar = {Topic.SONGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.tree = TreeOfShelves(hub)
        self.songs = ShelvedSongs(hub)
        self.table = SongTable(hub, "Shelf", ("title", "artist", "folder", "shelf", "sure"), self.songs)
        self.name = Line(kind="heading")
        self.size_line = Line(kind="small")
        self.suggestions: Suggestions | None = None
        self.bold = QCheckBox("Bold: sort every song")
        self.bold.setToolTip(tip(_BOLD))
        self.more_like = button("More like these", partial(self._reach, 1))
        self.fewer = button("Fewer", partial(self._reach, -1))
        self._play = button("Play", self.table.play, "play", "primary")
        self.accept = button("Accept", self._accept, "check")
        self._tabs = {
            name: button(name, partial(self._filter, name), kind="tab") for name in ("All", "Filed", "Suggested")
        }
        self._only = "All"
        self._listed = (NEXT, "All")
        for tab in self._tabs.values():
            tab.setCheckable(True)
        starts = (
            button("Start from my folders", partial(self._start, from_folders), "folder-outline"),
            button("Start from genre tags", partial(self._start, from_genres), "tag-outline"),
        )
        self._welcome = panel(row((label(_WELCOME, wrap=True), 1), *starts, margins=(14, 10)), "card")
        self._welcome.hide()
        heading = row(
            label("Shelves", "title"), None,
            button("New shelf", partial(actions.new_shelf, hub), "plus"),
            button("Organise the rest", lambda: OrganiseDialog(self, hub).open(), "auto-fix"),
            menu_button("More for the shelves", self._fill_menu),
        )  # fmt: skip
        left = panel(column(self.tree, self.bold))
        left.setFixedWidth(250)
        more = menu_button("More for this shelf", self._fill_shelf_menu)
        top = row(8, (column(self.name, self.size_line, gap=2), 1), self._play, more)
        right = column(top, row(*self._tabs.values(), None, self.fewer, self.more_like, self.accept, gap=4), self.table)
        self.setLayout(column(heading, self._welcome, (row(left, (right, 1), gap=20), 1), gap=14, margins=MARGINS))
        self.setFocusProxy(self.tree)
        self.tree.currentItemChanged.connect(self._list_songs)
        self.tree.drag_asked.connect(lambda: drag_songs(self.tree, hub, self.table.ids))
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._open_menu)
        self.table.selectionModel().selectionChanged.connect(self._offer_accepting)
        self.table.menu_opening.connect(self._add_row_actions)
        self.table.delete_pressed.connect(self._take_off)
        self.bold.clicked.connect(
            lambda bold: hub.edit(lambda: setattr(hub.shelves, "boldness", 1 if bold else USUAL_BOLDNESS))
        )
        self.tree.show_tree(hub.shelves.tree(), {})  # at once, since a drag may be on its way

    @property
    def scan_pause_ms(self) -> int:
        return _SCAN_PAUSE_MS if self.table.ids else 2000

    def refresh(self) -> None:
        def sort() -> tuple[Suggestions, dict[int, tuple[int, int]]]:
            return (suggestions := self.hub.shelves.suggestions()), suggestions.counts()

        def show(suggestions: Suggestions, counts: dict[int, tuple[int, int]]) -> None:
            self.suggestions = suggestions
            self.tree.show_tree(suggestions.tree, counts)
            self.bold.setChecked(suggestions.boldness >= BOLD)
            self._welcome.setVisible(not suggestions.tree.shelves and bool(len(suggestions.filed)))
            self._list_songs()

        self.size_line.setText("Placing songs…")
        self.hub.background.run("shelves", sort, lambda found: show(*found), key=self)

    def _filter(self, only: str) -> None:
        self._only = only
        self._list_songs()

    def _list_songs(self) -> None:
        suggestions = self.suggestions
        shelf = self.tree.chosen
        only = "All" if shelf in LISTS else self._only
        for name, tab in self._tabs.items():
            tab.setChecked(name == only)
            tab.setEnabled(shelf not in LISTS)
        for each in (self.fewer, self.more_like):
            each.setVisible(shelf not in LISTS and not self.bold.isChecked())
        if not suggestions or (shelf != NEXT and shelf not in suggestions.node_of):
            return

        def find() -> tuple[list[int], dict[int, Placing], str]:
            rows = suggestions.most_informative_rows(_NEXT_SONGS) if shelf == NEXT else suggestions.on(shelf)
            song_ids: list[int] = suggestions.catalog.ids[rows].tolist()
            if shelf == TOP:
                return song_ids, {}, f"{counted(len(rows), 'song')} that no shelf clearly suits."
            described = zip(song_ids, suggestions.describe(rows, max(shelf, TOP)), strict=True)
            placings = {song_id: placing for song_id, placing in described if placing.path}
            if shelf == NEXT:
                return song_ids, placings, "Drag these onto shelves: they teach the most."
            filed = sum(placing.filed for placing in placings.values())
            listed = [id_ for id_ in song_ids if only == "All" or placings[id_].filed == (only == "Filed")]
            return listed, placings, f"{filed:,} filed  ·  {len(rows) - filed:,} suggested"

        def show(song_ids: list[int], placings: dict[int, Placing], summary: str) -> None:
            name = LISTS[shelf][0] if shelf in LISTS else suggestions.tree.path(shelf)
            self.name.setText(name.replace("/", " / "))
            self.size_line.setText(summary)
            self.table.title = name.rpartition("/")[2]
            nothing = "Nothing is left to file." if len(suggestions.filed) else "Drop a music folder here to add songs."
            self.table.advice = (
                nothing if shelf in LISTS else "Drag songs, albums or a cell of the map onto this shelf."
            )
            if self._listed != (shelf, only):
                self.table.clearSelection()
            self.songs.placings = placings
            self.table.show_songs(song_ids, keep_place=self._listed == (shelf, only))
            self._listed = shelf, only
            self.table.viewport().update()
            self._play.setEnabled(bool(song_ids))
            self._offer_accepting()

        self.hub.background.run("read", find, lambda found: show(*found), key=self.table)

    def _suggested(self) -> Places:
        """Of the selected songs, or else of all that are listed."""
        places = defaultdict(list)
        for song_id in self.table.selected_ids() or self.table.ids:
            if (placing := self.songs.placings.get(song_id)) and not placing.filed:
                places[placing.shelf].append(song_id)
        return places

    def _selected_filed(self) -> list[int]:
        placings = self.songs.placings
        return [id_ for id_ in self.table.selected_ids() if id_ in placings and placings[id_].filed]

    def _path(self) -> str:
        return self.suggestions.tree.path(max(self.tree.chosen, TOP)) if self.suggestions else ""

    def _offer_accepting(self) -> None:
        count = sum(map(len, self._suggested().values()))
        self.accept.setEnabled(bool(count))
        self.accept.setText(f" Accept {count:,}" if count else " Accept")

    def _accept(self) -> None:
        actions.accept(self.hub, self._suggested())
        self.table.clearSelection()

    def _reach(self, steps: int) -> None:
        actions.reach(self.hub, self._path(), steps)

    def _take_off(self) -> None:
        if filed := self._selected_filed():
            actions.take_off(self.hub, filed, self._path())
        elif self.table.selected_ids():
            self._reject()

    def _reject(self) -> None:
        actions.reject(self.hub, self._suggested())

    def _start(self, source: Callable[[Shelves], int]) -> None:
        actions.file_songs(self.hub, partial(source, self.hub.shelves))

    def _add_row_actions(self, menu: QMenu) -> None:
        menu.addSeparator()
        suggested = self._suggested()
        add_action(menu, "Accept the suggestion", self._accept, "check").setEnabled(bool(suggested))
        add_action(menu, "Not this shelf", self._reject, "cancel").setEnabled(bool(suggested))
        add_action(menu, "Take off the shelf", self._take_off, "close").setEnabled(bool(self._selected_filed()))

    def _fill_menu(self, menu: QMenu) -> None:
        add_action(menu, "File the rest by folder", partial(self._start, from_folders), "folder-outline")
        add_action(menu, "File the rest by genre tag", partial(self._start, from_genres), "tag-outline")
        add_action(menu, "Undo", partial(self.hub.undo, ChangeKind.MAP), "undo")
        add_action(menu, "Redo", self.hub.redo, "redo")

    def _open_menu(self, point: QPoint) -> None:
        self._fill_shelf_menu(menu := popup_menu(self))
        menu.popup(self.tree.viewport().mapToGlobal(point))

    def _fill_shelf_menu(self, menu: QMenu) -> None:
        fill_menu_for_shelf(menu, self.hub, self.tree.chosen, self.table)

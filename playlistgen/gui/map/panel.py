"""Beside the map: the songs of a cell, a search, a journey or what to file next, and the weights."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from playlistgen.app.similarity import sorting_in_words, sorts_by
from playlistgen.domain import Song, counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.map.actions import change_map
from playlistgen.gui.map.scene import Scene
from playlistgen.gui.map.weights import WeightBars
from playlistgen.gui.playlists import LengthChoice, save_playlist
from playlistgen.gui.shelves import fill_shelf_menu, reject
from playlistgen.gui.songs import Row, RowAction, SongList, enqueue
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, button, icon_button, menu_button
from playlistgen.gui.widgets.labels import Line, label
from playlistgen.gui.widgets.layout import column, panel, row

_MOST_LISTED = 2000
_LEAST_HEIGHT_WITH_WEIGHTS = 440  # below it, they would leave no room for songs


class MapPanel(QWidget):
    def __init__(self, hub: Hub, make_shelf: Callable[[], None]) -> None:
        super().__init__()
        self.setFixedWidth(296)
        self._hub = hub
        self.song_ids: Sequence[int] = []
        self.title = Line(kind="heading")
        self.detail = Line(kind="small")
        self.list = SongList(hub, "Songs on the map")
        self.weights = WeightBars()
        self.lesson = label(kind="small", wrap=True)
        self.make_shelf = button("Make this a shelf", make_shelf, "bookshelf")
        self.length = LengthChoice(12, 2, 200)
        self.more = menu_button("More for these songs", self.fill_menu)
        self.buttons = panel(
            row(
                button("Play", self.play, "play", "primary"),
                button("Station", self._start_station, "radio-tower"),
                icon_button("playlist-plus", "Save as a playlist", self._save),
                None,
                self.more,
                gap=6,
            )
        )
        self._weights_card = panel(
            column(label("What counts as similar", "strong"), self.lesson, self.weights, gap=6, margins=(14, 12)),
            "card",
        )
        top = column(self.title, self.detail, 4, self.length, self.buttons, 2, self.make_shelf, gap=3, margins=(7, 0))
        self.setLayout(column(top, (self.list, 1), self._weights_card, gap=10))

    def show_songs(
        self, scene: Scene, title: str, song_ids: Sequence[int], advice: str, selected: set[int], note: str = ""
    ) -> None:
        self.song_ids = song_ids
        self.list.advice = advice
        self.title.setText(title)
        self.detail.setText(note or (counted(len(song_ids), "song") if song_ids else ""))
        self.buttons.setVisible(bool(song_ids))

        def read() -> list[Row]:
            return [self._row(scene, song) for song in self._hub.library.songs_by_id(song_ids[:_MOST_LISTED])]

        def show(rows: list[Row]) -> None:
            self.list.show_rows(rows)
            selection = QItemSelection()
            model = self.list.model()
            for place, listed in enumerate(rows):
                if listed.song.id in selected:
                    selection.select(model.index(place, 0), model.index(place, 0))
                    self.list.scrollTo(model.index(place, 0))
            self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

        self._hub.background.run("read", read, show, key=self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._weights_card.setVisible(self.height() >= _LEAST_HEIGHT_WITH_WEIGHTS)

    def show_weights(self, scene: Scene) -> None:
        self.weights.show_snapshot(scene.snapshot)
        facets = sorts_by(scene.snapshot.catalog)
        self.lesson.setText(sorting_in_words(facets) if facets else "")
        self.lesson.setVisible(bool(facets))

    def _row(self, scene: Scene, song: Song) -> Row:
        hub = self._hub
        if song.id in scene.filed:
            return Row(song, "", "Filed", "good")
        if scene.is_suggested(song.id):
            refuse = partial(reject, hub, scene.snapshot.sorting.suggestions, [song.id])
            return Row(
                song,
                "",
                f"{scene.shelf_name_of(song.id)[:10]}?",
                "dim",
                (RowAction("cancel", "Not this shelf", refuse, removes=True),),
            )
        if song.id in scene.pinned:
            unpin = partial(change_map, hub, [song.id], hub.song_map.unpin, "Unpinned.")
            return Row(song, "", "Pinned", "accent", (RowAction("pin-off-outline", "Unpin", unpin, removes=True),))
        return Row(song)

    def play(self) -> None:
        self._hub.jukebox.play_list(self.title.text(), self.song_ids)

    def _start_station(self) -> None:
        self._hub.start_station(self.song_ids, self.title.text())

    def _save(self) -> None:
        save_playlist(self._hub, self.title.text(), self.song_ids)

    def fill_menu(self, menu: QMenu) -> None:
        add_action(menu, "Play all", self.play, "play")
        add_action(menu, "Add all to queue", lambda: enqueue(self._hub, self.song_ids), "playlist-plus")
        add_action(menu, "Start a station from all", self._start_station, "radio-tower")
        add_action(menu, "Save as a playlist", self._save, "playlist-music-outline")
        fill_shelf_menu(menu.addMenu(theme.icon("bookshelf", "dim"), "Put all on a shelf"), self._hub, self.song_ids)

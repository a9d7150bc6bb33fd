"""Beside the map: the songs of a cell, a search, a journey or the pins, and the weights."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QMenu, QWidget

from playlistgen.domain import Song, counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.map.actions import change_map
from playlistgen.gui.map.scene import Scene
from playlistgen.gui.map.weights import WeightBars
from playlistgen.gui.playlists import LengthChoice, save_playlist
from playlistgen.gui.shelves import fill_shelf_menu
from playlistgen.gui.songs import Row, RowAction, SongList, enqueue
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, button, icon_button, menu_button
from playlistgen.gui.widgets.labels import Line, label, tip
from playlistgen.gui.widgets.layout import column, panel, row

_MOST_LISTED = 2000
_UNEXPLAINED = (
    "A grey pin stays where you put it, but by sound alone the song is still nearer to another cell.\n"
    "That happens when moves pull in different directions."
)


class MapPanel(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setFixedWidth(296)
        self._hub = hub
        self.song_ids: Sequence[int] = []
        self.title = Line(kind="heading")
        self.detail = Line(kind="small")
        self.list = SongList(hub, "Songs on the map")
        self.weights = WeightBars()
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
        weights = panel(
            column(label("What counts as similar", "strong"), self.weights, gap=6, margins=(14, 12)), "card"
        )
        top = column(self.title, self.detail, 4, self.length, self.buttons, gap=3, margins=(7, 0))
        self.setLayout(column(top, (self.list, 1), weights, gap=10))

    def show_songs(self, scene: Scene, title: str, song_ids: Sequence[int], advice: str, selected: set[int]) -> None:
        self.song_ids = song_ids
        self.list.advice = advice
        unexplained = len(scene.unexplained.intersection(song_ids))
        self.title.setText(title)
        note = f"  ·  {counted(unexplained, 'pin')} not explained by sound" if unexplained else ""
        self.detail.setText(counted(len(song_ids), "song") + note if song_ids else "")
        self.list.setToolTip(tip(_UNEXPLAINED) if unexplained else "")
        self.buttons.setVisible(bool(song_ids))

        def show(songs: list[Song]) -> None:
            self.list.show_rows([self._row(scene, song) for song in songs])
            selection = QItemSelection()
            model = self.list.model()
            for place, song in enumerate(songs):
                if song.id in selected:
                    selection.select(model.index(place, 0), model.index(place, 0))
                    self.list.scrollTo(model.index(place, 0))
            self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

        self._hub.background.run("read", lambda: self._hub.library.songs_by_id(song_ids[:_MOST_LISTED]), show, key=self)

    def _row(self, scene: Scene, song: Song) -> Row:
        if song.id not in scene.pinned:
            return Row(song)
        unpin = partial(change_map, self._hub, [song.id], self._hub.song_map.unpin, "Unpinned.")
        badge = ("Unexplained", "dim") if song.id in scene.unexplained else ("Pinned", "accent")
        return Row(song, "", *badge, (RowAction("pin-off-outline", "Unpin", unpin, removes=True),))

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

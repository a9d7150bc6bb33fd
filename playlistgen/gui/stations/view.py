"""One station: its seeds, its settings, what it would play and what it has learned."""

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from playlistgen.app.playlists.generate import playlist_from_station
from playlistgen.app.playlists.recipes import SongSource
from playlistgen.app.stations.outlook import UP_NEXT
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.steering import why_no_songs
from playlistgen.app.wishes.answer import WishedSongs
from playlistgen.domain import Learning, Song, Topic
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.playlists.generating import GenerateDialog
from playlistgen.gui.playlists.shaping import ShapeDialog
from playlistgen.gui.songs.dragging import RowDrops
from playlistgen.gui.songs.song_chooser import SongChooser
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import ROW_HEIGHT, Row, RowAction
from playlistgen.gui.songs.wishing import Pills, WishBox, pill
from playlistgen.gui.stations.actions import add_seeds, count_matches
from playlistgen.gui.stations.history import History
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.dialogs import ask_name, confirm
from playlistgen.gui.widgets.inputs import Slider
from playlistgen.gui.widgets.layout import Line, column, label, row, tip

_CHOOSING = "Choosing songs…"
_STEPS = 10
_LEARNING = {
    Learning.EVERYTHING: "Learn from plays and skips",
    Learning.SKIPS: "Learn from skips only",
    Learning.PAUSED: "Pause learning",
}


class StationControls(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._station: Station | None = None
        self.adventure = Slider("Familiar to adventurous", _STEPS)
        self.adventure.setTracking(False)
        self.adventure.setPageStep(2)
        self.adventure.setFixedWidth(130)
        self.adventure.setToolTip(tip("How often to try a song that the station is unsure about"))
        self.adventure.valueChanged.connect(lambda value: self._configure(adventure=value / _STEPS))
        self.learning = QComboBox()
        self.learning.setAccessibleName("Learning")
        self.learning.setToolTip(tip("Likes and dislikes always count"))
        for mode, text in _LEARNING.items():
            self.learning.addItem(text, mode.value)
        self.learning.activated.connect(lambda: self._configure(learning=self.learning.currentData()))
        self.setLayout(row(label("Familiar", "dim"), self.adventure, label("Adventurous", "dim"), 14, self.learning))

    def show_station(self, station: Station) -> None:
        self._station = station
        options = station.options
        self.adventure.show_value(round(options.adventure * _STEPS))
        self.learning.setCurrentIndex(self.learning.findData(options.learning))

    def _configure(self, **changes: object) -> None:
        if station := self._station:
            self._hub.edit(lambda: station.configure(**changes))


class StationView(View):
    topics: ClassVar = {
        Topic.STATIONS,
        Topic.HISTORY,
        Topic.SIMILARITY,
        Topic.SPACE,
        Topic.KEPT_OUT,
        Topic.RESTS,
        Topic.REMOVALS,
    }

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.station = Station.my_mix(hub.library)
        self._name = Line(kind="title")
        self.controls = StationControls(hub)
        self.seeds = SongList(hub, "Seeds", "Add or drop songs that this station should sound like.")
        RowDrops(self.seeds, lambda ids, place, from_here: add_seeds(hub, self.station, ids))
        self.preview = SongList(hub, "Would play next", _CHOOSING)
        self.history = History(hub)
        self.only = Pills()  # a search that the command line gave it
        self.words = WishBox(hub, "Keep it to a wish, e.g. calm, no vocals", self._on_words, wait_ms=600)
        self.matching = label(kind="dim")
        self.play = button("Play", self._play, "play", "primary")
        self.keep = button("Keep", lambda: hub.edit(partial(self.station.configure, passing_since=0)), "pin-outline")
        self.keep.setToolTip(tip("Keep it in the sidebar"))
        heading = row(
            (column(Line("Station", "eyebrow"), self._name, gap=2), 1),
            self.play,
            self.keep,
            button("Tune", lambda: hub.go("tune", self.station.id), "tune-variant"),
            menu_button("More for this station", self._fill_menu),
        )
        left = column(
            row(7, label("Sounds like", "heading"), None, button("Add songs", self._choose_seeds, "plus", "tab")),
            self.seeds,
            row(7, label("Would play next", "heading")),
            (self.preview, 1),
        )
        right = column(6, row(7, label("History", "heading")), 4, (self.history, 1))
        body = row((left, 6), (right, 5), gap=20)
        limit = column(row((self.words, 1), self.matching, gap=12), self.words.chips, self.only)
        self.setLayout(column(heading, row(self.controls, None), limit, (body, 1), gap=10, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, int)
        if subject != self.station.id:
            self.words.setModified(False)
            self.station = Station(self.hub.library, subject)
            self.preview.advice = _CHOOSING
            self.preview.show_rows([])
        self.invalidate()

    def refresh(self) -> None:
        station = self.station
        if not station.exists:
            self.hub.go("now playing")
            return
        self._name.setText(station.name)
        self.keep.setVisible(bool(station.options.passing_since))
        self.controls.show_station(station)
        search = station.options.search
        widen = partial(self.hub.edit, partial(station.configure, search=""))
        self.only.show_pills([pill(f"Only {search}", widen)] if search else [])
        if not self.words.isModified() and self.words.text() != station.options.words:
            self.words.show_text(station.options.words)
            self.words.look()
        count_matches(self.hub, station, self.matching, self.matching.setText)
        self.history.show_station(station)
        self.seeds.show_rows([self._seed_row(seed) for seed in station.seeds])
        self.seeds.setFixedHeight(ROW_HEIGHT * max(1, min(1 if self.is_cramped else 3, len(self.seeds.rows))) + 2)

        def look_ahead() -> tuple[list[tuple[Song, str]], str]:
            picks = station.outlook(UP_NEXT).picks
            return picks, "" if picks else why_no_songs(station)

        self.hub.background.run(
            "think", look_ahead, lambda found: self._show_preview(*found), key=self, on_error=lambda _: None
        )

    def _seed_row(self, seed: Song) -> Row:
        station = self.station

        def remove() -> None:
            station.set_seeds([song for song in station.seeds if song.id != seed.id])

        action = RowAction("close", "Remove from this station’s seeds", partial(self.hub.edit, remove), removes=True)
        return Row(seed, actions=(action,), activate=partial(self._play, seed))

    def _show_preview(self, picks: list[tuple[Song, str]], why_none: str) -> None:
        self.preview.advice = why_none or "Nothing to suggest. Add songs, or widen the search."
        self.preview.viewport().update()
        self.preview.show_rows([Row(song, why, activate=partial(self._play, song)) for song, why in picks])

    def _play(self, first: Song | None = None) -> None:
        state = self.hub.state
        if not first and state.station_id == self.station.id and not state.in_list and not state.stopped:
            self.hub.jukebox.pause(False)  # it is on already, and its song goes on
        else:
            self.hub.jukebox.play_station(self.station, first)
        self.hub.go("now playing")

    def _on_words(self, found: WishedSongs) -> None:
        words = found.wish.text.strip()
        if (found.song_ids or not words) and self.station.exists and words != self.station.options.words:
            self.hub.edit(partial(self.station.configure, words=words), on_error=self.words.chips.show_remark)

    def _make_playlist(self) -> None:
        GenerateDialog(self, self.hub, self.station.name, partial(playlist_from_station, self.station)).open()

    def _choose_seeds(self) -> None:
        SongChooser(
            self, self.hub, "Add songs to the station", "Add", partial(add_seeds, self.hub, self.station)
        ).open()

    def _fill_menu(self, menu: QMenu) -> None:
        station = self.station
        edit = self.hub.edit
        rename = partial(
            ask_name, self, "Rename station", station.name, lambda name: edit(lambda: station.rename(name))
        )
        question = f"Delete “{station.name}” and everything it has learned?"
        delete = partial(confirm, self, question, "Delete", lambda: edit(station.delete))
        follows = station.options.own_weights is None
        keep = partial(edit, partial(station.keep_own_weights, follows))
        shaped = SongSource(station=station.name)
        add_action(menu, "Make a playlist…", self._make_playlist, "auto-fix")
        add_action(
            menu,
            "Make a playlist with a shape…",
            lambda: ShapeDialog(self.hub, source=shaped).open(),
            "chart-bell-curve",
        )
        add_action(menu, "Follow moves on the map", keep, checked=follows)
        add_action(menu, "Rename…", rename, "pencil-outline").setEnabled(not station.built_in)
        add_action(menu, "Delete…", delete, "delete-outline").setEnabled(not station.built_in)

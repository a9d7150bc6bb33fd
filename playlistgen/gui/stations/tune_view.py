"""Tuning a station: six songs at a time, each to be marked as like it or unlike it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from playlistgen.app.playback.preview import Preview
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.tuning import OFFERED, Round, end_round, mark_songs, next_round
from playlistgen.domain import Label, Song, Topic
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Cover, Row, RowAction
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button, icon_button, name_button
from playlistgen.gui.widgets.layout import Line, column, label, panel, row

_FIRST = "Which of these belong on this station? Mark the ones you are sure of, and leave the rest."
_LATER = "These are the songs that the station is least sure about. A few rounds are usually enough."
_NONE_LEFT = "There is no song left to ask about."
_LEAST_HEIGHT_WITH_LISTS, _LEAST_WIDTH_WITH_ICONS = 500, 880


class _Card(QFrame):
    def __init__(self, hub: Hub, hear: Callable[[Song], object], mark: Callable[[Song, Label | None], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.song: Song | None = None
        self._cover = Cover(hub.covers, 48)
        self._title = Line(kind="strong")
        self._artist = Line(kind="dim")
        self.hear = icon_button("play-circle-outline", "Hear an excerpt", lambda: self.song and hear(self.song), 28)
        self.like = button("Like this", None, "thumb-up-outline")
        self.unlike = button("Not like this", None, "thumb-down-outline")
        for choice, meaning in ((self.like, Label.LIKED), (self.unlike, Label.DISLIKED)):
            choice.setCheckable(True)
            choice.clicked.connect(lambda on, meaning=meaning: self.song and mark(self.song, meaning if on else None))
        words = column(None, self._title, self._artist, None, gap=1)
        top = row(self._cover, (words, 1), self.hear, gap=10)
        self.setLayout(column(top, row((self.like, 3), (self.unlike, 4), gap=4), margins=(7, 10)))

    def show_icons(self, shown: bool) -> None:
        """A narrow card has room for the words alone."""
        for choice in (self.like, self.unlike):
            choice.setIconSize(QSize(18, 18) if shown else QSize(0, 0))

    def show_song(self, song: Song, mark: Label | None, sounding: bool) -> None:
        self.song = song
        self._cover.show_song(song)
        self._title.setText(song.title)
        self._artist.setText(song.artist or song.album)
        self.setAccessibleName(song.caption)
        self.like.setChecked(mark is Label.LIKED)
        self.unlike.setChecked(mark is Label.DISLIKED)
        theme.set_icon(self.hear, "stop-circle" if sounding else "play-circle-outline", "accent")
        name_button(self.hear, "Stop the excerpt" if sounding else "Hear an excerpt")


class TuneView(View):
    topics: ClassVar = {
        Topic.HISTORY,
        Topic.STATIONS,
        Topic.SIMILARITY,
        Topic.SPACE,
        Topic.KEPT_OUT,
        Topic.RESTS,
        Topic.REMOVALS,
    }

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.station = Station.my_mix(hub.library)
        self.preview = Preview(hub.jukebox, lambda: hub.background.on_window_thread(self._show_cards))
        self.offered: Sequence[Song] = []  # held for the round, while marks change the lists below
        self._marks: dict[int, Label] = {}
        self._name = Line(kind="title")
        self._advice = Line(kind="dim")
        self.cards = [_Card(hub, self._hear, self._mark) for _ in range(OFFERED)]
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, card in enumerate(self.cards):
            grid.addWidget(card, place // 3, place % 3)
            grid.setColumnStretch(place % 3, 1)
        self.best = SongList(hub, "Best matches", "Mark a song as “Like this” to see matches.", always_buttons=True)
        self.marked = SongList(hub, "Marked so far", "Nothing is marked yet.")
        self.next = button("Next six", self._next_round, "arrow-right", "primary")
        heading = row(
            (column(Line("Tune a station", "eyebrow"), self._name, self._advice, gap=2), 1),
            button("Done", lambda: self._end_round(lambda: hub.go("station", self.station.id)), "check"),
            self.next,
        )
        lists = row(
            (column(row(7, label("Best matches", "heading")), self.best), 1),
            (column(row(7, label("Marked so far", "heading")), self.marked), 1),
            gap=20,
        )
        self._lists = panel(lists)
        self.setLayout(column(heading, grid, (self._lists, 100), None, gap=14, margins=MARGINS))
        hub.state_changed.connect(self.preview.give_way)
        hub.closing.connect(self.preview.close)
        self._show_cards()

    def present(self, subject: object) -> None:
        assert isinstance(subject, int)
        if subject != self.station.id:
            self.station = Station(self.hub.library, subject)
            self.offered = []
            self._show_cards()
        self.invalidate()

    def refresh(self) -> None:
        if not self.station.exists:
            self.hub.go("now playing")
            return
        self._name.setText(self.station.name)
        self.hub.background.run("think", partial(next_round, self.station), self._show, key=self)

    def _show(self, round_: Round) -> None:
        if not self.offered:
            self.offered = round_.offered
            self._advice.setText(_NONE_LEFT if not self.offered else _FIRST if round_.first else _LATER)
        self._marks = {song.id: mark for song, mark in round_.marked}
        self.best.show_rows([self._match_row(song) for song in round_.best])
        self.marked.show_rows([self._marked_row(song, mark) for song, mark in round_.marked])
        self._show_cards()

    def _match_row(self, song: Song) -> Row:
        actions = (
            RowAction("play-circle-outline", "Hear an excerpt", partial(self._hear, song), role="dim"),
            RowAction("thumb-up-outline", "Like this", partial(self._mark, song, Label.LIKED), role="dim"),
            RowAction("thumb-down-outline", "Not like this", partial(self._mark, song, Label.DISLIKED), role="dim"),
        )
        return Row(song, actions=actions, activate=partial(self._hear, song))

    def _marked_row(self, song: Song, mark: Label) -> Row:
        withdraw = RowAction("close", "Remove this mark", partial(self._mark, song, None), removes=True)
        badge = ("Like this", "good") if mark.positive else ("Not like this", "bad")
        return Row(song, "", *badge, (withdraw,), partial(self._hear, song))

    def _show_cards(self) -> None:
        self.next.setEnabled(bool(self.offered))
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(self.offered))
        for card, song in zip(self.cards, self.offered, strict=False):
            card.show_song(song, self._marks.get(song.id), song.id == self.preview.song_id)

    def _hear(self, song: Song) -> None:
        if song.id == self.preview.song_id:
            self.preview.stop()
        else:
            self.hub.background.run(
                "files", partial(self.preview.locate, song), partial(self.preview.play, song), key=self.preview
            )

    def _mark(self, song: Song, mark: Label | None) -> None:
        self.hub.edit(partial(mark_songs, self.station, {song: mark}))

    def _next_round(self) -> None:
        self.next.setEnabled(False)
        self._end_round(self.invalidate)

    def _end_round(self, then: Callable[[], object]) -> None:
        def ended(_: None) -> None:
            self.offered = []
            then()

        self.preview.stop()
        self.hub.edit(partial(end_round, self.station, list(self.offered)), ended)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lists.setVisible(self.height() >= _LEAST_HEIGHT_WITH_LISTS)
        for card in self.cards:
            card.show_icons(self.width() >= _LEAST_WIDTH_WITH_ICONS)

    def hideEvent(self, event: QHideEvent) -> None:
        self.hub.background.drop(self.preview)
        self.preview.stop()

"""The playing song, why it was chosen, what comes next, and what was heard."""

from functools import partial
from typing import ClassVar

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from playlistgen.app.playback.lineup import Lineup
from playlistgen.app.playback.play_queue import LineupEntry, Origin
from playlistgen.app.stations.station import Station
from playlistgen.domain import Song, Topic
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.playback.lyrics import LyricsPane
from playlistgen.gui.songs.dragging import RowDrops
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Cover, Row, RowAction
from playlistgen.gui.stations.actions import count_matches
from playlistgen.gui.stations.history import History
from playlistgen.gui.stations.steering_bar import SteeringBar
from playlistgen.gui.widgets.buttons import button, menu_button
from playlistgen.gui.widgets.layout import Line, LinkLabel, column, label, panel, row
from playlistgen.gui.widgets.stars import Stars

_AIMING_MS = 10_000


class UpNext(SongList):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub, "Up next", "Nothing is lined up. Drag songs here to hear them next.")
        self._shown = self._latest = Lineup()
        self._moved: tuple[int, int] | None = None  # a song's id and its new place, where the selection follows it
        # A pointer that was only parked here must not freeze the list for good.
        self._aiming = QTimer(self, singleShot=True, interval=_AIMING_MS)
        self._aiming.timeout.connect(self._catch_up)
        RowDrops(self, self._drop, lambda: len(self._shown.queued))

    def show_lineup(self, lineup: Lineup) -> None:
        self._latest = lineup
        # Rows must not slip from under a pointer that is about to click one.
        if self._aiming.isActive() and self.rows and lineup.queued == self._shown.queued:
            return
        self._shown = lineup
        later = [
            self._queued_row(entry) if entry.origin is Origin.QUEUE else self._later_row(entry)
            for entry in lineup.later
        ]
        self.show_rows([*map(self._queued_row, lineup.queued), *later])
        if self._moved and self._moved[1] < len(self.rows) and self.rows[self._moved[1]].song.id == self._moved[0]:
            self.setCurrentIndex(self.model().index(self._moved[1], 0))
            self._moved = None

    def _later_row(self, entry: LineupEntry) -> Row:
        def drop() -> None:
            self._aiming.stop()
            self.hub.jukebox.drop(entry.song.id)

        actions = (RowAction("close", "Drop from Up next", drop, removes=True),)
        return Row(entry.song, entry.why, actions=actions, activate=partial(self._jump, entry))

    def _queued_row(self, entry: LineupEntry) -> Row:
        jukebox = self.hub.jukebox
        place = entry.cursor
        actions = (
            RowAction("arrow-up", "Move up", partial(jukebox.rearrange_queue, [place], max(0, place - 1))),
            RowAction("close", "Remove from queue", partial(jukebox.dequeue, [place]), removes=True),
        )
        if entry not in self._shown.queued:
            return Row(entry.song, "", "After the album", "accent", actions[1:], partial(self._jump, entry))
        return Row(entry.song, "", "Queued", "accent", actions, partial(self._jump, entry))

    def _jump(self, entry: LineupEntry) -> None:
        self._aiming.stop()
        self.hub.jukebox.jump_to(entry)

    def _drop(self, song_ids: list[int], place: int, from_here: bool) -> None:
        places = self.selected_places()
        if from_here and all(each < len(self._shown.queued) for each in places):
            self.hub.jukebox.rearrange_queue(places, place)
        else:
            self.hub.jukebox.enqueue(song_ids, place)

    def _catch_up(self) -> None:
        self._aiming.stop()
        self.show_lineup(self._latest)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        place = self.currentIndex().row()
        if not step or not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            super().keyPressEvent(event)
        elif min(place, place + step) >= 0 and max(place, place + step) < len(self._shown.queued):
            self._moved = (self.rows[place].song.id, place + step)
            self.hub.jukebox.rearrange_queue([place], place + step + (step > 0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._aiming.start()
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._catch_up()


def _facts(song: Song) -> str:
    tempo = song.tempo and f"{song.tempo:.0f} bpm"
    level = song.loudness and ("loud" if song.loudness > -14 else "quiet" if song.loudness < -24 else "medium loudness")
    return "  ·  ".join(str(fact) for fact in (song.year, song.genre, tempo, level) if fact)


class NowPlaying(View):
    topics: ClassVar = {Topic.HISTORY, Topic.STATIONS, Topic.SONGS, Topic.RATINGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._cover = Cover(hub.covers, 184)
        self._song_id: int | None = None
        self.source = Line(kind="eyebrow")
        self.title = Line(kind="title")
        self._artist = LinkLabel(lambda: hub.show_artist(hub.state.song.artist) if hub.state.song else None, "large")
        self._album = LinkLabel(lambda: hub.show_album(hub.state.song.id) if hub.state.song else None, "dim")
        self.stars = Stars(lambda stars: hub.rate([hub.state.song.id], stars) if hub.state.song else None)
        self._facts = Line(kind="dim")
        self.why = Line(kind="dim")
        self.play_mix = button(
            "Play My mix", lambda: hub.jukebox.play_station(Station.my_mix(hub.library)), "play", "primary"
        )
        self.more_like_this = button("More like this", hub.more_like_this, "radio-tower")
        self._song_buttons = panel(
            row(self.more_like_this, menu_button("More for this song", self._fill_menu), self.stars)
        )
        self.steering = SteeringBar(hub)
        self.up_next = UpNext(hub)
        self.history = History(hub)
        self._if_skipped = Line(kind="small")
        self._teaches = Line(kind="small")
        self._clear_queue = button("Clear queue", lambda: hub.jukebox.dequeue(self._queued_places()), kind="tab")
        words = column(
            None, self.source, self.title, self._artist, self._album, self._facts, self.why, 4,
            row(self.play_mix, self._song_buttons, None), None, gap=4,
        )  # fmt: skip
        coming = column(
            row(7, label("Up next", "heading"), 4, (self._if_skipped, 1), self._clear_queue), (self.up_next, 1)
        )
        self.lyrics = LyricsPane(hub)
        self.lyrics.found.connect(self._on_lyrics)
        self._has_lyrics = False
        self._wants_lyrics = hub.setting("lyrics shown", True)
        self._side_title = label(kind="heading")
        self._turn = button("", self._turn_side, kind="tab")
        self._sides = QStackedWidget()
        for side in (self.history, self.lyrics):
            self._sides.addWidget(side)
        self._on_lyrics(False)
        heard = column(row(7, self._side_title, 4, (self._teaches, 1), self._turn), (self._sides, 1))
        self._layout = column(
            row(self._cover, (words, 1), gap=26), self.steering,
            (row((coming, 6), (heard, 5), gap=20), 1),
            gap=16, margins=MARGINS,
        )  # fmt: skip
        self.setLayout(self._layout)
        hub.state_changed.connect(self.invalidate)

    def refresh(self) -> None:
        state = self.hub.state
        library = self.hub.library
        song = state.song and next(iter(library.songs_by_id([state.song.id])), None)
        self._cover.show_song(song)
        if self._song_id != (song_id := song.id if song else None):
            self._song_id = song_id
            self.up_next.scrollToTop()
        source = f"{'Playing from' if state.in_list else 'Station'}  ·  {state.source}" if song else ""
        station = Station(library, state.station_id)
        if song and station.exists and not state.in_list and (search := station.options.search):
            count_matches(
                self.hub,
                station,
                self.source,
                lambda count: self.source.setText(f"{source}  ·  only {search} ({count})"),
            )
        else:
            self.hub.background.drop(self.source)
            self.source.setText(source)
        self._album.setText(song.album if song else "")
        self.stars.show_stars(song.rating if song else None)
        self.lyrics.show_song(song)
        self.title.setText(song.title if song else "Ready when you are")
        self._artist.setText(song.artist if song else "Skip what you don’t want, and My mix learns what you do.")
        self._facts.setText(_facts(song) if song else "")
        entry = state.entry
        self.why.setText("" if not entry else "Queued by you" if entry.origin is Origin.QUEUE else entry.why)
        self.source.setVisible(song is not None)
        self._artist.setVisible(bool(self._artist.text()))
        for line in (self._album, self._facts, self.why):
            line.setVisible(bool(line.text()) and not self.is_cramped)
        self.play_mix.setVisible(song is None)
        self._song_buttons.setVisible(song is not None)
        self.up_next.show_lineup(state.lineup)
        self._clear_queue.setVisible(bool(self._queued_places()))
        skipped = state.lineup.after_skip
        played = state.lineup.after_play
        differs = skipped and played and skipped.song.id != played.song.id
        self._if_skipped.setText(f"or, if you skip: {skipped.song.title}" if differs and skipped else "")
        if station.exists:
            self._teaches.setText(f"what {station.name} has learned")
            self.steering.refresh()
            self.history.show_station(station)

    def _queued_places(self) -> list[int]:
        lineup = self.hub.state.lineup
        return [entry.cursor for entry in (*lineup.queued, *lineup.later) if entry.origin is Origin.QUEUE]

    def _on_lyrics(self, found: bool) -> None:
        self._has_lyrics = found
        shown = found and self._wants_lyrics
        self._sides.setCurrentWidget(self.lyrics if shown else self.history)
        self._side_title.setText("Lyrics" if shown else "History")
        self._teaches.setVisible(not shown)
        self._turn.setText("History" if shown else "Lyrics")
        self._turn.setVisible(found)

    def _turn_side(self) -> None:
        self._wants_lyrics = not self._wants_lyrics
        self.hub.save_setting("lyrics shown", self._wants_lyrics)
        self._on_lyrics(self._has_lyrics)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = 104 if self.is_cramped else 184
        if side != self._cover.width():
            self._cover.setFixedSize(side, side)
            self._layout.setSpacing(8 if self.is_cramped else 16)
            self._layout.setContentsMargins(MARGINS[0], 10 if self.is_cramped else MARGINS[1], MARGINS[0], 4)
            self.invalidate()

    def _fill_menu(self, menu: QMenu) -> None:
        if song := self.hub.state.song:
            self.hub.fill_song_menu(menu, [song.id])

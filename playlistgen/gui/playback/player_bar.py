"""The bar that is always there, with the sleep timer, and the strip above it while there is nothing to play through."""

import math
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from playlistgen.app.playback.controls import SleepAfter
from playlistgen.app.playback.play_queue import Repeat
from playlistgen.app.playback.state import PlayState
from playlistgen.domain import clock_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_rows import Cover
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, button, icon_button, menu_button, name_button
from playlistgen.gui.widgets.inputs import Slider
from playlistgen.gui.widgets.layout import LinkLabel, column, label, row

_MINUTES = (15, 30, 45, 60, 90)
_REFRESH_MS = 10_000

_TICKS_A_SECOND = 10
_REPEAT = {
    Repeat.OFF: ("repeat", "Repeat: off", Repeat.ALL),
    Repeat.ALL: ("repeat", "Repeat: the list", Repeat.ONE),
    Repeat.ONE: ("repeat-once", "Repeat: this song", Repeat.OFF),
}

_NO_OUTPUT = "No speakers or headphones can be reached. The song goes on from here as soon as they are back."


def _fill_sleep_menu(menu: QMenu, hub: Hub) -> None:
    set_timer = hub.jukebox.set_sleep_timer
    timer = hub.state.sleep
    menu.addAction("Fade out and stop").setEnabled(False)
    for minutes in _MINUTES:
        add_action(menu, f"In {minutes} minutes", partial(set_timer, 60.0 * minutes))
    for after in SleepAfter:
        add_action(menu, f"After this {after}", partial(set_timer, after), checked=timer.after is after)
    if timer:
        menu.addSeparator()
        add_action(menu, "Turn the timer off", partial(set_timer, None))


def sleep_button(hub: Hub) -> QToolButton:
    made = menu_button("Sleep timer", lambda menu: _fill_sleep_menu(menu, hub), "weather-night")
    ticker = QTimer(made, interval=_REFRESH_MS)

    def show() -> None:
        timer = hub.state.sleep
        seconds = timer.seconds_left
        when = f"after this {timer.after}" if seconds is None else f"in {math.ceil(seconds / 60)} min"
        made.setText(f" {when}" if timer else "")
        style = Qt.ToolButtonStyle
        made.setToolButtonStyle(style.ToolButtonTextBesideIcon if timer else style.ToolButtonIconOnly)
        theme.set_icon(made, "weather-night", "accent" if timer else "dim")
        name_button(made, f"Sleep timer: stops {when}" if timer else "Sleep timer")
        if seconds is None:
            ticker.stop()
        else:
            ticker.start()

    ticker.timeout.connect(show)
    hub.state_changed.connect(show)
    show()
    return made


class PlayerBar(QFrame):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("playerBar")
        self._hub = hub
        jukebox = hub.jukebox
        self._cover = Cover(hub.covers, 54)
        self.title = LinkLabel(lambda: hub.show_album(hub.state.song.id) if hub.state.song else None, "strong")
        self._artist = LinkLabel(self._follow_artist, "dim")
        self.like = icon_button("thumb-up-outline", "Like: more like this", jukebox.like)
        self.dislike = icon_button("thumb-down-outline", "Dislike: never again on this station", jukebox.dislike)
        self.shuffle = icon_button(
            "shuffle-variant", "Shuffle", lambda: jukebox.set_order(shuffle=not hub.state.shuffle), 18
        )
        self.previous = icon_button("skip-previous", "Previous", jukebox.previous, 26)
        self.play = icon_button("play", "Play", jukebox.toggle, 26, "on_accent")
        self.play.setObjectName("play")
        self.play.setFixedSize(42, 42)
        self.skip = icon_button("skip-next", "Skip", jukebox.skip, 26)
        self.repeat = icon_button(
            "repeat", "Repeat", lambda: jukebox.set_order(repeat=_REPEAT[hub.state.repeat][2]), 18
        )
        self.seek = Slider("Position", 0)
        self.seek.setTracking(False)
        self.seek.setSingleStep(5 * _TICKS_A_SECOND)
        self.seek.setPageStep(30 * _TICKS_A_SECOND)
        self.seek.valueChanged.connect(lambda ticks: jukebox.seek(ticks / _TICKS_A_SECOND))
        self.seek.sliderMoved.connect(self._show_position)
        self._elapsed = label(kind="small")
        self._length = label(kind="small")
        self._elapsed.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for time in (self._elapsed, self._length):
            time.setFixedWidth(52)
        self.mute = icon_button("volume-high", "Mute", lambda: jukebox.set_output(muted=not hub.state.output.muted))
        self.sleep = sleep_button(hub)
        self.volume = Slider("Volume", 100)
        self.volume.setFixedWidth(110)
        self.volume.setSingleStep(5)
        self.volume.valueChanged.connect(lambda volume: jukebox.set_output(volume=volume, muted=False))

        song = row(
            self._cover, 4, (column(None, self.title, self._artist, None, gap=2), 1), self.like, self.dislike, gap=6
        )
        transport = row(None, self.shuffle, self.previous, self.play, self.skip, self.repeat, None, gap=10)
        middle = column(transport, row(self._elapsed, (self.seek, 1), self._length), gap=0)
        self.setLayout(
            row((song, 3), (middle, 4), (row(None, self.sleep, self.mute, self.volume), 3), gap=16, margins=(18, 9))
        )
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._show_position)
        hub.state_changed.connect(self._show)
        self._show(hub.state)

    def _show(self, state: PlayState) -> None:
        song = state.song
        output = state.output
        self._cover.show_song(song)
        self.title.setText(song.title if song else "Nothing playing")
        self._artist.setText(song.artist or song.album if song else "")
        self._artist.setVisible(bool(self._artist.text()))
        theme.set_icon(self.play, "pause" if state.playing else "play", "on_accent")
        name_button(self.play, "Pause" if state.playing else "Play")
        theme.set_icon(self.like, *(("thumb-up", "accent") if state.liked else ("thumb-up-outline", "text")))
        name_button(self.like, "Liked: click to take it back" if state.liked else "Like: more like this")
        theme.set_icon(self.shuffle, "shuffle-variant", "accent" if state.shuffle else "dim")
        name_button(self.shuffle, f"Shuffle albums and playlists: {'on' if state.shuffle else 'off'}")
        icon, name, _ = _REPEAT[state.repeat]
        theme.set_icon(self.repeat, icon, "dim" if state.repeat is Repeat.OFF else "accent")
        name_button(self.repeat, name)
        theme.set_icon(self.mute, "volume-off" if output.muted or not output.volume else "volume-high")
        name_button(self.mute, "Unmute" if output.muted else "Mute")
        self.volume.show_value(output.volume)
        for control in (self.like, self.dislike, self.previous, self.skip, self.seek):
            control.setEnabled(song is not None)
        self.seek.blockSignals(True)
        self.seek.setMaximum(round(song.duration * _TICKS_A_SECOND) if song else 0)
        self.seek.blockSignals(False)
        self._length.setText(clock_time(song.duration) if song else "")
        self._show_position()
        if not state.playing:
            self._ticker.stop()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _follow_artist(self) -> None:
        if (song := self._hub.state.song) and song.artist:
            self._hub.show_artist(song.artist)
        elif song:
            self._hub.show_album(song.id)

    def _show_position(self) -> None:
        self.seek.show_value(round(self._hub.jukebox.position * _TICKS_A_SECOND))
        self._elapsed.setText(clock_time(self.seek.sliderPosition() / _TICKS_A_SECOND) if self._hub.state.song else "")


class OutputNotice(QFrame):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.stay_paused = button("Stay paused", lambda: hub.jukebox.pause(True))
        self.setLayout(row((label(_NO_OUTPUT, wrap=True), 1), self.stay_paused, gap=14, margins=(18, 6)))
        self.hide()
        hub.state_changed.connect(self._show)

    def _show(self, state: PlayState) -> None:
        if state.output_missing and self.isHidden():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, _NO_OUTPUT))
        self.setVisible(state.output_missing)

"""A small window that stays on top, in place of the main one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_rows import Cover
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import Action, icon_button, name_button
from playlistgen.gui.widgets.layout import Line, column, row


class MiniPlayer(QWidget):
    def __init__(self, hub: Hub, come_back: Action) -> None:
        super().__init__(None, Qt.WindowType.Window | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("playlistgen mini player")
        self._hub = hub
        self._come_back = come_back
        jukebox = hub.jukebox
        self._cover = Cover(hub.covers, 84)
        self.title, self._artist = Line(kind="strong"), Line(kind="dim")
        self.like = icon_button("thumb-up-outline", "Like", jukebox.like, 18)
        self.play = icon_button("play", "Play", jukebox.toggle, 24)
        buttons = row(
            icon_button("skip-previous", "Previous", jukebox.previous),
            self.play,
            icon_button("skip-next", "Skip", jukebox.skip),
            self.like,
            None,
            icon_button("arrow-expand", "Back to the full window", come_back, 16, "dim"),
            gap=2,
        )
        self.setLayout(
            row(self._cover, (column(self.title, self._artist, buttons, gap=2), 1), gap=12, margins=(10, 10))
        )
        self.resize(360, 104)
        self.addActions(hub.window.actions())
        hub.state_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        state = self._hub.state
        self._cover.show_song(state.song)
        self.title.setText(state.song.title if state.song else "Nothing playing")
        self._artist.setText(state.song.artist if state.song else "")
        theme.set_icon(self.play, "pause" if state.playing else "play")
        name_button(self.play, "Pause" if state.playing else "Play")
        theme.set_icon(self.like, *(("thumb-up", "accent") if state.liked else ("thumb-up-outline", "text")))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self._come_back()

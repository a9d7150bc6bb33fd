"""The playing song's words. Timed ones follow the song, and a click on a line goes there."""

from bisect import bisect_left, bisect_right
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget

from playlistgen.app.library.song_files import lyrics_of
from playlistgen.domain import Lyrics, Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme


class LyricsPane(QListWidget):
    found = Signal(bool)

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setObjectName("lyrics")
        self.setAccessibleName("Lyrics")
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hub = hub
        self._song_id: int | None = None
        self._times: tuple[float, ...] = ()
        self.sung = -1  # the line
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._follow)
        self.clicked.connect(lambda index: hub.jukebox.seek(self._times[index.row()]) if self._times else None)
        hub.state_changed.connect(self._follow)

    def show_song(self, song: Song | None) -> None:
        if (song.id if song else None) != self._song_id:
            self._song_id = song.id if song else None
            self._show(None)
            if song:
                self._hub.background.run("files", partial(lyrics_of, self._hub.library, song), self._show, key=self)
            else:
                self.found.emit(False)

    def _show(self, lyrics: Lyrics | None) -> None:
        self.clear()
        self.sung = -1
        self._times = lyrics.times if lyrics else ()
        if lyrics:
            self.addItems(lyrics.lines)
            self.found.emit(bool(lyrics.lines))
        self._follow()

    def _follow(self) -> None:
        moving = bool(self._times) and self.isVisible() and self._hub.state.playing
        if moving != self._ticker.isActive():
            (self._ticker.start if moving else self._ticker.stop)()
        line = bisect_right(self._times, self._hub.jukebox.position) - 1
        if line != self.sung:
            for earlier in self._lines_with(self.sung):
                self.item(earlier).setData(Qt.ItemDataRole.ForegroundRole, None)
            for sung in self._lines_with(line):
                self.item(sung).setForeground(theme.colour("accent"))
            if line >= 0 and not self.underMouse():  # the listener may be reading on
                self.scrollToItem(self.item(line), QListWidget.ScrollHint.PositionAtCenter)
            self.sung = line

    def _lines_with(self, line: int) -> range:
        """It, and those above it of the same time: a translation is lit with its original."""
        return range(bisect_left(self._times, self._times[line]), line + 1) if line >= 0 else range(0)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

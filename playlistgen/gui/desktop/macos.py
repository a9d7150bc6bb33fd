"""macOS: Now Playing with the media keys, files from the Finder, and the Dock."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QGuiApplication

from playlistgen.domain import Song
from playlistgen.gui.desktop.arrivals import Arrivals
from playlistgen.gui.desktop.system import MediaControls, Request, System
from playlistgen.gui.hub.hub import Hub


class NowPlayingItem(MediaControls):
    def __init__(self, hub: Hub) -> None:
        import MediaPlayer

        self._media = MediaPlayer
        self._hub = hub
        self._centre = MediaPlayer.MPNowPlayingInfoCenter.defaultCenter()
        self._art: tuple[int, object] | None = None  # a song's id and its cover
        self._targets: list[tuple[Any, object]] = []
        jukebox = hub.jukebox
        commands = MediaPlayer.MPRemoteCommandCenter.sharedCommandCenter()
        self._obey(commands.playCommand(), lambda _: jukebox.pause(False))
        self._obey(commands.pauseCommand(), lambda _: jukebox.pause(True))
        self._obey(commands.togglePlayPauseCommand(), lambda _: jukebox.toggle())
        self._obey(commands.stopCommand(), lambda _: jukebox.stop())
        self._obey(commands.nextTrackCommand(), lambda _: jukebox.skip(keep_paused=True))
        self._obey(commands.previousTrackCommand(), lambda _: jukebox.previous(keep_paused=True))
        self._obey(commands.changePlaybackPositionCommand(), lambda event: jukebox.seek(event.positionTime()))

    def _obey(self, command: Any, action: Callable[[Any], object]) -> None:
        def handle(event: object) -> int:
            self._hub.background.on_window_thread(lambda: action(event))
            return int(self._media.MPRemoteCommandHandlerStatusSuccess)

        self._targets.append((command, command.addTargetWithHandler_(handle)))

    def announce(self) -> None:
        media = self._media
        state = self._hub.state
        self._centre.setNowPlayingInfo_(self._facts(state.song) if state.song else None)
        # The media keys go to whichever app last said that it plays.
        if state.playing:
            self._centre.setPlaybackState_(media.MPNowPlayingPlaybackStatePlaying)
        elif state.stopped:
            self._centre.setPlaybackState_(media.MPNowPlayingPlaybackStateStopped)
        else:
            self._centre.setPlaybackState_(media.MPNowPlayingPlaybackStatePaused)

    def _facts(self, song: Song) -> dict[str, object]:
        media = self._media
        facts: dict[str, object] = {
            media.MPMediaItemPropertyTitle: song.title,
            media.MPMediaItemPropertyArtist: song.artist,
            media.MPMediaItemPropertyAlbumTitle: song.album,
            media.MPMediaItemPropertyPlaybackDuration: song.duration,
            media.MPNowPlayingInfoPropertyElapsedPlaybackTime: self._hub.jukebox.position,
            media.MPNowPlayingInfoPropertyPlaybackRate: float(self._hub.state.playing),
        }
        if self._art and self._art[0] == song.id:
            facts[media.MPMediaItemPropertyArtwork] = self._art[1]
        return facts

    def show_art(self, song: Song, picture: Path) -> None:
        from AppKit import NSImage

        if image := NSImage.alloc().initWithContentsOfFile_(str(picture)):
            blank = self._media.MPMediaItemArtwork.alloc()
            self._art = song.id, blank.initWithBoundsSize_requestHandler_(image.size(), lambda size: image)
            self.announce()

    def close(self) -> None:
        for command, target in self._targets:
            command.removeTarget_(target)
        self._centre.setNowPlayingInfo_(None)
        self._centre.setPlaybackState_(self._media.MPNowPlayingPlaybackStateStopped)


class _AppEvents(QObject):
    def __init__(self, arrivals: Arrivals, bring_back: Request) -> None:
        super().__init__(arrivals)
        self._arrivals = arrivals
        self._bring_back = bring_back
        self._own_words = set(sys.orig_argv)  # Cocoa hands these over too, as if they were opened

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            if event.file() in self._own_words:
                self._own_words.remove(event.file())
            else:
                self._arrivals.add([Path(event.file())], time.time())
        return False

    def on_state(self, state: Qt.ApplicationState) -> None:
        """Qt reports a click on the Dock in this way, also when the app was active already."""
        if state == Qt.ApplicationState.ApplicationActive:
            self._bring_back()


class MacOS(System):
    def watch(self, arrivals: Arrivals, bring_back: Request) -> None:
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        events = _AppEvents(arrivals, bring_back)
        app.installEventFilter(events)
        app.applicationStateChanged.connect(events.on_state)

    def media_controls(self, hub: Hub, come_forward: Request, leave: Request) -> MediaControls:
        return NowPlayingItem(hub)

    def check(self) -> str:
        import MediaPlayer

        MediaPlayer.MPNowPlayingInfoCenter.defaultCenter()
        return "Now Playing answers"


SYSTEM = MacOS()

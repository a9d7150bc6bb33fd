"""Windows: the system's transport controls, which show the song and bring the media keys."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from playlistgen.domain import Song
from playlistgen.gui.desktop.system import MediaControls, Request, System
from playlistgen.gui.hub.hub import Hub

_ANY_PROCESS = -1  # ASFW_ANY


def _controls_of(window: QWidget, on_button: Callable[[object, Any], None]) -> tuple[Any, object]:
    """With the token of the handler."""
    from winrt.windows.media.interop import get_for_window

    controls = get_for_window(int(window.winId()))
    controls.is_play_enabled = controls.is_pause_enabled = controls.is_stop_enabled = True
    controls.is_enabled = True
    return controls, controls.add_button_pressed(on_button)


class TransportControls(MediaControls):
    def __init__(self, hub: Hub) -> None:
        from winrt.windows import media

        self._media = media
        self._hub = hub
        self._song_id: int | None = None
        jukebox = hub.jukebox
        buttons = media.SystemMediaTransportControlsButton
        self._actions: dict[int, Request] = {
            buttons.PLAY: lambda: jukebox.pause(False),
            buttons.PAUSE: lambda: jukebox.pause(True),
            buttons.STOP: jukebox.stop,
            buttons.NEXT: lambda: jukebox.skip(keep_paused=True),
            buttons.PREVIOUS: lambda: jukebox.previous(keep_paused=True),
        }
        self._controls, self._listening = _controls_of(hub.window, self._on_button)

    def _on_button(self, controls: object, event: Any) -> None:
        """On a thread of Windows."""
        if action := self._actions.get(event.button):
            self._hub.background.on_window_thread(action)

    def announce(self) -> None:
        state = self._hub.state
        status = self._media.MediaPlaybackStatus
        controls = self._controls
        controls.playback_status = (
            status.PLAYING if state.playing else status.STOPPED if state.stopped else status.PAUSED
        )
        controls.is_next_enabled = controls.is_previous_enabled = state.song is not None
        song_id = state.song.id if state.song else None
        if song_id != self._song_id:
            self._song_id = song_id
            self._describe(state.song)

    def _describe(self, song: Song | None) -> None:
        display = self._controls.display_updater
        display.clear_all()
        if song:
            display.type = self._media.MediaPlaybackType.MUSIC  # or it has no music properties
            music = display.music_properties
            music.title = song.title
            music.artist = song.artist
            music.album_title = song.album
        display.update()

    def show_art(self, song: Song, picture: Path) -> None:
        from winrt.windows.storage import StorageFile
        from winrt.windows.storage.streams import RandomAccessStreamReference

        def show(file: object) -> None:
            if song.id == self._song_id:
                display = self._controls.display_updater
                display.thumbnail = RandomAccessStreamReference.create_from_file(file)
                display.update()

        # Waiting for the file is not allowed on the window's thread. A picture that is gone is no trouble.
        self._hub.background.run(
            "covers", lambda: StorageFile.get_file_from_path_async(str(picture)).get(), show, on_error=lambda _: None
        )

    def close(self) -> None:
        self._controls.remove_button_pressed(self._listening)
        self._controls.is_enabled = False


class Windows(System):
    def let_other_launch_forward(self) -> None:
        """Only the process that the listener started last may put a window in front, unless it passes that on."""
        if sys.platform == "win32":
            ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)

    def media_controls(self, hub: Hub, come_forward: Request, leave: Request) -> MediaControls:
        return TransportControls(hub)

    def check(self) -> str:
        from winrt.windows.storage import StorageFile  # noqa: F401

        QApplication.instance() or QApplication(["playlistgen"])
        window = QWidget()
        controls, _ = _controls_of(window, lambda *_: None)
        controls.is_enabled = False
        return "the system's media controls answer"


SYSTEM = Windows()

"""The player outside its window: the tray, media keys, notifications and the session bus."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from playlistgen.app.library import cover_pixels
from playlistgen.domain import Song
from playlistgen.gui.desktop import windows_keys
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import Action, add_action

if TYPE_CHECKING:
    from playlistgen.gui.desktop.bus import SessionBus

_ART_SIDE = 256
_BUS_DELAY_MS = 150  # loading its library would hold up the first picture


class DesktopIntegration(QObject):
    def __init__(self, window: QWidget, hub: Hub, come_forward: Action, leave: Action) -> None:
        super().__init__(window)
        self._window = window
        self._hub = hub
        self._come_forward = come_forward
        self._leave = leave
        self._shown: tuple[int, bool] | None = None  # the song, and whether it had begun
        self._pictures = TemporaryDirectory(prefix="playlistgen-")
        self._bus: SessionBus | None = None
        self.tray = QSystemTrayIcon(theme.app_icon(), self)
        self.menu = QMenu(window)
        self._fill_menu()
        self.tray.setContextMenu(self.menu)
        self.tray.activated.connect(self._on_click)
        self.tray.show()
        self._listen_to_keys()
        self._joining = QTimer(self, singleShot=True)
        self._joining.timeout.connect(self._join_bus)
        if sys.platform == "linux":
            self._joining.start(_BUS_DELAY_MS)
        self._hub.state_changed.connect(self._on_state)
        self._hub.closing.connect(self._close)

    def _join_bus(self) -> None:
        from playlistgen.gui.desktop import bus

        self._bus = bus.SessionBus(self._hub, self._come_forward, self._leave)
        self._shown = None
        self._on_state()

    def _fill_menu(self) -> None:
        jukebox = self._hub.jukebox
        menu = self.menu
        self._play = add_action(menu, "Play", jukebox.toggle)
        for text, action in (("Skip", jukebox.skip), ("Previous", jukebox.previous), ("Like", jukebox.like)):
            add_action(menu, text, action)
        menu.addSeparator()
        add_action(menu, "Show the window", self._come_forward)
        add_action(menu, "Quit", self._leave)

    def _on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._come_forward()
        elif reason == QSystemTrayIcon.ActivationReason.MiddleClick:
            self._hub.jukebox.toggle()

    def _listen_to_keys(self) -> None:
        """A key that the desktop has taken, for MPRIS or as a hot key, never reaches the window as well."""
        jukebox = self._hub.jukebox
        keys = (
            (Qt.Key.Key_MediaPlay, windows_keys.PLAY_PAUSE, jukebox.toggle),
            (Qt.Key.Key_MediaTogglePlayPause, windows_keys.PLAY_PAUSE, jukebox.toggle),
            (Qt.Key.Key_MediaNext, windows_keys.NEXT, jukebox.skip),
            (Qt.Key.Key_MediaPrevious, windows_keys.PREVIOUS, jukebox.previous),
            (Qt.Key.Key_MediaStop, windows_keys.STOP, jukebox.stop),
        )
        for key, _, action in keys:
            QShortcut(QKeySequence(key), self._window).activated.connect(lambda action=action: action())
        if sys.platform == "win32":
            windows_keys.listen({code: action for _, code, action in keys})

    def _on_state(self) -> None:
        state = self._hub.state
        before = self._shown
        self._play.setText("Pause" if state.playing else "Play")
        # Some trays read markup in a tooltip, and others show it escaped.
        self.tray.setToolTip(state.song.caption.replace("<", "\u2039") if state.song else "playlistgen")
        if self._bus:
            self._bus.announce()
        if (song := state.song) and before != (song.id, True) and before != (song.id, state.playing):
            self._shown = song.id, state.playing
            self._hub.background.run(
                "covers", lambda: self._save_art(song), lambda art: self._present(song, art), key=self
            )

    def _save_art(self, song: Song) -> Path | None:
        if not (pixels := cover_pixels(song, _ART_SIDE)):
            return None
        for old in Path(self._pictures.name).iterdir():
            old.unlink()
        path = Path(self._pictures.name, f"{song.id}.png")
        QImage(pixels, _ART_SIDE, _ART_SIDE, QImage.Format.Format_RGBA8888).save(str(path))
        return path

    def _present(self, song: Song, art: Path | None) -> None:
        if self._bus and art:
            self._bus.show_art(song, art)
        if self._hub.state.playing and self._hub.setting("notify", False) and not self._window.isActiveWindow():
            text = " – ".join(filter(None, [song.artist, song.album]))
            if self._bus:
                self._bus.notify(song.title, text, art)
            else:
                self.tray.showMessage(song.title, text or " ", theme.app_icon())

    def _close(self) -> None:
        self._joining.stop()
        self.tray.hide()
        if self._bus:
            self._bus.close()
        self._pictures.cleanup()

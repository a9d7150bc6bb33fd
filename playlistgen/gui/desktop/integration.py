"""The player outside its window: the tray, media keys, and notifications."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from playlistgen.app.library.song_files import cover_pixels
from playlistgen.domain import Song
from playlistgen.gui.desktop.system import MediaControls, this_system
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import Action, add_action

_ART_SIDE = 256
_JOINING_MS = 150  # loading the system's libraries would hold up the first picture


class DesktopIntegration(QObject):
    def __init__(self, window: QWidget, hub: Hub, come_forward: Action, leave: Action) -> None:
        super().__init__(window)
        self._window = window
        self._hub = hub
        self._come_forward = come_forward
        self._leave = leave
        self._shown: tuple[int, bool] | None = None  # the song, and whether it had begun
        self._pictures = TemporaryDirectory(prefix="playlistgen-", ignore_cleanup_errors=True)
        self._controls = MediaControls()
        self.tray = QSystemTrayIcon(theme.app_icon(), self)
        self.menu = QMenu(window)
        self._fill_menu()
        self.tray.setContextMenu(self.menu)
        self.tray.activated.connect(self._on_click)
        self.tray.show()
        self._listen_to_keys()
        self._joining = QTimer(self, singleShot=True)
        self._joining.timeout.connect(lambda: self._safely(self._join))
        self._joining.start(_JOINING_MS)
        self._hub.state_changed.connect(self._on_state)
        self._hub.closing.connect(self._close)

    def _join(self) -> None:
        self._controls = this_system().media_controls(self._hub, self._come_forward, self._leave)
        self._shown = None
        self._on_state()

    def _safely(self, work: Callable[[], object]) -> None:
        """A failure of the system's media controls costs them alone. `doctor` reports it."""
        try:
            work()
        except Exception as error:
            logging.getLogger(__name__).warning("The system's media controls failed: %r", error)
            self._controls = MediaControls()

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
        """A key that the desktop has taken for its media controls never reaches the window as well."""
        jukebox = self._hub.jukebox
        keys = (
            (Qt.Key.Key_MediaPlay, jukebox.toggle),
            (Qt.Key.Key_MediaTogglePlayPause, jukebox.toggle),
            (Qt.Key.Key_MediaNext, jukebox.skip),
            (Qt.Key.Key_MediaPrevious, jukebox.previous),
            (Qt.Key.Key_MediaStop, jukebox.stop),
        )
        for key, action in keys:
            QShortcut(QKeySequence(key), self._window).activated.connect(lambda action=action: action())

    def _on_state(self) -> None:
        state = self._hub.state
        before = self._shown
        self._play.setText("Pause" if state.playing else "Play")
        # Some trays read markup in a tooltip, and others show it escaped.
        self.tray.setToolTip(state.song.caption.replace("<", "\u2039") if state.song else "playlistgen")
        self._safely(self._controls.announce)
        if (song := state.song) and before != (song.id, True) and before != (song.id, state.playing):
            self._shown = song.id, state.playing
            self._hub.background.run(
                "covers", lambda: self._save_art(song), lambda art: self._present(song, art), key=self
            )

    def _save_art(self, song: Song) -> Path | None:
        if not (pixels := cover_pixels(song, _ART_SIDE)):
            return None
        folder = Path(self._pictures.name)
        folder.mkdir(0o700, exist_ok=True)  # the system may have tidied it away
        for old in folder.iterdir():
            with suppress(OSError):  # Windows may be showing it
                old.unlink()
        path = folder / f"{song.id}.png"
        QImage(pixels, _ART_SIDE, _ART_SIDE, QImage.Format.Format_RGBA8888).save(str(path))
        return path

    def _present(self, song: Song, art: Path | None) -> None:
        if art:
            self._safely(lambda: self._controls.show_art(song, art))
        if self._hub.state.playing and self._hub.setting("notify", False) and not self._window.isActiveWindow():
            text = " – ".join(filter(None, [song.artist, song.album]))
            if not self._controls.notify(song.title, text, art):
                self.tray.showMessage(song.title, text or " ", theme.app_icon())

    def _close(self) -> None:
        self._joining.stop()
        self.tray.hide()
        self._safely(self._controls.close)
        self._pictures.cleanup()

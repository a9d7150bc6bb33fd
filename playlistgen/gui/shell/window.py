"""The one window: a sidebar, one main view, the player bar, and the menu, which is also the list of shortcuts."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QMenu, QStackedWidget, QSystemTrayIcon, QToolButton, QWidget

from playlistgen.app.undo import last_change_id
from playlistgen.domain import Topic
from playlistgen.gui.desktop.integration import DesktopIntegration
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.late import late
from playlistgen.gui.hub.view import View
from playlistgen.gui.playback.player_bar import OutputNotice, PlayerBar
from playlistgen.gui.scanning.status import ModelNotice, ScanStatus
from playlistgen.gui.shell.sidebar import Sidebar
from playlistgen.gui.songs.dragging import dragged_paths
from playlistgen.gui.stations.actions import forget_an_evening, rest_playing_song
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import Action, icon_button
from playlistgen.gui.widgets.dialogs import Toast
from playlistgen.gui.widgets.inputs import SearchBox
from playlistgen.gui.widgets.layout import column, label, panel, row

_VIEWS: dict[str, Callable[[Hub], View]] = {
    "welcome": late("scanning.welcome:Welcome"),
    "home": late("home.view:HomeView"),
    "mix": late("home.mixes:MixView"),
    "device": late("devices.view:DeviceView"),
    "history": late("home.history:HistoryView"),
    "now playing": late("playback.now_playing:NowPlaying"),
    "library": late("library.library_view:LibraryView"),
    "album": late("library.pages:AlbumView"),
    "artist": late("library.pages:ArtistView"),
    "liked": late("library.pages:LikedView"),
    "map": late("map.view:MapView"),
    "shelves": late("shelves.view:ShelvesView"),
    "station": late("stations.view:StationView"),
    "tune": late("stations.tune_view:TuneView"),
    "playlist": late("playlists.view:PlaylistView"),
    "similar": late("library.pages:SimilarView"),
    "problems": late("scanning.problems_view:ProblemsView"),
}
_WITHIN = {"tune": "station", "album": "library", "artist": "library", "mix": "home"}
_STEPS_BACK = 50


class Command(NamedTuple):
    text: str
    keys: str
    run: Action


def playback_commands(hub: Hub) -> list[Command]:
    jukebox = hub.jukebox

    def turn_volume(step: int) -> None:
        jukebox.set_output(volume=max(0, min(100, hub.state.output.volume + step)), muted=False)

    return [
        Command("Play or pause", "Space", jukebox.toggle),
        Command("Skip", "Ctrl+Right", jukebox.skip),
        Command("Previous", "Ctrl+Left", jukebox.previous),
        Command("Stop", "Ctrl+.", jukebox.stop),
        Command("Like", "Ctrl+L", jukebox.like),
        Command("Dislike", "Ctrl+D", jukebox.dislike),
        Command("Not now", "Ctrl+N", lambda: rest_playing_song(hub)),
        Command("More like this", "Ctrl+R", hub.more_like_this),
        Command("Forward 10 seconds", "Shift+Right", lambda: jukebox.seek(jukebox.position + 10)),
        Command("Back 10 seconds", "Shift+Left", lambda: jukebox.seek(jukebox.position - 10)),
        Command("Louder", "Ctrl+Up", lambda: turn_volume(5)),
        Command("Quieter", "Ctrl+Down", lambda: turn_volume(-5)),
        Command("Shuffle", "Ctrl+S", lambda: jukebox.set_order(shuffle=not hub.state.shuffle)),
        Command("Mute", "Ctrl+M", lambda: jukebox.set_output(muted=not hub.state.output.muted)),
    ]


def install(window: QWidget, menu: QMenu, commands: Sequence[Command]) -> None:
    """Into the menu, and onto the window so that the keys work while the menu is closed."""
    for command in commands:
        action = QAction(command.text, window)
        action.setShortcuts(QKeySequence.listFromString(command.keys))
        action.setAutoRepeat("seconds" in command.text or command.keys in ("Ctrl+Up", "Ctrl+Down"))
        action.triggered.connect(lambda _=False, run=command.run: run())
        menu.addAction(action)
        window.addAction(action)


class Window(QMainWindow):
    left = Signal()

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setWindowTitle("playlistgen")
        self.setAcceptDrops(True)
        self.hub = hub
        hub.window = self
        self._apply_theme()
        self.mini_player: QWidget | None = None
        self._views: dict[str, View] = {}
        self._stack = QStackedWidget()
        self.toast = Toast(self._stack)
        self.sidebar = Sidebar(hub)
        self.scan_status = ScanStatus(hub)
        self.model_notice = ModelNotice(hub)
        self.output_notice = OutputNotice(hub)
        self.player_bar = PlayerBar(hub)
        logo = label()
        logo.setPixmap(theme.app_icon().pixmap(26, 26))
        brand = row(7, logo, label("playlistgen", "heading"), None, self._menu_button())
        side = panel(
            column(brand, (self.sidebar, 1), self.model_notice, self.scan_status, gap=12, margins=(10, 14)), "sidebar"
        )
        side.setFixedWidth(224)
        above = row(side, (self._stack, 1), gap=0)
        self.setCentralWidget(panel(column((above, 1), self.output_notice, self.player_bar, gap=0)))
        self.setMinimumSize(960, 500)
        self.resize(QSize(1240, 780).boundedTo(self.screen().availableSize() - QSize(16, 48)))  # room for its frame
        self.restoreGeometry(QByteArray.fromHex(hub.setting("window", "").encode()))

        self._trail: deque[tuple[str, object]] = deque(maxlen=_STEPS_BACK)
        hub.went.connect(self._go)
        hub.went_back.connect(self._go_back)
        hub.song_menu_opening.connect(
            lambda menu, song_ids: late("shell.song_menu:fill_song_menu")(menu, hub, song_ids)
        )
        self._told_after = 0
        hub.noticed.connect(self._tell)
        hub.state_changed.connect(self._show_title)
        hub.changed.connect(self._on_changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._go("home", None)
        self.sidebar.setFocus()
        self.desktop = DesktopIntegration(self, hub, self.come_forward, self.leave)
        self._leaving = False

    @property
    def view(self) -> View:
        current = self._stack.currentWidget()
        assert isinstance(current, View)
        return current

    def _toggle_mini_player(self) -> None:
        if self.mini_player and self.mini_player.isVisible():
            self.come_forward()
            return
        self.mini_player = mini = self.mini_player or late("playback.mini_player:MiniPlayer")(
            self.hub, self.come_forward
        )
        self.destroyed.connect(mini.deleteLater)
        mini.show()
        self.hide()

    def come_forward(self) -> None:
        if self.mini_player:
            self.mini_player.hide()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def bring_back(self) -> None:
        if not self.isVisible() and not (self.mini_player and self.mini_player.isVisible()):
            self.come_forward()

    def receive(self, paths: list[Path]) -> None:
        """From the desktop, or a second launch."""
        self.come_forward()
        late("scanning.opening:open_paths")(self.hub, paths)

    def leave(self) -> None:
        """Quits, even if closing the window would not."""
        self._leaving = True
        self.close()

    def _menu_button(self) -> QToolButton:
        hub = self.hub
        menu = QMenu(self)
        install(self, menu, [
            Command("Add a music folder…", "Ctrl+O", late("scanning.opening:choose_folder", self, hub)),
            Command("Rescan", "F5", hub.scanner.scan),
            Command("Move in from iTunes, Spotify or elsewhere…", "", late("playlists.importing:choose_library", hub)),
            Command("Import a playlist…", "Ctrl+I", late("playlists.importing:choose_playlist", hub)),
            Command("Forget the latest evening", "", lambda: forget_an_evening(hub)),
            Command("Undo", "Ctrl+Z", self._undo),
            Command("Redo", "Ctrl+Shift+Z; Ctrl+Y", hub.redo),
        ])  # fmt: skip
        install(self, menu.addMenu("Playback"), playback_commands(hub))
        places = ("now playing", "library", "map", "shelves", "history")
        install(self, menu.addMenu("Go to"), [
            Command("Home", "Ctrl+0", partial(hub.go, "home")),
            *(Command(name.capitalize(), f"Ctrl+{n}", partial(hub.go, name)) for n, name in enumerate(places, 1)),
            Command("Back", "Alt+Left", hub.go_back),
            Command("Search", "Ctrl+F", self._search),
        ])  # fmt: skip
        menu.addSeparator()
        install(self, menu, [
            Command("Mini player", "Ctrl+Shift+M", self._toggle_mini_player),
            Command("Help", "F1", lambda: late("shell.manual:Manual")(self).show()),
            Command("Settings…", "Ctrl+,", lambda: late("settings.dialog:SettingsDialog")(self, hub).open()),
            Command("Quit", "Ctrl+Q", self.leave),
        ])  # fmt: skip
        made = icon_button("menu", "Menu", None, role="dim")
        made.setMenu(menu)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def _go(self, name: str, subject: object) -> None:
        # What a view is asked to do, such as carrying songs, is not done again on the way back.
        place = (name, None if name in ("map", "shelves", "library") else subject)
        if not self._trail or self._trail[-1] != place:
            self._trail.append(place)
        self.sidebar.mark(_WITHIN.get(name, name), subject)
        self.sidebar.is_within = name in _WITHIN
        if name in ("home", "now playing") and self.hub.library.is_empty():
            name = "welcome"
        if name not in self._views:  # built on first use, to keep the launch quick
            self._views[name] = _VIEWS[name](self.hub)
            self._stack.addWidget(self._views[name])
        self._views[name].present(subject)
        self._stack.setCurrentWidget(self._views[name])
        if self.view.focusProxy() and not (self.sidebar.hasFocus() and self.sidebar.choosing):
            self.view.setFocus()
        self.toast.raise_()

    def _go_back(self) -> None:
        while len(self._trail) > 1:
            self._trail.pop()
            name, subject = self._trail[-1]
            if name not in ("station", "tune", "playlist", "device") or self.sidebar.lists(
                _WITHIN.get(name, name), subject
            ):
                self._go(name, subject)
                return

    def _tell(self, text: str, take_back: Action | None) -> None:
        self._told_after = last_change_id(self.hub.library)
        self.toast.tell(text, take_back)

    def _undo(self) -> None:
        """What the toast offers, unless something has been changed since."""
        if self.toast.offers_undo and self._told_after == last_change_id(self.hub.library):
            self.toast.undo()
        else:
            self.hub.undo()

    def _search(self) -> None:
        if not self.view.has_search:
            self.hub.go("library")
        if box := self.view.findChild(SearchBox):
            box.setFocus(Qt.FocusReason.ShortcutFocusReason)
            box.selectAll()

    def _apply_theme(self) -> None:
        theme.apply(self.hub.setting("theme", "system"))

    def _on_changed(self, topics: set[Topic]) -> None:
        if Topic.SETTINGS in topics:
            self._apply_theme()

    def _show_title(self) -> None:
        song = self.hub.state.song
        # Qt reads "[*]" in a title as a placeholder; doubled, it is literal.
        self.setWindowTitle(f"{song.caption.replace('[*]', '[*][*]')} – playlistgen" if song else "playlistgen")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Space plays and pauses, so Enter presses the button that Tab has reached.
        focused = self.focusWidget()
        if event.key() == Qt.Key.Key_Escape:
            self.hub.go_back()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not isinstance(focused, QAbstractButton):
            super().keyPressEvent(event)
        elif isinstance(focused, QToolButton) and focused.menu():
            focused.showMenu()
        else:
            focused.click()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dragged_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        # Never the proposed action: a "move" would tell the file manager to delete the files.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        late("scanning.opening:open_paths")(self.hub, dragged_paths(event.mimeData()), playlists_to="save")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hub.save_setting("window", bytes(self.saveGeometry().toHex().data()).decode())
        if self._leaving or not (self.hub.setting("stay in tray", False) and QSystemTrayIcon.isSystemTrayAvailable()):
            self.left.emit()

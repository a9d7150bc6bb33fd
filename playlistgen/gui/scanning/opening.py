"""Welcoming a new listener, and opening what they hand over: folders are added, and songs are played."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from playlistgen.app.playlists.other_libraries import LIBRARY_SUFFIXES
from playlistgen.app.scanning.scan import ScanReport
from playlistgen.app.stations.station import Station
from playlistgen.domain import Song, Status, Topic, long_path, shown_path
from playlistgen.files.listening_logs import holds_an_export, is_log
from playlistgen.files.playlists import is_playlist
from playlistgen.files.walk import is_music
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import View
from playlistgen.gui.playlists.importing import Purpose, choose_library, import_history, import_library, import_playlist
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import column, label, row


def music_folder() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MusicLocation)


def choose_folder(parent: QWidget, hub: Hub) -> None:
    if chosen := QFileDialog.getExistingDirectory(parent, "Choose your music folder", music_folder()):
        open_paths(hub, [Path(chosen)])


def open_paths(hub: Hub, given: Sequence[Path], playlists_to: Purpose = "play") -> None:
    library = hub.library
    libraries = [path for path in given if path.suffix.lower() in LIBRARY_SUFFIXES and not path.is_dir()]
    # A ripper's log comes along with the songs of an album, and is no history.
    has_songs = any(is_music(path.name) for path in given)
    logs = [path for path in given if (holds_an_export(path) if path.is_dir() else is_log(path) and not has_songs)]
    paths = [path for path in given if not is_playlist(path) and path not in (*libraries, *logs)]
    for path in libraries:
        import_library(hub, path)
    for path in logs:
        import_history(hub, path)
    for path in filter(is_playlist, given):
        import_playlist(hub, path, playlists_to)

    def sort_out() -> tuple[list[Song], bool]:
        """The songs, and whether a scan has nothing to add."""
        files = [path for path in paths if not long_path(path).is_dir()]
        if files:
            library.new_scan(files).run(analyse=False)
        by_file = [library.songs_at(path) for path in files]
        songs = [song for own in by_file for song in own]
        return songs, files == paths and all(by_file) and all(song.status is Status.READY for song in songs)

    def play(found: tuple[list[Song], bool]) -> None:
        songs, known = found
        if songs:
            hub.jukebox.play_list("Opened files", [song.id for song in songs], 0)
            hub.go("now playing")
        if not known:
            hub.scanner.scan(paths)

    if paths:
        hub.background.run("files", sort_out, play)


class Welcome(View):
    """Starts My mix as soon as there is something to play."""

    topics: ClassVar = {Topic.SONGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        logo = label()
        logo.setPixmap(theme.app_icon().pixmap(104, 104))
        self.note = label("Your files are only read, never changed, and nothing leaves this computer.", "dim")
        lines = [
            logo,
            label("Where is your music?", "title"),
            label("Choose a folder, or drop one on this window. It starts playing at once.", "large"),
            label("Skip what you don’t want to hear, and the next songs move away from it.", "large"),
        ]
        for line in (*lines, self.note):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose = button("Choose a folder…", lambda: choose_folder(self, hub), "folder-music-outline", "primary")
        usual = Path(music_folder())
        shortcut = (
            [button(f"Use {shown_path(usual)}", lambda: open_paths(hub, [usual]))] if os.path.isdir(usual) else []
        )
        move_in = row(None, button("Move in from another player…", lambda: choose_library(hub), kind="tab"), None)
        self.setLayout(
            column(None, *lines, 10, row(None, self.choose, *shortcut, None), move_in, self.note, None, gap=8)
        )
        hub.scanner.reported.connect(self._on_report)
        hub.scanner.progressed.connect(self.invalidate)

    def refresh(self) -> None:
        counts = self.hub.library.counts()
        if counts[Status.PENDING] or counts[Status.READY]:
            if not self.hub.state.song:
                self.hub.jukebox.play_station(Station.my_mix(self.hub.library))
            self.hub.go("now playing")

    def _on_report(self, report: ScanReport) -> None:
        if not report.found:
            self.note.setText("There are no music files in that folder. Try another one.")
        elif self.isVisible() and report.problems:
            self.hub.go("problems")

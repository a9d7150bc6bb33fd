"""Opening what the listener hands over: folders are added, and songs are played."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from playlistgen.app.playlists.other_libraries import LIBRARY_SUFFIXES
from playlistgen.domain import Song, Status, long_path
from playlistgen.files.listening_logs import holds_an_export, is_log
from playlistgen.files.playlists import is_playlist
from playlistgen.files.walk import is_music
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.playlists.importing import Purpose, import_history, import_library, import_playlist


def music_folder() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MusicLocation)


def choose_folder(parent: QWidget, hub: Hub) -> None:
    if chosen := QFileDialog.getExistingDirectory(parent, "Choose your music folder", music_folder()):
        open_paths(hub, [Path(chosen)])


def open_paths(hub: Hub, given: Sequence[Path], playlists_to: Purpose = "play") -> None:
    def find_pasts() -> list[Path]:
        """Libraries and histories. In the background, since a sleeping share makes this wait."""
        libraries = [path for path in given if path.suffix.lower() in LIBRARY_SUFFIXES and not path.is_dir()]
        # A ripper's log comes along with the songs of an album, and is no history.
        has_songs = any(is_music(path.name) for path in given)
        logs = [path for path in given if (holds_an_export(path) if path.is_dir() else is_log(path) and not has_songs)]
        return [*libraries, *logs]

    def open_all(pasts: list[Path]) -> None:
        for path in pasts:
            (import_library if path.suffix.lower() in LIBRARY_SUFFIXES else import_history)(hub, path)
        for path in filter(is_playlist, given):
            import_playlist(hub, path, playlists_to)
        if music := [path for path in given if not is_playlist(path) and path not in pasts]:
            _open_music(hub, music)

    hub.background.run("files", find_pasts, open_all)


def _open_music(hub: Hub, paths: list[Path]) -> None:
    library = hub.library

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

    hub.background.run("files", sort_out, play)

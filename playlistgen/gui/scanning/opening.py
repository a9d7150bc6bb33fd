"""Opening what the listener hands over: folders are added, and songs are played."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from playlistgen.app.playlists import LIBRARY_SUFFIXES, is_playlist
from playlistgen.domain import long_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.playlists import Purpose, import_library, import_playlist


def music_folder() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MusicLocation)


def choose_folder(parent: QWidget, hub: Hub) -> None:
    if chosen := QFileDialog.getExistingDirectory(parent, "Choose your music folder", music_folder()):
        open_paths(hub, [Path(chosen)])


def open_paths(hub: Hub, given: Sequence[Path], playlists_to: Purpose = "play", queued: bool = False) -> None:
    """`queued` songs wait their turn."""
    library = hub.library
    libraries = [path for path in given if path.suffix.lower() in LIBRARY_SUFFIXES and not path.is_dir()]
    paths = [path for path in given if not is_playlist(path) and path not in libraries]
    for path in libraries:
        import_library(hub, path)
    for path in filter(is_playlist, given):
        import_playlist(hub, path, playlists_to)

    def sort_out() -> list[int]:
        files = [path for path in paths if not long_path(path).is_dir()]
        if files:
            library.new_scan(files).run(analyse=False)
        return [song.id for path in files for song in library.songs_at(path)]

    def play(song_ids: list[int]) -> None:
        if song_ids and queued:
            hub.jukebox.enqueue(song_ids)
        elif song_ids:
            hub.jukebox.play_list("Opened files", song_ids, 0)
            hub.go("now playing")
        hub.scanner.scan(paths)

    if paths:
        hub.background.run("files", sort_out, play)

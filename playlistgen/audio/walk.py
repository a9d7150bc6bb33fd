"""Finding the music files under a folder."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from playlistgen.domain import shown_path

MUSIC_SUFFIXES = frozenset(
    {".aac", ".aif", ".aifc", ".aiff", ".ape", ".dsf", ".flac", ".m4a", ".m4b", ".mka", ".mp2", ".mp3"}
    | {".mpc", ".oga", ".ogg", ".opus", ".wav", ".wma", ".wv"}
)
_LITTER_FOLDERS = frozenset({"$recycle.bin", "#recycle", "@eadir", "__macosx", "system volume information"})


class FoundFile(NamedTuple):
    relative: str  # with forward slashes on every system
    size: int
    modified_ns: int


def is_music(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in MUSIC_SUFFIXES and not name.startswith("._")


def title_from_name(path: Path) -> str:
    return shown_path(path.stem).replace("_", " ").strip() or shown_path(path.name)


def _is_litter(folder_name: str) -> bool:
    # Hidden folders hold wastebaskets and backups, but "...And Justice for All" is an album.
    hidden = folder_name.startswith(".") and not folder_name.startswith("..")
    return hidden or folder_name.lower() in _LITTER_FOLDERS


def walk(root: Path, visited: set[str], on_error: Callable[[str, OSError], None]) -> Iterator[FoundFile]:
    """Regular music files, in name order. `visited` collects real folder paths, so links cannot loop."""
    folders = [""]
    linked: list[str] = []
    while folders or linked:
        # Links come last, so that a folder is listed under its real name when it has one.
        prefix = (folders or linked).pop()
        real = os.path.normcase(os.path.realpath(root / prefix))
        if real in visited:
            continue
        visited.add(real)
        try:
            entries = sorted(os.scandir(root / prefix), key=lambda entry: entry.name)
        except OSError as error:
            on_error(prefix, error)
            continue
        below: list[str] = []
        for entry in entries:
            try:
                if entry.is_dir():
                    if not _is_litter(entry.name):
                        (linked if entry.is_symlink() else below).append(f"{prefix}{entry.name}/")
                elif is_music(entry.name) and stat.S_ISREG((facts := entry.stat()).st_mode):
                    yield FoundFile(prefix + entry.name, facts.st_size, facts.st_mtime_ns)
            except OSError as error:
                on_error(prefix + entry.name, error)
        folders += reversed(below)

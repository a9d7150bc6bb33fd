"""Finding the music files under a folder."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playlistgen.domain import shown_path
from playlistgen.files.timeouts import StalledError, unless_stalled

MUSIC_SUFFIXES = frozenset(
    {".aac", ".aif", ".aifc", ".aiff", ".ape", ".dsf", ".flac", ".m4a", ".m4b", ".mka", ".mp2", ".mp3"}
    | {".mpc", ".oga", ".ogg", ".opus", ".wav", ".wma", ".wv"}
)
_MOST_SHEETS = 30
_LITTER_FOLDERS = frozenset({"$recycle.bin", "#recycle", "@eadir", "__macosx", "system volume information"})


class FoundFile(NamedTuple):
    relative: str  # with forward slashes on every system
    size: int
    modified_ns: int  # with the times of its sheets mixed in, so that a changed sheet is noticed
    sheets: tuple[str, ...] = ()  # names of the CUE sheets beside it that may be about it


def is_music(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in MUSIC_SUFFIXES and not name.startswith("._")


def title_from_name(path: Path) -> str:
    return shown_path(path.stem).replace("_", " ").strip() or shown_path(path.name)


def _is_litter(folder_name: str) -> bool:
    # Hidden folders hold wastebaskets and backups, but "...And Justice for All" is an album.
    hidden = folder_name.startswith(".") and not folder_name.startswith("..")
    return hidden or folder_name.lower() in _LITTER_FOLDERS


def _with_sheets(files: list[FoundFile], sheets: dict[str, int]) -> Iterator[FoundFile]:
    """A file takes the sheets that are named after it, or else those that are named after no file."""
    by_stem: dict[str, list[str]] = {}
    for name in sheets:
        by_stem.setdefault(name[: -len(".cue")].lower(), []).append(name)
    names = [file.relative.rpartition("/")[2].lower() for file in files]
    stems = [(name, os.path.splitext(name)[0]) for name in names]
    own = [[sheet for stem in pair for sheet in by_stem.get(stem, ())] for pair in stems]
    others = sorted(sheets.keys() - {sheet for named in own for sheet in named})[:_MOST_SHEETS]
    for file, named in zip(files, own, strict=True):
        stamp = (file.modified_ns + sum(sheets[sheet] for sheet in named or others)) % 2**63
        yield FoundFile(file.relative, file.size, stamp, tuple(named or others))


class _Folder:
    """One folder's contents. `looked_at` rises for as long as the file system answers."""

    def __init__(self, root: Path, prefix: str) -> None:
        self._path = root / prefix
        self._prefix = prefix
        self.looked_at = 0
        self.files: list[FoundFile] = []
        self.below: list[str] = []
        self.linked: list[str] = []
        self.errors: list[tuple[str, OSError]] = []

    def read(self, visited: set[str]) -> None:
        if (real := os.path.normcase(os.path.realpath(self._path))) in visited:
            return
        visited.add(real)
        sheets: dict[str, int] = {}
        for entry in sorted(os.scandir(self._path), key=lambda entry: entry.name):
            self.looked_at += 1
            name = entry.name
            is_sheet = name.lower().endswith(".cue") and not name.startswith("._")
            try:
                if entry.is_dir():
                    if not _is_litter(name):
                        (self.linked if entry.is_symlink() else self.below).append(f"{self._prefix}{name}/")
                elif (is_sheet or is_music(name)) and stat.S_ISREG((facts := entry.stat()).st_mode):
                    if is_sheet:
                        sheets[name] = facts.st_mtime_ns
                    else:
                        self.files.append(FoundFile(self._prefix + name, facts.st_size, facts.st_mtime_ns))
            except OSError as error:
                self.errors.append((self._prefix + name, error))
        if sheets:
            self.files = list(_with_sheets(self.files, sheets))


def files_in(root: Path, prefix: str) -> list[FoundFile]:
    """Those of one folder alone."""
    folder = _Folder(root, prefix)
    unless_stalled(partial(folder.read, set()), lambda: folder.looked_at)
    return folder.files


def walk(root: Path, start: str, visited: set[str], on_error: Callable[[str, OSError], None]) -> Iterator[FoundFile]:
    """Regular music files, in name order. `visited` collects real folder paths, so links cannot loop."""
    folders = [start]
    linked = list[str]()
    while folders or linked:
        # Links come last, so that a folder is listed under its real name when it has one.
        prefix = (folders or linked).pop()
        folder = _Folder(root, prefix)
        try:
            unless_stalled(partial(folder.read, visited), partial(getattr, folder, "looked_at"))
        except OSError as error:
            on_error(prefix, error)
            if isinstance(error, StalledError):  # the rest would stall too, one folder after another
                return
            continue
        for relative, cause in folder.errors:
            on_error(relative, cause)
        yield from folder.files
        folders += reversed(folder.below)
        linked += folder.linked

"""Carrying songs out of the library, and remembering how, for the next time."""

import os
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from playlistgen.app.library.library import Library
from playlistgen.domain import InputError, Song, shown_path
from playlistgen.files.carrying.carrier import CopyReport, OnProgress
from playlistgen.files.carrying.folder_export import export_folder
from playlistgen.files.playlists import write_playlist

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Export:
    """To a playlist file, or to a folder of copies. The field names are stored."""

    path: str = ""
    to_folder: bool = False
    relative: bool = False
    format: str | None = None  # if the file's name does not tell it
    megabytes: float = 0  # the most to copy; 0 for no limit
    numbered: bool = False


def last_export(library: Library, subject: str, to_folder: bool | None = None) -> Export | None:
    """`subject` is what was exported, such as "playlist 3". Without one, it is the latest of anything."""
    saved = [Export(**each) for each in library.preference(f"exports of {subject}", list[dict[str, Any]]())]
    return next((each for each in saved if to_folder in (None, each.to_folder)), None)


def _remember(library: Library, subject: str, export: Export) -> None:
    export = replace(export, path=os.path.abspath(export.path))
    with library.batch():
        for each in (subject, ""):
            other = last_export(library, each, not export.to_folder)
            library.set_preference(f"exports of {each}", [asdict(kept) for kept in (export, other) if kept])


def library_name(library: Library) -> str:
    """Two libraries may copy to one folder."""
    with library.batch():
        if not (name := library.preference("library name", "")):
            library.set_preference("library name", name := uuid.uuid4().hex)
    return name


def check_outside_music(library: Library, path: Path) -> None:
    for music in library.folders():
        if library.known_path(path).is_relative_to(music):
            raise InputError(
                f"Choose a folder outside your music folder {shown_path(music)}, or every song would be listed twice."
            )


def export_songs(
    library: Library,
    subject: str,
    name: str,
    songs: Sequence[Song],
    export: Export,
    on_progress: OnProgress = lambda *_: None,
) -> CopyReport | None:
    """Returns a report for a folder."""
    path = Path(export.path)
    report = None
    if export.to_folder:
        check_outside_music(library, path)
        limit = round(export.megabytes * MEGABYTE) or None
        owner = f"{library_name(library)} {subject}"
        report = export_folder(path, name, songs, limit, on_progress, owner, export.numbered)
    else:
        write_playlist(path, songs, export.relative, export.format)
    _remember(library, subject, export)
    return report

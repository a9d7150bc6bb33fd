"""Carrying songs out of the library."""

import os
from collections.abc import Sequence
from pathlib import Path

from playlistgen.app.library import Library
from playlistgen.domain import InputError, Song, shown_path
from playlistgen.files.folder_export import ExportReport, OnProgress, export_folder

MEGABYTE = 1_000_000


def copy_to_folder(
    library: Library, folder: Path, name: str, songs: Sequence[Song], megabytes: float | None, on_progress: OnProgress
) -> ExportReport:
    for music in library.folders():
        if Path(os.path.realpath(folder)).is_relative_to(music):
            raise InputError(
                f"Choose a folder outside your music folder {shown_path(music)}, or every song would be listed twice."
            )
    return export_folder(folder, name, songs, round(megabytes * MEGABYTE) if megabytes else None, on_progress)

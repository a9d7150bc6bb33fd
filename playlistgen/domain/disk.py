"""Opening and writing files on every system: Windows' long paths, files that are only in the cloud, and power cuts."""

import errno
import os
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

# FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_RECALL_ON_OPEN and FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS.
_WINDOWS_PLACEHOLDER = 0x1000 | 0x4_0000 | 0x40_0000
_MACOS_PLACEHOLDER = 0x4000_0000  # SF_DATALESS
_RENAME_TRIES, _RENAME_PAUSE_SECONDS = 20, 0.1
_EXTENDED = "\\\\?\\"
_EXTENDED_SHARE = "\\\\?\\UNC\\"


def extended_form(absolute: str) -> str:
    """Of a Windows path."""
    if absolute.startswith(_EXTENDED):
        return absolute
    return _EXTENDED_SHARE + absolute[2:] if absolute.startswith("\\\\") else _EXTENDED + absolute


def usual_form(path: str) -> str:
    if path.startswith(_EXTENDED_SHARE):
        return "\\\\" + path.removeprefix(_EXTENDED_SHARE)
    return path.removeprefix(_EXTENDED)


def long_path(path: Path) -> Path:
    """For opening a file: Windows takes more than 259 characters only in this form. It is never stored or shown."""
    return Path(extended_form(os.path.abspath(path))) if sys.platform == "win32" else path


def usual_path(path: str | os.PathLike[str]) -> Path:
    """Undoes `long_path`."""
    return Path(usual_form(os.fspath(path)) if sys.platform == "win32" else path)


def real_path(path: str | os.PathLike[str]) -> Path:
    """Without links. Some drives on Windows cannot say, and there it is only made absolute."""
    try:
        return usual_path(os.path.realpath(long_path(Path(path))))
    except OSError:
        return Path(os.path.abspath(path))


def is_placeholder(facts: os.stat_result) -> bool:
    """Whether OneDrive, iCloud or their like keep the file only in the cloud. Reading it would download it."""
    attributes = getattr(facts, "st_file_attributes", 0)
    flags = getattr(facts, "st_flags", 0)
    return bool(attributes & _WINDOWS_PLACEHOLDER or flags & _MACOS_PLACEHOLDER)


def for_reading(path: Path) -> Path:
    """The path by which to open one of the listener's files. Raises OSError rather than download it."""
    path = long_path(path)
    if is_placeholder(path.stat()):
        raise OSError(errno.ENODATA, "it is only in the cloud")
    return path


def is_here(path: Path) -> bool:
    """Whether it is a file, with its contents on this computer."""
    try:
        return stat.S_ISREG(for_reading(path).stat().st_mode)
    except (OSError, ValueError):
        return False


def is_in_cloud(path: Path) -> bool:
    return os.path.isfile(long_path(path)) and not is_here(path)


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # where a plain sync leaves the data in the drive's own cache
        import fcntl

        with suppress(OSError):  # shares and some cards do not know it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _rename(finished: Path, path: Path) -> None:
    """Windows refuses while either file is open, as a virus scanner has every new one for a moment."""
    for _ in range(_RENAME_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            finished.replace(path)
            return
        time.sleep(_RENAME_PAUSE_SECONDS)
    finished.replace(path)


def put_in_place(finished: Path, path: Path) -> None:
    """Renames a file once all of it is on the disk, and returns once its new name is too."""
    with finished.open("r+b") as file:
        _flush(file.fileno())
    _rename(finished, path)
    with suppress(OSError):  # Windows opens no folder, and some file systems sync none
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)


@contextmanager
def replacing(path: Path, folder: Path | None = None) -> Iterator[BinaryIO]:
    """A reader sees the old file or the new one, never a part. It is written beside `path`, or in `folder`."""
    partial = (folder or path.parent) / f".playlistgen-{uuid.uuid4().hex}.part"
    try:
        with partial.open("xb") as file:
            yield file
        put_in_place(partial, path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)

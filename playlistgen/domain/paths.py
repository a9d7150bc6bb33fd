"""The forms of a path, which differ mostly on Windows."""

import os
import sys
from pathlib import Path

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

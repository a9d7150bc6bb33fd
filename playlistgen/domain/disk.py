"""Writing files so that they survive a power cut."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # where a plain sync leaves the data in the drive's own cache
        import fcntl

        with suppress(OSError):  # shares and some cards do not know it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def put_in_place(finished: Path, path: Path) -> None:
    """Renames a file once all of it is on the disk, and returns once its new name is too."""
    with finished.open("r+b") as file:
        _flush(file.fileno())
    finished.replace(path)
    with suppress(OSError):  # Windows opens no folder, and some file systems sync none
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)

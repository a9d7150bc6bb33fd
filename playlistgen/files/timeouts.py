"""Waiting for a file system that may never answer, as a stalled network share does not."""

import errno
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from playlistgen.domain import long_path
from playlistgen.files.placeholders import is_here

SECONDS = 20.0

Result = TypeVar("Result")


class StalledError(OSError):
    def __init__(self) -> None:
        super().__init__(errno.EIO, "it does not answer")


def unless_stalled(work: Callable[[], Result], progress: Callable[[], object] = lambda: None) -> Result:
    """Runs `work` on a thread, and raises StalledError once `progress` stops changing. The thread is then abandoned."""
    outcome = Future[Result]()
    done = threading.Event()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)
        done.set()

    threading.Thread(target=run, name="file system", daemon=True).start()
    while True:
        before = progress()
        if done.wait(SECONDS):
            return outcome.result()
        if progress() == before:
            raise StalledError


def within_reach(path: Path) -> bool:
    """Whether a file is there, and its file system answers."""

    def read() -> bool:
        if not is_here(path):
            return False
        with suppress(PermissionError), open(long_path(path), "rb") as file:
            file.seek(os.fstat(file.fileno()).st_size // 2)
            file.read(1)
        return True

    try:
        return unless_stalled(read)
    except OSError:
        return False


def absent(paths: Sequence[Path]) -> list[bool]:
    """Whether each file is missing. If one stalls, it and all the later ones count as missing."""
    gone: list[bool] = []
    with suppress(StalledError):
        unless_stalled(lambda: gone.extend(not is_here(path) for path in paths), gone.__len__)
    return (gone + [True] * len(paths))[: len(paths)]


def holds_anything(folder: Path) -> bool:
    """False for a drive that is unplugged, an empty mount point, and a share that does not answer."""
    try:
        return bool(unless_stalled(lambda: os.listdir(long_path(folder))))
    except OSError:
        return False

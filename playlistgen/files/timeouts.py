"""Waiting for a file system that may never answer, as a stalled network share does not."""

import errno
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from playlistgen.domain import is_here, is_in_cloud, is_placeholder, long_path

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


def _for_each(test: Callable[[Path], Result], paths: Sequence[Path]) -> list[Result | None]:
    """None for one that stalls, and for all the later ones."""
    found: list[Result | None] = []
    with suppress(StalledError):
        unless_stalled(lambda: found.extend(map(test, paths)), found.__len__)
    return (found + [None] * len(paths))[: len(paths)]


def absent(paths: Sequence[Path]) -> list[bool]:
    """Whether each file is missing, only in the cloud, or on a share that has stalled."""
    return [not here for here in _for_each(is_here, paths)]


def facts_of(paths: Sequence[Path]) -> list[os.stat_result | None]:
    """None for each file that is absent."""

    def facts(path: Path) -> os.stat_result | None:
        with suppress(OSError, ValueError):
            return None if is_placeholder(found := long_path(path).stat()) else found
        return None

    return _for_each(facts, paths)


def only_in_cloud(paths: Sequence[Path]) -> list[bool]:
    return list(map(bool, _for_each(is_in_cloud, paths)))


def holds_anything(folder: Path) -> bool:
    """False for a drive that is unplugged, an empty mount point, and a share that does not answer."""
    try:
        return bool(unless_stalled(lambda: os.listdir(long_path(folder))))
    except OSError:
        return False

"""Making listings for the window. A large library's take seconds of Python, so a low-priority process makes those."""

from functools import cache
from pathlib import Path

import msgspec

from playlistgen.app.library.index import Index
from playlistgen.app.library.library import Library
from playlistgen.audio.processes import CrashError, Process, answer_requests, lower_priority
from playlistgen.domain import StorageError
from playlistgen.store import Store

_LARGE = 10_000  # songs, from which the work outweighs starting a process
_LONGEST_SECONDS = 3600


class _Request(msgspec.Struct):
    library_file: Path
    name: str


class _Done(msgspec.Struct):
    pass


class ListingMaker:
    """`make` and `rest` are for one thread, and `abandon` for any."""

    def __init__(self, library: Library, large: int = _LARGE) -> None:
        self._store = library.store
        self._large = large
        self._index = library.index
        self._process: Process[_Done] | None = None

    def make(self, name: str) -> None:
        if self._store.songs.last_id() < self._large:
            self._index.refresh([name])
            return
        self._process = self._process or Process(__name__, _Done, low_priority=True)
        try:
            self._process.ask(_Request(self._store.path, name), _LONGEST_SECONDS)
        except CrashError as error:
            self._process = None
            raise StorageError("The library's index could not be made.") from error

    def rest(self) -> None:
        """Gives its memory back."""
        if process := self._process:
            self._process = None
            process.close()

    def abandon(self) -> None:
        if process := self._process:
            process.kill()


@cache
def _index_of(library_file: Path) -> Index:
    return Index(Store(library_file))


def _answer(request: _Request) -> _Done:
    _index_of(request.library_file).refresh([request.name])
    return _Done()


def serve() -> None:
    lower_priority()
    answer_requests(_Request, _answer)


if __name__ == "__main__":
    serve()

"""Keeping the library's index up to date behind the window."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer

from playlistgen.app.library.indexing import ListingMaker
from playlistgen.app.library.library import Library
from playlistgen.gui.hub.background import Background

# While songs keep coming, as in a first scan, it rests this many times as long as it has worked.
_REST_PER_SECOND_OF_WORK = 2


class Indexer(QObject):
    """Each job makes one listing, so it can stop or change course between any two."""

    def __init__(self, library: Library, background: Background) -> None:
        super().__init__()
        self._library = library
        self._background = background
        self._maker = ListingMaker(library)
        self._wanted: list[str] = []  # by the view that is shown
        self._round: list[str] | None = None  # what is left of this one
        self._began = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.wake)

    @property
    def busy(self) -> bool:
        return self._round is not None or self._rest.isActive()

    def do_first(self, *names: str) -> None:
        self._wanted = list(names)

    def wake(self) -> None:
        if not self.busy:
            self._round = []
            self._began = time.monotonic()
            self._background.run("index", lambda: self._library.index.stale(), self._go_on, on_error=self._give_up)

    def _go_on(self, left: list[str]) -> None:
        self._round = left = sorted(left, key=lambda name: name not in self._wanted)
        if left:
            work = partial(self._maker.make, left[0])
            self._background.run("index", work, lambda _: self._go_on(left[1:]), on_error=self._give_up)
            return
        self._round = None
        self._background.run("index", self._maker.rest)
        if self._library.index.stale():
            self._rest.start(round(1000 * _REST_PER_SECOND_OF_WORK * (time.monotonic() - self._began)))

    def _give_up(self, _: str) -> None:
        """Until the next change. The views report what is wrong with the library."""
        self._round = None

    def close(self) -> None:
        self._rest.stop()
        self._maker.abandon()

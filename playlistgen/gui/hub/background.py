"""The one route to work off the window's thread. Each lane is a thread, so none waits behind another."""

import logging
import queue
import threading
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from playlistgen.domain import PlaylistgenError, shown_path

Result = TypeVar("Result")
# "edit" keeps the listener's changes in order, "read" answers searches, and "think" is for models.
Lane = Literal[
    "edit",
    "read",
    "read on",
    "index",
    "think",
    "mixes",
    "map",
    "shelves",
    "covers",
    "scan",
    "drives",
    "files",
    "transfer",
    "sync",
]


class Background(QObject):
    failed = Signal(str)
    _delivered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lanes: dict[str, queue.Queue[Callable[[], None] | None]] = {}
        self._latest: dict[object, object] = {}
        self._closed = False
        self._delivered.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        lane: Lane,
        work: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        *,
        key: object = None,
        on_error: Callable[[str], object] | None = None,
    ) -> None:
        """Calls `then` with the result on the window's thread. Of work with one `key`, only the latest counts."""
        ticket = object()
        if key is not None:
            self._latest[key] = ticket

        def wanted() -> bool:
            return key is None or self._latest.get(key) is ticket

        def deliver(receiver: Callable[[Any], object] | None, value: object) -> None:
            self.on_window_thread(lambda: receiver(value) if receiver and wanted() else None)

        def job() -> None:
            try:
                if wanted():
                    deliver(then, work())
            except PlaylistgenError as error:
                deliver(on_error or self.failed.emit, str(error))
            except OSError as error:
                place = f"{shown_path(error.filename)}: " if error.filename else ""
                deliver(on_error or self.failed.emit, f"{place}{error.strerror or error}")
            except Exception:
                if not self._closed:  # else it was only cut off
                    logging.getLogger(__name__).exception("Background work failed")
                deliver(on_error, "Something went wrong.")

        if not self._closed:
            self._lane(lane).put(job)

    def drop(self, key: object) -> None:
        """The answer to work with this key is no longer wanted."""
        self._latest.pop(key, None)

    def on_window_thread(self, action: Callable[[], object]) -> None:
        if not self._closed:
            self._delivered.emit(action)

    def _call(self, action: Callable[[], object]) -> None:
        if not self._closed:
            action()

    def _lane(self, name: str) -> "queue.Queue[Callable[[], None] | None]":
        if name not in self._lanes:
            jobs = self._lanes[name] = queue.Queue()

            def serve() -> None:
                while job := jobs.get():
                    job()
                    jobs.task_done()

            # Daemons, so that a stalled network share cannot keep the app from quitting.
            threading.Thread(target=serve, name=name, daemon=True).start()
        return self._lanes[name]

    def close(self) -> None:
        """Finishes the listener's edits, and abandons the rest."""
        self._closed = True
        if edits := self._lanes.get("edit"):
            edits.join()
        self._latest.clear()
        for jobs in self._lanes.values():
            jobs.put(None)

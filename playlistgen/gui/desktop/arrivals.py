"""Files that the desktop hands over one by one, though the listener opened them together."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

_GATHERING_MS = 100
# Explorer starts a process for each file, a moment apart. They may take seconds to get here, in any order.
_TOGETHER_SECONDS = 0.7


class Arrivals(QObject):
    """`receive` is given the files, and whether they belong with those before."""

    def __init__(self, parent: QObject, receive: Callable[[list[Path], bool], object]) -> None:
        super().__init__(parent)
        self._receive = receive
        self._waiting: list[tuple[float, Sequence[Path]]] = []
        self._times: list[float] = []  # of the files that were last opened together
        self._pause = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._pause.timeout.connect(self._hand_over)

    def add(self, paths: Sequence[Path], opened_at: float) -> None:
        self._waiting.append((opened_at, paths))
        self._pause.start()

    def _hand_over(self) -> None:
        waiting = sorted(self._waiting)
        self._waiting = []
        paths = [path for _, own in waiting for path in own]
        times = [at for at, own in waiting if own]
        together = any(abs(at - before) < _TOGETHER_SECONDS for at in times for before in self._times)
        self._times = self._times + times if together else times
        self._receive(paths, together)

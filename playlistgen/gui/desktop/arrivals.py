"""Files that the desktop hands over one by one, though the listener opened them together."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from playlistgen.domain import natural

_GATHERING_MS = 300
# Explorer starts a process for each file, a moment apart. They may take seconds to get here, in any order.
_TOGETHER_SECONDS = 0.7


class Arrivals(QObject):
    """`receive` is given all the files that belong together, again whenever a late one has joined them."""

    def __init__(self, parent: QObject, receive: Callable[[list[Path]], object]) -> None:
        super().__init__(parent)
        self._receive = receive
        self._group: list[tuple[float, Sequence[Path]]] = []
        self._pause = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._pause.timeout.connect(self._hand_over)

    def add(self, paths: Sequence[Path], opened_at: float) -> None:
        together = any(abs(opened_at - at) < _TOGETHER_SECONDS for at, _ in self._group)
        if not together and not self._pause.isActive():
            self._group = []
        self._group.append((opened_at, paths))
        self._pause.start()

    def _hand_over(self) -> None:
        paths = [path for _, own in self._group for path in own]
        self._receive(sorted(set(paths), key=lambda path: natural(str(path))) if len(self._group) > 1 else paths)

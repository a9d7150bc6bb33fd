"""Files that macOS hands over, which it does by events and not as arguments."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent


class OpenedFiles(QObject):
    """A filter for the application's events. Files come one by one, and are received as one list."""

    def __init__(self, parent: QObject, receive: Callable[[list[Path]], object]) -> None:
        super().__init__(parent)
        self._receive = receive
        self._paths = list[Path]()
        self._pause = QTimer(self, singleShot=True, interval=100)
        self._pause.timeout.connect(self._hand_over)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._paths.append(Path(event.file()))
            self._pause.start()
        return False

    def _hand_over(self) -> None:
        paths = self._paths
        self._paths = []
        self._receive(paths)

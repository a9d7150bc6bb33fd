"""What the main views have in common, and what one may ask another to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QDialog, QWidget

from playlistgen.domain import Song, Topic
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme

MARGINS = (28, 22)


class View(QWidget):
    """Refreshes when one of its `topics` changes, or when it is next shown if it is hidden."""

    topics: ClassVar[set[Topic]] = set()
    scanned_topics: ClassVar[set[Topic]] = set()  # a scan changes these every moment, so meanwhile they wait
    has_search: ClassVar = False  # or Ctrl+F goes to the library's

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self._stale = True
        self._scan_pause = QTimer(self, singleShot=True)
        self._scan_pause.timeout.connect(self.invalidate)
        hub.changed.connect(self._on_changed)

    @property
    def scan_pause_ms(self) -> int:
        return 3000

    @property
    def is_cramped(self) -> bool:
        """As on a small screen, where covers and headings must give way to lists."""
        return self.height() < 600 or self.width() < 820

    def present(self, subject: object) -> None:
        """Called with what `Hub.go` was given."""

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def _on_changed(self, topics: set[Topic]) -> None:
        if topics & self.topics:
            self.invalidate()
        elif topics & self.scanned_topics and not self._scan_pause.isActive():
            self._scan_pause.start(self.scan_pause_ms if self.hub.scanner.busy else 0)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()


class Dialog(QDialog):
    """Once it is closed it is deleted, and gets no answer to background work that has it as the key."""

    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent)
        self._hub = hub

    def done(self, result: int) -> None:
        self._hub.background.drop(self)
        super().done(result)
        self.deleteLater()


def paint_advice(view: QAbstractItemView, advice: str) -> None:
    """An empty list says what to do next."""
    if not view.model().rowCount():
        with QPainter(view.viewport()) as painter:
            painter.setPen(theme.colour("dim"))
            area = view.viewport().rect().adjusted(24, 0, -24, 0)
            area.setHeight(min(area.height(), 240))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, advice)


@dataclass(frozen=True)
class Carry:
    """Asks the map view for a place for these songs."""

    song_ids: Sequence[int]


@dataclass(frozen=True)
class Journey:
    """Asks the map view for a journey. Without a goal, the listener clicks one."""

    start: Song
    goal: Song | None = None


@dataclass(frozen=True)
class ShowShelf:
    """Asks the map view to show this shelf's territory or district."""

    shelf: int

"""Dropping songs between the rows of a list."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame

from playlistgen.gui.songs.dragging import SONGS, dragged_songs
from playlistgen.gui.widgets import theme

_SCROLL_MARGIN = 24


class RowDrops(QObject):
    """Calls `on_drop` with the song ids, the row they go in front of, and whether they came from the same view."""

    def __init__(
        self,
        view: QAbstractItemView,
        on_drop: Callable[[list[int], int, bool], object],
        last_place: Callable[[], int] | None = None,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._on_drop = on_drop
        self._last_place = last_place or (lambda: view.model().rowCount())
        self._marker = QFrame(view.viewport())
        self._marker.hide()
        view.setAcceptDrops(True)
        view.viewport().setAcceptDrops(True)
        view.viewport().installEventFilter(self)

    def _place(self, point: QPoint) -> int:
        index = self._view.indexAt(QPoint(8, point.y()))
        below = point.y() > self._view.visualRect(index).center().y()
        return min(index.row() + below, self._last_place()) if index.isValid() else self._last_place()

    def _mark(self, place: int) -> None:
        view = self._view
        column = max(0, view.indexAt(QPoint(8, 1)).column())
        top = view.visualRect(view.model().index(place - 1, column)).bottom() if place else 0
        self._marker.setStyleSheet(f"background: {theme.colour('accent').name()}")
        self._marker.setGeometry(0, top, view.viewport().width(), 2)
        self._marker.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.DragLeave, QEvent.Type.Drop):
            self._marker.hide()
        if not isinstance(event, QDropEvent) or not event.mimeData().hasFormat(SONGS):
            return False
        point = event.position().toPoint()
        if isinstance(event, QDragMoveEvent):
            bar = self._view.verticalScrollBar()
            height = self._view.viewport().height()
            direction = (point.y() > height - _SCROLL_MARGIN) - (point.y() < _SCROLL_MARGIN)
            bar.setValue(bar.value() + direction * bar.singleStep())
            self._mark(self._place(point))
        else:
            self._on_drop(dragged_songs(event.mimeData()), self._place(point), event.source() is self._view)
        event.acceptProposedAction()
        return True

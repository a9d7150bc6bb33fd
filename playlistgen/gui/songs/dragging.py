"""Songs and files in a drag, and dropping songs between the rows of a list."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QDrag, QDragMoveEvent, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QFrame, QWidget

from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme

# Ids mean nothing to another library's window.
SONGS = f"application/x-playlistgen-songs-{os.getpid()}"

_SCROLL_MARGIN = 24


def song_data(song_ids: Sequence[int]) -> QMimeData:
    data = QMimeData()
    data.setData(SONGS, json.dumps(list(song_ids)).encode())
    return data


def dragged_songs(data: QMimeData) -> list[int]:
    return list(json.loads(bytes(data.data(SONGS).data()))) if data.hasFormat(SONGS) else []


def dragged_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def drag_songs(source: QWidget, hub: Hub, song_ids: Sequence[int]) -> None:
    ratio = source.devicePixelRatioF()
    side = 44
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.colour("accent"))
    with QPainter(pixmap) as painter:
        for song in hub.library.songs_by_id(song_ids[:1]):
            hub.covers.paint(painter, QRectF(2, 2, side - 4, side - 4), song, 0)
        if len(song_ids) > 1:
            band = QRectF(0, side - 17, side, 17)
            painter.fillRect(band, theme.colour("accent"))
            painter.setPen(theme.colour("on_accent"))
            painter.drawText(band, Qt.AlignmentFlag.AlignCenter, str(len(song_ids)))
    drag = QDrag(source)
    drag.setMimeData(song_data(song_ids))
    drag.setPixmap(pixmap)
    drag.setHotSpot(QPoint(-10, -10))  # beside the pointer, so that the target stays in sight
    drag.exec(Qt.DropAction.CopyAction)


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

"""Songs and files in a drag."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QRectF, Qt
from PySide6.QtGui import QDrag, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets import theme

# Ids mean nothing to another library's window.
SONGS = f"application/x-playlistgen-songs-{os.getpid()}"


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

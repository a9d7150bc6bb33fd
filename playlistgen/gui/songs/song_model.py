"""A table of songs that holds only their ids, and reads the rows that are on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon

from playlistgen.domain import COLUMN_FIELDS, FieldKind, Song, Status, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.layout import tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_PAGE = 64
_STATUS_ICONS = {
    Status.FAILED: "alert-circle-outline",
    Status.OFFLINE: "power-plug-off-outline",
    Status.UNANALYSABLE: "help-circle-outline",
}


@dataclass(frozen=True)
class Column:
    key: str  # also the name of the order it sorts by
    heading: str
    value: Callable[[Song], str]
    width: int  # for numbers in pixels, for text a share of the rest
    numeric: bool = False

    @property
    def alignment(self) -> int:
        return _RIGHT if self.numeric else _LEFT


COLUMNS = tuple(
    Column(field.name, field.heading, field.text, field.width, numeric=field.kind is not FieldKind.TEXT)
    for field in COLUMN_FIELDS.values()
)


class SongModel(QAbstractTableModel):
    columns: Sequence[Column] = COLUMNS

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self.ids: Sequence[int] = []
        self._page = lru_cache(maxsize=16)(self._read_page)

    def set_ids(self, ids: Sequence[int]) -> None:
        self.beginResetModel()
        self.ids = ids
        self._page.cache_clear()
        self.endResetModel()

    def reread(self) -> None:
        self._page.cache_clear()

    def _read_page(self, page: int) -> dict[int, Song]:
        ids = self.ids[page * _PAGE : (page + 1) * _PAGE]
        return {song.id: song for song in self._hub.library.songs_by_id(ids)}

    def song_at(self, row: int) -> Song | None:
        return self._page(row // _PAGE).get(self.ids[row])

    def text_at(self, row: int, column: Column, song: Song) -> str:
        return column.value(song)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == Qt.ItemDataRole.DisplayRole:
                return self.columns[section].heading
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return self.columns[section].alignment
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def icon_at(self, column: Column, song: Song) -> QIcon | None:
        if column.key != "title":
            return None
        if self.is_playing(song):
            return theme.icon("volume-high", "accent")
        return theme.icon(_STATUS_ICONS[song.status], "dim") if song.status in _STATUS_ICONS else None

    def is_playing(self, song: Song) -> bool:
        now = self._hub.state.song
        return now is not None and now.id == song.id

    def is_in_italics(self, song: Song) -> bool:
        return False

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        """For screen readers and tooltips. The table paints from the methods above."""
        song = self.song_at(index.row()) if role in _ROLES else None
        if not song:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text_at(index.row(), self.columns[index.column()], song)
        return tip("\n".join(filter(None, [song.caption, shown_path(song.path), song.reason])))


_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_ROLES = {Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value}
_LEFT, _RIGHT = (
    (side | Qt.AlignmentFlag.AlignVCenter).value for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)

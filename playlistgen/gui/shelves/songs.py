"""Songs in a table, each with its shelf. Suggested ones are in italics, with their confidence."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from playlistgen.app.shelves import Suggestions
from playlistgen.domain import Song
from playlistgen.gui.hub import Hub
from playlistgen.gui.songs import COLUMNS, Column, Index, SongModel
from playlistgen.gui.widgets import theme

Role = Qt.ItemDataRole


class ShelvedSongs(SongModel):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.suggestions: Suggestions | None = None
        self.columns = (
            *COLUMNS,
            Column("shelf", "Shelf", self._shelf, 4),
            Column("sure", "Sure", self._sure, 76, True),
        )
        self._italic = QFont()
        self._italic.setItalic(True)

    def _place(self, song_id: int) -> tuple[str, float | None]:
        """The shelf's name, and the confidence unless the song is filed."""
        if suggestions := self.suggestions:
            for row in suggestions.catalog.rows([song_id]):
                shelf = suggestions.tree.shelves.get(suggestions.shelves[suggestions.places.nodes[row]])
                return shelf.name if shelf else "", None if suggestions.filed[row] else suggestions.places.confidence[
                    row
                ]
        return "", 0.0

    def _shelf(self, song: Song) -> str:
        return self._place(song.id)[0]

    def _sure(self, song: Song) -> str:
        name, confidence = self._place(song.id)
        return "Filed" if confidence is None else f"{min(confidence, 0.99):.0%}" * bool(name)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        on_shelf = self.columns[index.column()].key == "shelf"
        if role == Role.FontRole or (on_shelf and role == Role.DecorationRole):
            name, confidence = self._place(self.ids[index.row()])
            if role == Role.FontRole:
                return self._italic if name and confidence is not None else None
            look = ("check-circle", "good") if confidence is None else ("auto-fix", "accent")
            return theme.icon(*look) if name else None
        return super().data(index, role)

"""The files that stations cannot use, each with its reason."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from playlistgen.domain import Song, Status, shown_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.song_list import SongList
from playlistgen.gui.song_rows import Row, RowAction
from playlistgen.gui.view import MARGINS, View
from playlistgen.gui.widgets import button, column, label, row

_MOST_SHOWN = 2000
_BADGES = {Status.FAILED: "Cannot be played", Status.UNANALYSABLE: "Never suggested", Status.OFFLINE: "Offline"}


class ProblemsView(View):
    topics: ClassVar = {"songs"}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.list = SongList(hub, "Problems", "No problems: every file could be read.")
        self.retry_all = button("Try all again", lambda: self._retry([row.song for row in self.list.rows]), "refresh")
        note = label("Offline songs keep their history, and come back when their drive does.", "dim")
        self.setLayout(
            column(row(label("Problems", "title"), None, self.retry_all), note, 6, self.list, margins=MARGINS)
        )

    def refresh(self) -> None:
        library = self.hub.library
        self.hub.background.run(
            "read", lambda: library.songs_by_id(library.problems()[:_MOST_SHOWN]), self._show, key=self
        )

    def _show(self, songs: list[Song]) -> None:
        self.list.show_rows([self._row(song) for song in songs if song.status in _BADGES])
        self.retry_all.setEnabled(bool(songs))

    def _row(self, song: Song) -> Row:
        detail = f"{song.reason[:1].upper()}{song.reason[1:]}  ·  {shown_path(song.path)}"
        retry = RowAction("refresh", "Try again", partial(self._retry, [song]))
        return Row(song, detail, _BADGES[song.status], "bad" if song.status is Status.FAILED else "dim", (retry,))

    def _retry(self, songs: Sequence[Song]) -> None:
        here = [song for song in songs if song.status is not Status.OFFLINE]
        self.hub.edit(lambda: self.hub.library.retry(here), lambda _: self.hub.scanner.scan())

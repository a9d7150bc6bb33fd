"""A dialog for finding songs."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from playlistgen.app.wishes.answer import WishedSongs
from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog
from playlistgen.gui.songs.same_song import settle_songs
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.songs.wishing import WishBox
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import column, row


class _Choices(SongTable):
    choose: Callable[[], None]

    def play(self, row: int | None = None) -> None:
        self.choose()


class SongChooser(Dialog):
    selects_first = True

    def __init__(
        self,
        parent: QWidget,
        hub: Hub,
        title: str,
        verb: str,
        then: Callable[[list[int]], object],
        like: Song | None = None,
    ) -> None:
        """With `like`, it begins with that song's namesakes, and chooses none by itself."""
        super().__init__(parent, hub)
        self._like = like
        self.setWindowTitle(title)
        self._then = then
        self._shown_for = ""
        self.search = WishBox(hub, "Search your songs", self._show)
        self.search.lists_all = True
        self.search.returnPressed.connect(self.choose)
        self.table = _Choices(hub, "Songs to choose from", ("title", "artist", "album", "duration"))
        self.table.advice = "No song matches."
        self.table.choose = self.choose
        self.search.down_pressed.connect(self.table.go_to_first)
        buttons = row(None, button("Cancel", self.reject), button(verb, self.choose, kind="primary"))
        self.setLayout(column(self.search, self.search.chips, (self.table, 1), buttons, gap=12, margins=(18, 18)))
        self.resize(720, 480)
        self.finished.connect(self.deleteLater)
        if like:
            self.table.show_column("folder", True)
            self.search.setText(" ".join(re.findall(r"\w+", like.title.lower())))
            self.search.selectAll()
        self.search.look()

    def _show(self, found: WishedSongs) -> None:
        self._shown_for = found.wish.text
        ids = [id_ for id_ in found.song_ids if id_ != self._like.id] if self._like else found.song_ids
        self.table.show_songs(ids, keep_place=False)
        self.table.select_rows([0] if ids and self.selects_first and not self._like else [])

    def choose(self) -> None:
        # Enter right after typing must not take a song from the search before.
        if self._shown_for == self.search.text() and (ids := self.table.selected_ids()):
            self.accept()
            self._then(ids)


def choose_same_song(hub: Hub, song: Song) -> None:
    title = f"Which song is the same as “{song.title}”?"
    chooser = SongChooser(
        hub.window, hub, title, "Share their history", lambda ids: settle_songs(hub, song, ids[0], True), song
    )
    chooser.open()

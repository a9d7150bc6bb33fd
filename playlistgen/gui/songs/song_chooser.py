"""A dialog for finding songs."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.same_song import settle_songs
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.inputs import SearchBox
from playlistgen.gui.widgets.layout import column, row


class _Choices(SongTable):
    choose: Callable[[], None]

    def play(self, row: int | None = None) -> None:
        self.choose()


class SongChooser(QDialog):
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
        super().__init__(parent)
        self._like = like
        self.setWindowTitle(title)
        self._hub = hub
        self._then = then
        self._shown_for = ""
        self.search = SearchBox("Search your songs", self._search)
        self.search.returnPressed.connect(self._choose)
        self.table = _Choices(hub, "Songs to choose from", ("title", "artist", "album", "duration"))
        self.table.advice = "No song matches."
        self.table.choose = self._choose
        buttons = row(None, button("Cancel", self.reject), button(verb, self._choose, kind="primary"))
        self.setLayout(column(self.search, self.table, buttons, gap=12, margins=(18, 18)))
        self.resize(720, 480)
        self.finished.connect(self.deleteLater)
        if like:
            self.table.show_column("folder", True)
            self.search.setText(" ".join(re.findall(r"\w+", like.title.lower())))
            self.search.selectAll()
        self._search()

    def _search(self) -> None:
        text = self.search.text()
        self._hub.background.run(
            "read",
            lambda: self._hub.library.song_ids(text),
            partial(self._show, text),
            key=self,
            on_error=lambda _: None,
        )

    def _show(self, text: str, ids: list[int]) -> None:
        self._shown_for = text
        self.table.show_songs([id_ for id_ in ids if id_ != self._like.id] if self._like else ids, keep_place=False)
        self.table.select_rows([0] if ids and not self._like else [])

    def _choose(self) -> None:
        # Enter right after typing must not take a song from the search before.
        if self._shown_for == self.search.text() and (ids := self.table.selected_ids()):
            self.accept()
            self._then(ids)

    def done(self, result: int) -> None:
        self._hub.background.drop(self)
        super().done(result)


def choose_same_song(hub: Hub, song: Song) -> None:
    title = f"Which song is the same as “{song.title}”?"
    chooser = SongChooser(
        hub.window, hub, title, "Share their history", lambda ids: settle_songs(hub, song, ids[0], True), song
    )
    chooser.open()

"""One artist: their albums, and their songs."""

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QButtonGroup, QStackedWidget

from playlistgen.app.library import SongGroup, albums_by
from playlistgen.domain import Topic, counted
from playlistgen.gui.hub import MARGINS, Hub, View
from playlistgen.gui.library.album_grid import AlbumGrid
from playlistgen.gui.songs import SongTable
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.labels import Line
from playlistgen.gui.widgets.layout import column, row


class ArtistView(View):
    topics: ClassVar = {Topic.INDEX}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.name = Line(kind="title")
        self._count = Line(kind="dim")
        self.grid = AlbumGrid(hub)
        self.table = table = SongTable(hub, "Artist", ("title", "album", "year", "rating", "plays", "duration"))
        pages = QStackedWidget()
        tabs = QButtonGroup(self)
        for name, page in (("Songs", table), ("Albums", self.grid)):
            tabs.addButton(tab := button(name, None, kind="tab"), pages.addWidget(page))
            tab.setCheckable(True)
        tabs.button(0).setChecked(True)
        tabs.idClicked.connect(pages.setCurrentIndex)
        self.setFocusProxy(table)
        heading = row(
            (column(Line("Artist", "eyebrow"), self.name, gap=2), 1),
            button("Play", table.play, "play", "primary"),
            button("More like this", lambda: hub.start_station(table.ids, f"Like {table.title}"), "radio-tower"),
            button("Back", hub.go_back, "arrow-left", "tab"),
        )
        self.setLayout(
            column(heading, row(*tabs.buttons(), 8, (self._count, 1), gap=4), pages, gap=10, margins=MARGINS)
        )

    def present(self, subject: object) -> None:
        assert isinstance(subject, str)
        self.table.title = subject
        self.name.setText(subject)
        self._show(([], []))
        self.invalidate()

    def refresh(self) -> None:
        self.hub.background.run(
            "read", partial(albums_by, self.hub.library, self.table.title, settled=False), self._show, key=self
        )

    def _show(self, found: tuple[list[SongGroup], list[int]]) -> None:
        albums, song_ids = found
        self.grid.show_albums(albums)
        self.table.show_songs(song_ids)
        self._count.setText(f"{counted(len(song_ids), 'song')} on {counted(len(albums), 'album')}" if albums else "")

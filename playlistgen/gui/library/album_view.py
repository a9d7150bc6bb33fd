"""One album."""

from playlistgen.app.library import Album
from playlistgen.domain import counted, long_time
from playlistgen.gui.hub import MARGINS, Hub, View
from playlistgen.gui.songs import Cover, SongTable, enqueue
from playlistgen.gui.widgets.buttons import button, menu_button
from playlistgen.gui.widgets.labels import Line
from playlistgen.gui.widgets.layout import column, row


class AlbumView(View):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._album = Album("", "", None, [])
        self._cover = Cover(hub.covers, 160)
        self.title = Line(kind="title")
        self._artist = Line(kind="large")
        self._facts = Line(kind="dim")
        self.table = table = SongTable(hub, "Album", ("track", "title", "artist", "plays", "duration"))
        self.setFocusProxy(table)
        buttons = row(
            button("Play", table.play, "play", "primary"),
            button("Add to queue", lambda: enqueue(hub, table.ids), "playlist-plus"),
            button("More like this", lambda: hub.start_station(table.ids, f"Like {table.title}"), "radio-tower"),
            menu_button("More for this album", lambda menu: hub.fill_song_menu(menu, table.ids)),
            None,
        )
        back = button("Albums", lambda: hub.go("library", "Albums"), "arrow-left", "tab")
        words = column(None, self.title, self._artist, self._facts, 8, buttons, None, gap=4)
        self.setLayout(
            column(row(back, None), row(self._cover, (words, 1), gap=24), (table, 1), gap=12, margins=MARGINS)
        )

    def present(self, subject: object) -> None:
        assert isinstance(subject, Album)
        self._album = subject
        self.invalidate()

    def refresh(self) -> None:
        album = self._album
        library = self.hub.library
        self._cover.show_song(next(iter(library.songs_by_id(album.song_ids[:1])), None))
        self.title.setText(album.title)
        self._artist.setText(album.artist)
        length = long_time(library.total_duration(album.song_ids))
        self._facts.setText(
            "  ·  ".join(map(str, filter(None, [album.year, counted(len(album.song_ids), "song"), length])))
        )
        self.table.title = album.title
        self.table.show_songs(album.song_ids, keep_place=False)

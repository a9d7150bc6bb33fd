"""One album."""

from functools import partial
from typing import ClassVar

from PySide6.QtGui import QResizeEvent

from playlistgen.app.library import SongGroup, album_of
from playlistgen.domain import Song, Topic, counted, long_time
from playlistgen.gui.hub import MARGINS, Hub, View
from playlistgen.gui.songs import Column, Cover, SongInfo, SongModel, SongTable, enqueue
from playlistgen.gui.widgets.buttons import button, menu_button
from playlistgen.gui.widgets.labels import Line, LinkLabel
from playlistgen.gui.widgets.layout import column, row


class _Tracks(SongModel):
    """A work and its composer are named at its first movement, and the movements by their own names."""

    def text_at(self, row: int, column: Column, song: Song) -> str:
        before = self.song_at(row - 1) if row else None
        if column.key in ("work", "composer") and song.work and before and before.work == song.work:
            return ""
        return song.movement if column.key == "title" and song.work and song.movement else column.value(song)


class AlbumView(View):
    topics: ClassVar = {Topic.SONGS, Topic.INDEX}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._album = SongGroup.of("", [])
        self._cover = Cover(hub.covers, 160)
        self.title = Line(kind="title")
        self.artist = LinkLabel(lambda: hub.show_artist(self._album.artist), "large")
        self._facts = Line(kind="dim")
        columns = ("track", "title", "artist", "rating", "plays", "duration")
        tracks = _Tracks(hub)
        leading = ("track", "composer", "work")
        tracks.columns = sorted(tracks.columns, key=lambda each: (*leading, each.key).index(each.key))
        self.table = table = SongTable(hub, "Album", columns, tracks)
        self.setFocusProxy(table)
        buttons = row(
            button("Play", table.play, "play", "primary"),
            button("Add to queue", lambda: enqueue(hub, table.ids), "playlist-plus"),
            button("More like this", lambda: hub.start_station(table.ids, f"Like {table.title}"), "radio-tower"),
            button("Correct tags", lambda: SongInfo(hub, table.ids).open(), "pencil-outline"),
            menu_button("More for this album", lambda menu: hub.fill_song_menu(menu, table.ids)),
            None,
        )
        back = button("Back", hub.go_back, "arrow-left", "tab")
        words = column(None, row((self.title, 1), back), self.artist, self._facts, 8, buttons, None, gap=4)
        self.setLayout(column(row(self._cover, (words, 1), gap=20), (table, 1), gap=12, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, SongGroup)
        self._show(subject)
        self.table.scrollToTop()
        self.invalidate()

    def refresh(self) -> None:
        """Its tags may have been corrected."""
        for first in self._album.song_ids[:1]:
            self.hub.background.run(
                "read", partial(album_of, self.hub.library, first), self._show, key=self, on_error=lambda _: None
            )

    def _show(self, album: SongGroup | None) -> None:
        self._album = album = album or self._album
        songs = self.hub.library.songs_by_id(album.song_ids[:500])
        self._cover.show_song(next(iter(songs), None))
        self.title.setText(album.title)
        self.artist.setText(album.artist)
        length = long_time(self.hub.library.total_duration(album.song_ids))
        facts = [album.year, counted(len(album.song_ids), "song"), length]
        self._facts.setText("  ·  ".join(map(str, filter(None, facts))))
        has_works = any(song.work for song in songs)
        for key in ("composer", "work"):
            self.table.show_column(key, has_works and any(getattr(song, key) for song in songs))
        self.table.show_column("artist", not has_works or any(song.artist != album.artist for song in songs))
        self.table.title = album.title
        self.table.show_songs(album.song_ids)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = 96 if self.is_cramped else 160
        self._cover.setFixedSize(side, side)

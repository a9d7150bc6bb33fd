"""Pages of songs: an album, an artist, the liked songs, and those that sound most like one."""

from functools import partial
from typing import ClassVar, Literal

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QStackedWidget, QWidget

from playlistgen.app.library.browsing import album_of, albums_by, similar_groups
from playlistgen.app.playlists.recipes import LIKED_SONGS, live_song_ids
from playlistgen.domain import Song, SongGroup, Topic, counted, long_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.library.album_grid import AlbumGrid
from playlistgen.gui.playlists.exporting import fill_export_menu
from playlistgen.gui.songs.queueing import enqueue
from playlistgen.gui.songs.song_model import Column, SongModel
from playlistgen.gui.songs.song_rows import Cover
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.layout import Line, LinkLabel, column, label, row

_TITLE = "Liked songs"

_COUNT, _SIMILAR_GROUPS = 50, 18


class _Tracks(SongModel):
    """A work and its composer are named at its first movement, and the movements by their own names."""

    def text_at(self, row: int, column: Column, song: Song) -> str:
        before = self.song_at(row - 1) if row else None
        if column.key in ("work", "composer") and song.work and before and before.work == song.work:
            return ""
        return song.movement if column.key == "title" and song.work and song.movement else column.value(song)


class _Tabs(QStackedWidget):
    """Its owner lays out `buttons`. The last page is of similar albums or artists, found when it is first seen."""

    def __init__(self, hub: Hub, pages: dict[str, QWidget], table: SongTable, kind: Literal["album", "artist"]) -> None:
        super().__init__()
        self._hub = hub
        self._table = table
        self.similar = AlbumGrid(hub, kind)
        self._group = QButtonGroup(self)
        for name, page in (pages | {f"Similar {kind}s": self.similar}).items():
            self._group.addButton(tab := button(name, None, kind="tab"), self.addWidget(page))
            tab.setCheckable(True)
        self.buttons = self._group.buttons()
        self._group.idClicked.connect(self.turn_to)
        self.turn_to(0)

    def turn_to(self, place: int) -> None:
        self.buttons[place].setChecked(True)
        self.setCurrentIndex(place)
        self._hub.background.drop(self)
        if self.currentWidget() is self.similar:
            self._show([], "Comparing…")
            grouping: Literal["albums", "artists"] = "albums" if self.similar.kind == "album" else "artists"
            find = partial(similar_groups, self._hub.library, grouping, self._table.ids, _SIMILAR_GROUPS)
            self._hub.background.run("think", find, self._show, key=self)

    def _show(self, groups: list[SongGroup], advice: str = "There is nothing to compare with yet.") -> None:
        self.similar.advice = advice
        self.similar.show_albums(groups)
        self.similar.viewport().update()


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
            menu_button("More for this album", lambda menu: hub.fill_song_menu(menu, table.ids)),
            None,
        )
        back = button("Back", hub.go_back, "arrow-left", "tab")
        words = column(None, row((self.title, 1), back), self.artist, self._facts, 8, buttons, None, gap=4)
        self.tabs = tabs = _Tabs(hub, {"Songs": table}, table, "album")
        top = row(self._cover, (words, 1), gap=20)
        self.setLayout(column(top, row(*tabs.buttons, None, gap=4), (tabs, 1), gap=10, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, SongGroup)
        self._show(subject)
        self.tabs.turn_to(0)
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


class ArtistView(View):
    topics: ClassVar = {Topic.INDEX}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.name = Line(kind="title")
        self._count = Line(kind="dim")
        self.grid = AlbumGrid(hub)
        self.table = table = SongTable(hub, "Artist", ("title", "album", "year", "rating", "plays", "duration"))
        self.tabs = tabs = _Tabs(hub, {"Songs": table, "Albums": self.grid}, table, "artist")
        self._cover = Cover(hub.covers, 64)
        self.setFocusProxy(table)
        heading = row(
            self._cover,
            6,
            (column(Line("Artist", "eyebrow"), self.name, gap=2), 1),
            button("Play", table.play, "play", "primary"),
            button("More like this", lambda: hub.start_station(table.ids, f"Like {table.title}"), "radio-tower"),
            button("Back", hub.go_back, "arrow-left", "tab"),
        )
        self.setLayout(column(heading, row(*tabs.buttons, 8, (self._count, 1), gap=4), tabs, gap=10, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, str)
        self.table.title = subject
        self.name.setText(subject)
        self.tabs.turn_to(0)
        self._show(([], []))
        self.invalidate()

    def refresh(self) -> None:
        self.hub.background.run(
            "read", partial(albums_by, self.hub.library, self.table.title, settled=False), self._show, key=self
        )

    def _show(self, found: tuple[list[SongGroup], list[int]]) -> None:
        albums, song_ids = found
        self._cover.show_song(next(iter(self.hub.library.songs_by_id(song_ids[:1])), None))
        self.grid.show_albums(albums)
        self.table.show_songs(song_ids)
        self._count.setText(f"{counted(len(song_ids), 'song')} on {counted(len(albums), 'album')}" if albums else "")


class LikedView(View):
    topics: ClassVar = {Topic.HISTORY, Topic.RATINGS, Topic.REMOVALS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.table = table = SongTable(hub, _TITLE)
        table.advice = "Press the thumb in the player bar when you like a song, and it is listed here."
        table.menu_opening.connect(self._add_row_actions)
        self.setFocusProxy(table)
        self._count = Line(kind="dim")
        export = menu_button(
            "Export", lambda menu: fill_export_menu(menu, hub, "liked", _TITLE, table.ids), "export-variant", True
        )
        heading = row(
            label(_TITLE, "title"), 8, (self._count, 1), button("Play", table.play, "play", "primary"), export
        )
        self.setLayout(column(heading, table, gap=14, margins=MARGINS))

    def refresh(self) -> None:
        self.hub.background.run("read", partial(live_song_ids, self.hub.library, LIKED_SONGS), self._show, key=self)

    def _show(self, song_ids: list[int]) -> None:
        self.table.show_songs(song_ids)
        self._count.setText(counted(len(song_ids), "song"))

    def _add_row_actions(self, menu: QMenu) -> None:
        unlike = partial(self.hub.library.opinions.unlike, self.table.selected_ids())
        menu.addSeparator()
        add_action(menu, "Take the like back", partial(self.hub.edit, unlike), "close")


class SimilarView(View):
    topics: ClassVar = {Topic.SIMILARITY, Topic.SPACE, Topic.KEPT_OUT, Topic.RESTS, Topic.REMOVALS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._song: Song | None = None
        self._cover = Cover(hub.covers, 60)
        self._title = Line(kind="title")
        self.table = SongTable(hub, "Similar songs")
        start = button(
            "Play more like this",
            lambda: hub.start_station([self._song.id]) if self._song else None,
            "radio-tower",
            "primary",
        )
        words = column(Line("Songs that sound like", "eyebrow"), self._title, gap=2)
        self.setLayout(column(row(self._cover, (words, 1), start, gap=16), self.table, gap=14, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, Song)
        self._song = subject
        self._cover.show_song(subject)
        self._title.setText(subject.title)
        self.table.title = f"Songs like {subject.title}"
        self._show([], "")
        self.invalidate()

    def refresh(self) -> None:
        if song := self._song:
            self.hub.background.run(
                "think",
                lambda: [near.id for near in self.hub.library.similar(song, _COUNT)],
                self._show,
                key=self,
                on_error=lambda message: self._show([], message),
            )

    def _show(self, ids: list[int], advice: str = "There is no other song to compare it with yet.") -> None:
        self.table.advice = advice
        self.table.show_songs(ids)

"""Home: one button, the box for asking, the day's mixes, and some albums."""

from datetime import datetime
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QScrollArea

from playlistgen.app.mixes.home import HomeAlbums, home_albums
from playlistgen.app.mixes.stored import Mix, MixKind, shown_mixes, stored_day
from playlistgen.app.stations.starting import station_from_words
from playlistgen.app.stations.station import Station
from playlistgen.app.wishes.answer import WishedSongs
from playlistgen.domain import SongGroup, Status, Topic, counted
from playlistgen.gui.home.mixes import MIX_ABOUT, fill_mix_menu, hide_mix
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.library.album_grid import AlbumGrid
from playlistgen.gui.songs.wishing import EXAMPLES, WishBox
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import Line, column, label, panel, row

_ALBUMS = {"played": "Played lately", "suggested": "Albums for you", "added": "Added lately"}
_CARD = 136
_ENOUGH = 15  # songs for a mix


def _part_of_day(hour: int) -> str:
    return "morning" if 5 <= hour < 12 else "afternoon" if 12 <= hour < 18 else "evening"


class MixGrid(AlbumGrid):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub, "mix", _CARD, most_rows=3)
        self.setAccessibleName("Today’s mixes")
        self.mixes: list[Mix] = []

    def show_mixes(self, mixes: list[Mix]) -> None:
        self.mixes = mixes
        abouts = [", ".join(mix.artists) or MIX_ABOUT[mix.kind] for mix in mixes]
        self.show_albums(
            [SongGroup.of(mix.title, mix.song_ids, about) for mix, about in zip(mixes, abouts, strict=True)]
        )

    def open(self, place: int) -> None:
        self.hub.go("mix", self.mixes[place].name)

    def fill_menu(self, menu: QMenu, place: int) -> None:
        fill_mix_menu(menu, self.hub, self.mixes[place])


class HomeView(View):
    topics: ClassVar = {Topic.PLAYLISTS, Topic.RESTS, Topic.KEPT_OUT, Topic.REMOVALS}
    scanned_topics: ClassVar = {Topic.SONGS, Topic.INDEX, Topic.HISTORY}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._greeting = Line(kind="title")
        self.note = label(kind="dim", wrap=True)
        self.play = button("", self._play, "play", "primary")
        self.play.setObjectName("large")
        self.words = WishBox(hub, f"Or ask: {', '.join(EXAMPLES[:2])}, an artist…", self._on_found, wait_ms=150)
        self.words.setObjectName("large")
        self.words.escape_clears = True
        self.words.returnPressed.connect(self._ask)
        self._start = button("Play it", self._ask, "radio-tower")
        self._list = button("", lambda: hub.go("library", self._found), kind="tab")
        self._found: WishedSongs | None = None
        self._offers = panel(row(self._start, self._list, None))
        self._offers.hide()
        self.mixes = MixGrid(hub)
        self._no_mixes = label(kind="dim", wrap=True)
        self._unhide = button("Show hidden mixes", partial(hide_mix, hub, None, False), kind="tab")
        self._unhide.hide()
        self.albums = {name: AlbumGrid(hub, "album", _CARD, most_rows=1) for name in _ALBUMS}
        self._sections = {
            name: panel(column(row(9, label(_ALBUMS[name], "heading")), grid, gap=4))
            for name, grid in self.albums.items()
        }
        for section in self._sections.values():
            section.hide()
        top = column(
            self._greeting, self.note, 6, row(self.play, (self.words, 1), gap=12), self.words.chips, self._offers
        )
        mixes = column(
            row(9, label("Today’s mixes", "heading"), None, self._unhide),
            row(9, (self._no_mixes, 1)),
            self.mixes,
            gap=4,
        )
        page = column(
            row(9, (top, 1), 9, gap=0),
            6,
            mixes,
            *self._sections.values(),
            None,
            gap=14,
            margins=(MARGINS[0] - 9, MARGINS[1]),
        )
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(content := panel(page))
        content.setAutoFillBackground(False)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(scroll))
        hub.state_changed.connect(self._show_button)
        hub.scanner.finished.connect(self.invalidate)
        self._show_button()

    def present(self, subject: object) -> None:
        self.invalidate()

    def _show_button(self) -> None:
        state = self.hub.state
        part = _part_of_day(datetime.now().hour)
        self._greeting.setText(f"Good {part}")
        theme.set_icon(self.play, "volume-high" if state.playing else "play", "on_accent")
        self.play.setText(" Show what’s playing" if state.playing else f" Play for this {part}")

    def _play(self) -> None:
        if not self.hub.state.playing:
            self.hub.jukebox.play_station(Station.my_mix(self.hub.library))
        self.hub.go("now playing")

    def _on_found(self, found: WishedSongs) -> None:
        self._found = found
        self._list.setText(f"Show {counted(len(found.song_ids), 'song')}")
        self._offers.setVisible(bool(found.song_ids))

    def _ask(self) -> None:
        def play(station: Station) -> None:
            self.words.clear()
            self.hub.play_from_seed(station)

        start = partial(station_from_words, self.hub.library, self.words.text(), keep=False)
        self.hub.edit(start, play, self.words.chips.show_remark)

    def refresh(self) -> None:
        library = self.hub.library
        run = self.hub.background.run
        self._show_button()
        run(
            "read",
            lambda: (shown_mixes(library), stored_day(library).mixes),
            lambda both: self._show_mixes(*both),
            key=self,
        )
        self.hub.indexer.do_first("albums")
        run("read on", partial(home_albums, library), self._show_albums, key=self.play)
        run("read on", library.counts, self._show_note, key=self.note)

    def _show_mixes(self, mixes: list[Mix], stored: list[Mix]) -> None:
        self.mixes.show_mixes(mixes)
        self._unhide.setVisible(any(mix.is_hidden and mix.song_ids for mix in stored))
        self._no_mixes.setVisible(not any(mix.kind is MixKind.DAILY for mix in stored))

    def _show_note(self, counts: dict[Status, int]) -> None:
        ready, pending = counts[Status.READY], counts[Status.PENDING]
        self._no_mixes.setText(
            "They are being made…" if ready >= _ENOUGH else f"They appear once {_ENOUGH} songs are analysed."
        )
        if pending:
            self.note.setText(
                f"{ready:,} of your {ready + pending:,} songs are analysed. The mixes get better as the rest follow."
            )
        elif counts[Status.OFFLINE] and not ready:
            self.note.setText("Your songs are offline. Plug in their drive, or add the folder that they have moved to.")
        else:
            self.note.setText("Skip what you don’t want, and it learns what you do.")

    def _show_albums(self, albums: HomeAlbums) -> None:
        for name, own in albums._asdict().items():
            self.albums[name].show_albums(own)
            self._sections[name].setVisible(bool(own))

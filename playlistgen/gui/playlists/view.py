"""One saved playlist."""

from functools import partial
from typing import ClassVar

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from playlistgen.app.playlists.finishing import fit_playlist, replace_in, topped_up
from playlistgen.app.playlists.generate import Length
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import LiveRule, Shape
from playlistgen.domain import Song, Topic, counted, long_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.playlists.actions import add_songs
from playlistgen.gui.playlists.exporting import fill_export_menu
from playlistgen.gui.playlists.generating import ask_length
from playlistgen.gui.playlists.live import LiveDialog
from playlistgen.gui.playlists.shaping import CurveView, ShapeDialog
from playlistgen.gui.songs.dragging import RowDrops
from playlistgen.gui.songs.song_chooser import SongChooser
from playlistgen.gui.songs.song_model import COLUMNS, Column, SongModel
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.gui.widgets.layout import Line, column, row, tip

_LIVE_TOPICS = {Topic.SONGS, Topic.HISTORY, Topic.RATINGS, Topic.SHELVES}
_MOST_ON_THE_CURVE = 1000


class _NumberedSongs(SongModel):
    columns = (Column("place", "No.", str, 52, numeric=True), *COLUMNS)

    def text_at(self, row: int, column: Column, song: Song) -> str:
        return str(row + 1) if column.key == "place" else column.value(song)


class PlaylistView(View):
    topics: ClassVar = {Topic.PLAYLISTS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.playlist = Playlist(hub.library, 0)
        self._kind = Line(kind="eyebrow")
        self.name = Line(kind="title")
        self.size_line = Line(kind="dim")
        self.table = SongTable(
            hub, "Playlist", ("title", "artist", "album", "tempo", "rating", "duration"), _NumberedSongs(hub)
        )
        self.table.show_column("place", True)
        self.table.delete_pressed.connect(self._remove)
        self.table.menu_opening.connect(self._add_row_actions)
        self.table.selectionModel().selectionChanged.connect(self._mark_selection)
        self.curve = CurveView(drawable=False)
        self.curve.setMaximumHeight(150)
        self.curve.song_clicked.connect(lambda place: self.table.select_rows([place]))
        RowDrops(self.table, self._drop)
        for keys, step in (("Alt+Up", -1), ("Alt+Down", 1)):
            QShortcut(QKeySequence(keys), self, partial(self._nudge, step))
        self._play = button("Play", self.table.play, "play", "primary")
        self._add = button("Add songs", self._choose, "plus")
        self._change = button("Change", self._change_recipe, "pencil-outline")
        self._swap = button("Swap song", self._replace, "swap-horizontal")
        self._export = menu_button("Export", self._fill_export_menu, "export-variant", True)
        words = column(self._kind, self.name, gap=2)
        heading = row((words, 1), self._play, self._export, menu_button("More for this playlist", self._fill_menu))
        tools = row((self.size_line, 1), self._swap, self._change, self._add)
        self.setLayout(column(heading, tools, (self.curve, 1), (self.table, 4), gap=8, margins=MARGINS))
        hub.changed.connect(
            lambda topics: self.invalidate() if topics & _LIVE_TOPICS and self.playlist.is_live else None
        )

    def _fill_export_menu(self, menu: QMenu) -> None:
        fill_export_menu(menu, self.hub, self.playlist.subject, self.playlist.name, self.table.ids)

    def present(self, subject: object) -> None:
        assert isinstance(subject, int)
        if subject != self.playlist.id:
            self.playlist = Playlist(self.hub.library, subject)
            self.table.show_songs([])
        self.invalidate()

    def refresh(self) -> None:
        playlist = self.playlist
        if not (name := playlist.name):
            self.hub.go("library")
            return
        recipe = playlist.recipe
        self.name.setText(name)
        self.table.title = name
        self._add.setVisible(not playlist.is_live)
        self._change.setVisible(recipe is not None)
        for part in (self.curve, self._swap):
            part.setVisible(isinstance(recipe, Shape))
        if isinstance(recipe, LiveRule):
            self._kind.setText(f"Live playlist  ·  {recipe.search or 'all songs'}")
            self.table.advice = "No song matches at the moment."
            self.hub.background.run("read", self._read_songs, lambda found: self._show_songs(*found), key=self)
            return
        self.hub.background.drop(self)
        self._kind.setText("Playlist")
        self.table.advice = "Drag songs onto this playlist in the sidebar, or press “Add songs”."
        self._show_songs(*self._read_songs())
        if recipe:
            self.curve.show_curve(recipe.curve)
            self.curve.show_songs(recipe, self.hub.library.songs_by_id(self.table.ids[:_MOST_ON_THE_CURVE]))
        self._mark_selection()

    def _read_songs(self) -> tuple[list[int], float]:
        song_ids = self.playlist.song_ids
        return song_ids, self.hub.library.total_duration(song_ids)

    def _show_songs(self, song_ids: list[int], seconds: float) -> None:
        self.table.show_songs(song_ids)
        self.size_line.setText(f"{counted(len(song_ids), 'song')}  ·  {long_time(seconds)}")
        for control in (self._play, self._export):
            control.setEnabled(bool(song_ids))

    def _mark_selection(self) -> None:
        self.curve.marked = rows = self.table.selected_rows()[:_MOST_ON_THE_CURVE]
        self.curve.update()
        self._swap.setEnabled(len(rows) == 1)
        self._swap.setToolTip(tip("For another that fits there" if len(rows) == 1 else "Select a song first"))

    def _change_recipe(self) -> None:
        (LiveDialog if self.playlist.is_live else ShapeDialog)(self.hub, playlist=self.playlist).open()

    def _replace(self) -> None:
        def tell(song: Song) -> str:
            self.table.select_rows([place])
            return f"“{song.title}” has taken its place."

        place = self.table.selected_rows()[0]
        self.hub.change(partial(replace_in, self.playlist, place), tell)

    def _top_up(self, more: Length) -> None:
        playlist = self.playlist
        self.hub.change(
            lambda: playlist.set_songs(topped_up(playlist.library, playlist.song_ids, more)),
            "Topped up with similar songs.",
        )

    def _fit(self, length: Length) -> None:
        self.hub.change(partial(fit_playlist, self.playlist, length), lambda _: f"Now {self.size_line.text()}.")

    def _choose(self) -> None:
        SongChooser(
            self, self.hub, "Add songs to the playlist", "Add", partial(add_songs, self.hub, self.playlist)
        ).open()

    def _drop(self, song_ids: list[int], place: int, from_here: bool) -> None:
        if from_here:
            self._rearrange(place)
        else:
            add_songs(self.hub, self.playlist, song_ids, place)

    def _nudge(self, step: int) -> None:
        if rows := self.table.selected_rows():
            self._rearrange(max(0, rows[0] - 1) if step < 0 else rows[-1] + 2)

    def _rearrange(self, before: int) -> None:
        self.hub.edit(partial(self.playlist.rearrange, self.table.selected_rows(), before))

    def _remove(self) -> None:
        if rows := self.table.selected_rows():
            self.table.clearSelection()  # or a second press would remove the songs that move up
            self.hub.change(partial(self.playlist.remove, rows), f"{counted(len(rows), 'song')} removed.")

    def _add_row_actions(self, menu: QMenu) -> None:
        if self.playlist.is_live:
            return
        menu.addSeparator()
        replace = add_action(menu, "Replace with a similar song", self._replace, "swap-horizontal")
        replace.setEnabled(len(self.table.selected_rows()) == 1)
        add_action(menu, "Move up\tAlt+Up", partial(self._nudge, -1), "arrow-up")
        add_action(menu, "Move down\tAlt+Down", partial(self._nudge, 1), "arrow-down")
        add_action(menu, "Remove from this playlist", self._remove, "close")

    def _fill_menu(self, menu: QMenu) -> None:
        hub = self.hub
        playlist = self.playlist
        name = self.playlist.name

        def rename(new: str) -> None:
            hub.change(lambda: playlist.rename(new), "Renamed.")

        start = add_action(
            menu, "Start a station from it", lambda: hub.start_station(self.table.ids, name), "radio-tower"
        )
        start.setEnabled(bool(self.table.ids))
        if self.table.ids and not playlist.is_live:
            top_up = partial(
                ask_length, self, "Top up", "Add this much, like the songs that are there:", 10, self._top_up
            )
            prompt = "Songs go from the end, or similar ones are added, until it has:"
            add_action(menu, "Top up…", top_up, "playlist-plus")
            add_action(
                menu,
                "Fit to a length…",
                partial(ask_length, self, "Fit", prompt, len(self.table.ids), self._fit),
                "ruler",
            )
        add_action(menu, "Rename…", lambda: ask_name(self, "Rename playlist", name, rename), "pencil-outline")
        add_action(menu, "Delete", lambda: hub.change(playlist.delete, f"Deleted “{name}”."), "delete-outline")

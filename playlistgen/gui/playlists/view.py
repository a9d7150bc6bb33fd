"""One saved playlist."""

from functools import partial
from typing import ClassVar

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from playlistgen.app.playlists import Playlist
from playlistgen.domain import Topic, counted, long_time
from playlistgen.gui.hub import MARGINS, Hub, View
from playlistgen.gui.playlists.actions import add_songs, change_playlist, undo_playlist_change
from playlistgen.gui.playlists.exporting import fill_export_menu
from playlistgen.gui.songs import RowDrops, SongChooser, SongTable
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.gui.widgets.labels import Line
from playlistgen.gui.widgets.layout import column, row


class PlaylistView(View):
    topics: ClassVar = {Topic.PLAYLISTS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.playlist = Playlist(hub.library, 0)
        self.name = Line(kind="title")
        self.size_line = Line(kind="dim")
        self.table = SongTable(hub, "Playlist", ("title", "artist", "album", "tempo", "duration"))
        self.table.advice = "Drag songs onto this playlist in the sidebar, or press “Add songs”."
        self.table.delete_pressed.connect(self._remove)
        self.table.menu_opening.connect(self._add_row_actions)
        RowDrops(self.table, self._drop)
        for keys, step in (("Alt+Up", -1), ("Alt+Down", 1)):
            QShortcut(QKeySequence(keys), self, partial(self._nudge, step))
        self._play = button("Play", self.table.play, "play", "primary")
        self._export = menu_button(
            "Export",
            lambda menu: fill_export_menu(menu, hub, self.playlist.name, self.table.ids),
            "export-variant",
            True,
        )
        heading = row(
            (column(Line("Playlist", "eyebrow"), self.name, self.size_line, gap=2), 1),
            self._play,
            button("Add songs", self._choose, "plus"),
            self._export,
            menu_button("More for this playlist", self._fill_menu),
        )
        self.setLayout(column(heading, self.table, gap=14, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, int)
        if subject != self.playlist.id:
            self.playlist = Playlist(self.hub.library, subject)
            self.table.show_songs([])
        self.invalidate()

    def refresh(self) -> None:
        if not (name := self.playlist.name):
            self.hub.go("library")
            return
        song_ids = self.playlist.song_ids
        self.name.setText(name)
        self.table.title = name
        self.table.show_songs(song_ids)
        seconds = self.hub.library.total_duration(song_ids)
        self.size_line.setText(f"{counted(len(song_ids), 'song')}  ·  {long_time(seconds)}")
        for control in (self._play, self._export):
            control.setEnabled(bool(song_ids))

    def undo(self) -> bool:
        undo_playlist_change(self.hub)
        return True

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
            change_playlist(self.hub, partial(self.playlist.remove, rows), f"{counted(len(rows), 'song')} removed.")

    def _add_row_actions(self, menu: QMenu) -> None:
        menu.addSeparator()
        add_action(menu, "Move up\tAlt+Up", partial(self._nudge, -1), "arrow-up")
        add_action(menu, "Move down\tAlt+Down", partial(self._nudge, 1), "arrow-down")
        add_action(menu, "Remove from this playlist", self._remove, "close")

    def _fill_menu(self, menu: QMenu) -> None:
        hub = self.hub
        playlist = self.playlist
        name = self.playlist.name

        def rename(new: str) -> None:
            change_playlist(hub, lambda: playlist.rename(new), "Renamed.")

        start = add_action(
            menu, "Start a station from it", lambda: hub.start_station(self.table.ids, name), "radio-tower"
        )
        start.setEnabled(bool(self.table.ids))
        add_action(menu, "Rename…", lambda: ask_name(self, "Rename playlist", name, rename), "pencil-outline")
        add_action(
            menu, "Delete", lambda: change_playlist(hub, playlist.delete, f"Deleted “{name}”."), "delete-outline"
        )

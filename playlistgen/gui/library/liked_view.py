"""The songs that were liked on any station, or loved in another player."""

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QMenu

from playlistgen.app.playlists import LIKED_SONGS, live_song_ids
from playlistgen.domain import Topic, counted
from playlistgen.gui.hub import MARGINS, Hub, View
from playlistgen.gui.playlists import fill_export_menu
from playlistgen.gui.songs import SongTable
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.labels import Line, label
from playlistgen.gui.widgets.layout import column, row

_TITLE = "Liked songs"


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

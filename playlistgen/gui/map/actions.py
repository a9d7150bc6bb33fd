"""Changing the map, from wherever a song is shown."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QMenu

from playlistgen.app.groups.learning import Outcome
from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Carry, Journey
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action


def change_map(hub: Hub, song_ids: Sequence[int], change: Callable[[list[Song]], Outcome], done: str) -> None:
    hub.change(lambda: change(hub.library.songs_by_id(song_ids)), lambda outcome: f"{done} {outcome}")


def fill_map_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int]) -> None:
    songs = hub.library.songs_by_id(song_ids[:3])
    on_map = menu.addMenu(theme.icon("hexagon-multiple-outline", "dim"), "Map")
    add_action(on_map, "Move to another cell…", lambda: hub.go("map", Carry(song_ids)))
    add_action(on_map, "Doesn’t belong here", lambda: change_map(hub, song_ids, hub.song_map.move_out, "Moved out."))
    if hub.shelves.any_pinned(song_ids):
        add_action(on_map, "Unpin", lambda: change_map(hub, song_ids, hub.song_map.unpin, "Unpinned."))
    if len(songs) <= 2:
        text = "Journey between these two" if len(songs) == 2 else "Journey from here to…"
        add_action(on_map, text, lambda: hub.go("map", Journey(*songs)))

"""What can be done with songs, wherever they are shown."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from playlistgen.app.station import Station
from playlistgen.domain import Song, counted
from playlistgen.gui import theme
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets import add_action

MOST_SEEDS = 500


def enqueue(hub: Hub, song_ids: Sequence[int], at: int | None = None) -> None:
    hub.jukebox.enqueue(song_ids, at)
    hub.notify(f"{counted(len(song_ids), 'song')} queued.")


def add_seeds(hub: Hub, station: Station, song_ids: Sequence[int]) -> None:
    hub.edit(
        lambda: station.set_seeds([*station.seeds, *hub.library.songs_by_id(song_ids[:MOST_SEEDS])]),
        lambda _: hub.notify(f"“{station.name}” will play more like {'this' if len(song_ids) == 1 else 'these'}."),
    )


def start_station(hub: Hub, song_ids: Sequence[int], name: str = "") -> None:
    songs = hub.library.songs_by_id(song_ids[:: -(-len(song_ids) // MOST_SEEDS)])
    # One silent track must not keep an album from starting a station; alone, it gets its explanation.
    hub.start_station([song for song in songs if song.status in ("ready", "pending")] or songs, name)


def _show_folder(song: Song) -> None:
    QDesktopServices.openUrl(QUrl.fromEncoded(song.path.parent.as_uri().encode()))


def fill_song_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int]) -> None:
    songs = hub.library.songs_by_id(song_ids[:1])
    if not songs:
        return
    single = songs[0] if len(song_ids) == 1 else None
    add_action(menu, "Play next", lambda: enqueue(hub, song_ids, 0), "playlist-play")
    add_action(menu, "Add to queue", lambda: enqueue(hub, song_ids), "playlist-plus")
    menu.addSeparator()
    these = "this" if single else "these"
    add_action(menu, f"Play more like {these}", lambda: start_station(hub, song_ids), "radio-tower")
    stations = menu.addMenu(theme.icon("sprout-outline", "dim"), "Add to a station")
    for station in Station.all(hub.library):
        add_action(stations, station.name, partial(add_seeds, hub, station, song_ids))
    if single:
        add_action(menu, "Similar songs", lambda: hub.go("similar", single), "approximately-equal")
        menu.addSeparator()
        add_action(menu, "Show in file manager", lambda: _show_folder(single), "folder-outline")

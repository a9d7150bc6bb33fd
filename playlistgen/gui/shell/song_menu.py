"""What can be done with songs, wherever they are shown."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from playlistgen.app.playlists.generate import Length, playlist_from_seeds
from playlistgen.app.stations.starting import kept_and_recent, usable_seeds
from playlistgen.domain import MOST_STARS, Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.map.actions import fill_map_menu
from playlistgen.gui.playlists.actions import fill_playlist_menu
from playlistgen.gui.playlists.generating import GenerateDialog
from playlistgen.gui.shelves.actions import fill_shelf_menu
from playlistgen.gui.songs.queueing import enqueue
from playlistgen.gui.songs.song_chooser import choose_same_song
from playlistgen.gui.songs.song_info import SongInfo, show_in_folder
from playlistgen.gui.stations.actions import add_seeds, rest_songs
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action


def _make_playlist(hub: Hub, song_ids: Sequence[int], name: str) -> None:
    def make(length: Length, words: str) -> list[Song]:
        return playlist_from_seeds(hub.library, usable_seeds(hub.library, song_ids), length, words=words)

    GenerateDialog(hub.window, hub, name, make).open()


def _sub_menu(menu: QMenu, text: str, icon: str) -> QMenu:
    return menu.addMenu(theme.icon(icon, "dim"), text)


def _fill_show_menu(menu: QMenu, hub: Hub, song: Song) -> None:
    add_action(menu, "Its album", partial(hub.show_album, song.id), "album")
    if song.artist:
        add_action(menu, "Its artist", partial(hub.show_artist, song.artist), "account-music-outline")
    add_action(menu, "Similar songs", partial(hub.go, "similar", song), "approximately-equal")
    add_action(menu, "On the map", partial(hub.go, "map", song), "hexagon-multiple-outline")
    add_action(menu, "In the file manager", partial(show_in_folder, song), "folder-outline")


def fill_song_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int]) -> None:
    songs = hub.library.songs_by_id(song_ids[:1])
    if not songs:
        return
    single = songs[0] if len(song_ids) == 1 else None
    add_action(menu, "Play next", lambda: enqueue(hub, song_ids, 0), "playlist-play")
    add_action(menu, "Add to queue", lambda: enqueue(hub, song_ids), "playlist-plus")
    these = "this" if single else "these"
    add_action(menu, f"Play more like {these}", lambda: hub.start_station(song_ids), "radio-tower")
    menu.addSeparator()
    ratings = _sub_menu(menu, "Rating", "star-outline")
    for stars in reversed(range(MOST_STARS + 1)):
        chosen = single is not None and stars == (single.rating or 0)
        add_action(ratings, "★" * stars or "None", partial(hub.rate, song_ids, stars), checked=chosen)
    fill_playlist_menu(menu, hub, song_ids)
    fill_shelf_menu(_sub_menu(menu, "Put on a shelf", "bookshelf"), hub, song_ids)
    menu.addSeparator()
    if single:
        _fill_show_menu(_sub_menu(menu, "Show", "eye-outline"), hub, single)
    info = "Song info and tags…" if single else "Correct tags…"
    add_action(menu, info, lambda: SongInfo(hub, song_ids).open(), "information-outline")
    more = _sub_menu(menu, "More", "dots-horizontal")
    add_action(more, "Not now: rest for a month", partial(rest_songs, hub, song_ids, False), "sleep")
    add_action(more, f"Never play {these}", partial(rest_songs, hub, song_ids, True), "cancel")
    more.addSeparator()
    make = partial(_make_playlist, hub, song_ids, f"Like {songs[0].title}")
    add_action(more, f"Make a playlist from {these}…", make, "auto-fix")
    stations = _sub_menu(more, "Add to a station", "sprout-outline")
    for station in kept_and_recent(hub.library)[0]:
        add_action(stations, station.name, partial(add_seeds, hub, station, song_ids))
    fill_map_menu(more, hub, song_ids)
    if single:
        add_action(more, "Same song as…", partial(choose_same_song, hub, single), "link-variant")

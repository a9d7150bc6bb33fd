"""Changes to playlists, each reported with a way to undo it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from playlistgen.app.playlists import Playlist
from playlistgen.domain import counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action
from playlistgen.gui.widgets.dialogs import ask_name


def undo_playlist_change(hub: Hub) -> None:
    hub.edit(lambda: Playlist.undo(hub.library), lambda _: hub.notify("Undone."))


def change_playlist(hub: Hub, change: Callable[[], object], message: str) -> None:
    hub.edit(change, lambda _: hub.notify(message, partial(undo_playlist_change, hub)))


def save_playlist(hub: Hub, name: str, song_ids: Sequence[int], show: bool = False) -> None:
    def saved(playlist: Playlist) -> None:
        if show:
            hub.go("playlist", playlist.id)
        hub.notify(
            f"Saved “{playlist.name}” with {counted(len(song_ids), 'song')}.", partial(undo_playlist_change, hub)
        )

    hub.edit(lambda: Playlist.create(hub.library, name, song_ids, renumber=True), saved)


def new_playlist(hub: Hub, song_ids: Sequence[int] = ()) -> None:
    ask_name(hub.window, "New playlist", "", lambda name: save_playlist(hub, name, song_ids, show=not song_ids))


def add_songs(hub: Hub, playlist: Playlist, song_ids: Sequence[int], at: int | None = None) -> None:
    message = f"{counted(len(song_ids), 'song')} added to “{playlist.name}”."
    change_playlist(hub, lambda: playlist.add(song_ids, at), message)


def fill_playlist_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int]) -> None:
    playlists = menu.addMenu(theme.icon("playlist-music-outline", "dim"), "Add to a playlist")
    add_action(playlists, "New playlist…", partial(new_playlist, hub, song_ids), "plus")
    for playlist in Playlist.all(hub.library):
        add_action(playlists, playlist.name, partial(add_songs, hub, playlist, song_ids))

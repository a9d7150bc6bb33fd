"""Changes to playlists, each reported with a way to undo just that change."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QMessageBox

from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import Recipe
from playlistgen.domain import counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action
from playlistgen.gui.widgets.dialogs import ask_name, message_box


def save_playlist(
    hub: Hub, name: str, song_ids: Sequence[int], show: bool = False, recipe: Recipe | None = None
) -> None:
    def saved(playlist: Playlist) -> str:
        if show:
            hub.go("playlist", playlist.id)
        return f"Saved “{playlist.name}”" + ("." if playlist.is_live else f" with {counted(len(song_ids), 'song')}.")

    hub.change(partial(Playlist.create, hub.library, name, song_ids, True, recipe), saved)


def new_playlist(hub: Hub, song_ids: Sequence[int]) -> None:
    ask_name(hub.window, "New playlist", "", lambda name: save_playlist(hub, name, song_ids))


def add_songs(hub: Hub, playlist: Playlist, song_ids: Sequence[int], at: int | None = None) -> None:
    """It asks first if some of them are there already."""

    def add(chosen: Sequence[int]) -> None:
        hub.change(partial(playlist.add, chosen, at), f"{counted(len(chosen), 'song')} added to “{playlist.name}”.")

    there = set(playlist.song_ids)
    new = [id_ for id_ in song_ids if id_ not in there]
    if len(new) == len(song_ids):
        add(song_ids)
        return
    repeats = len(song_ids) - len(new)
    which = (
        "This song is"
        if len(song_ids) == 1
        else f"{repeats:,} of these {len(song_ids):,} songs {'is' if repeats == 1 else 'are'}"
    )
    box = message_box(hub.window, f"{which} in “{playlist.name}” already.")
    box.addButton("Add all" if new else "Add again", QMessageBox.ButtonRole.ActionRole).clicked.connect(
        lambda: add(song_ids)
    )
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    if new:
        box.setDefaultButton(others := box.addButton("Add only the others", QMessageBox.ButtonRole.AcceptRole))
        others.clicked.connect(lambda: add(new))
    box.finished.connect(box.deleteLater)
    box.open()


def fill_playlist_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int]) -> None:
    playlists = menu.addMenu(theme.icon("playlist-music-outline", "dim"), "Add to a playlist")
    add_action(playlists, "New playlist…", partial(new_playlist, hub, song_ids), "plus")
    for playlist in Playlist.all(hub.library):
        if not playlist.is_live:
            add_action(playlists, playlist.name, partial(add_songs, hub, playlist, song_ids))

"""Saying which songs are one recording, and forgetting songs for good."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from playlistgen.domain import Song, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets.dialogs import confirm


def settle_songs(hub: Hub, song: Song, other_id: int, same: bool) -> None:
    others = "".join(f" with “{other.caption}”" for other in hub.library.songs_by_id([other_id]))
    outcome = f"now shares its history{others}" if same else "keeps its own history"
    settle = hub.library.same_song if same else hub.library.not_same_song
    hub.change(partial(settle, song.id, other_id), f"“{song.title}” {outcome}.")


def forget_songs(parent: QWidget, hub: Hub, find: Callable[[], Sequence[int]], kind: str) -> None:
    """After saying what would be lost. `find` gives the songs, and may be slow."""

    def look() -> tuple[Sequence[int], str]:
        song_ids = find()
        return song_ids, hub.library.loss(song_ids)

    def ask(found: tuple[Sequence[int], str]) -> None:
        song_ids, loss = found
        if not song_ids:
            hub.notify("Songs that are in doubt, or only in the cloud, are kept.")
        if not (song_ids and isValid(parent)):
            return
        lost = f"You lose {loss}. That cannot be undone." if loss else "You lose no stars, plays or playlist places."
        question = f"Forget {counted(len(song_ids), kind)} for good?\n\n{lost}"
        confirm(parent, question, "Forget", lambda: hub.edit(lambda: hub.library.forget(song_ids)))

    hub.background.run("read", look, ask)

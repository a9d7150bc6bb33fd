"""Adding songs to the queue."""

from collections.abc import Sequence

from playlistgen.domain import counted
from playlistgen.gui.hub import Hub


def enqueue(hub: Hub, song_ids: Sequence[int], at: int | None = None) -> None:
    hub.jukebox.enqueue(song_ids, at)
    hub.notify(f"{counted(len(song_ids), 'song')} queued.")

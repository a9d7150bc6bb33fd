"""Adding songs to the queue, and the other keys that work in every list of songs."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from playlistgen.domain import counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets.stars import stars_typed


def enqueue(hub: Hub, song_ids: Sequence[int], at: int | None = None) -> None:
    hub.jukebox.enqueue(song_ids, at)
    hub.notify(f"{counted(len(song_ids), 'song')} queued.")


def handle_song_key(hub: Hub, event: QKeyEvent, selected_ids: Callable[[], list[int]]) -> bool:
    """Returns whether the key was one of them."""
    stars = stars_typed(event)
    queues = event.text().lower() == "q"
    asks = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and event.modifiers() & Qt.KeyboardModifier.AltModifier
    if not (stars is not None or queues or asks) or not (song_ids := selected_ids()):
        return False
    if stars is not None:
        hub.rate(song_ids, stars)
    elif queues:
        enqueue(hub, song_ids, 0 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else None)
    else:
        from playlistgen.gui.songs.song_info import SongInfo  # not needed at launch

        SongInfo(hub, song_ids).open()
    return True

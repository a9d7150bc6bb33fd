"""What one view may ask another to show."""

from collections.abc import Sequence
from dataclasses import dataclass

from playlistgen.domain import Song


@dataclass(frozen=True)
class Carry:
    """Asks the map view for a place for these songs."""

    song_ids: Sequence[int]


@dataclass(frozen=True)
class Journey:
    """Asks the map view for a journey. Without a goal, the listener clicks one."""

    start: Song
    goal: Song | None = None


@dataclass(frozen=True)
class ShowShelf:
    """Asks the map view to show this shelf's territory or district."""

    shelf: int

"""When the music should fade out and stop."""

import time
from dataclasses import dataclass
from enum import StrEnum

from playlistgen.domain import Song


class SleepAfter(StrEnum):
    SONG = "song"
    ALBUM = "album"


@dataclass(frozen=True)
class SleepTimer:
    after: SleepAfter | None = None
    deadline: float | None = None  # by `time.monotonic`

    def __bool__(self) -> bool:
        return self.after is not None or self.deadline is not None

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(self.deadline - time.monotonic(), 0.0)

    def falls_between(self, song: Song, following: Song | None) -> bool:
        album_goes_on = following is not None and following.id != song.id and following.shares_album_with(song)
        return self.after is SleepAfter.SONG or (self.after is SleepAfter.ALBUM and not album_goes_on)

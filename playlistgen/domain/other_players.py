"""Another player's library, as far as it can be brought along."""

import time
from dataclasses import dataclass
from typing import Literal, NamedTuple

MOST_FOREIGN_SONGS = 2_000_000
_MOST_PLAYS = 10**7


class PastUse(NamedTuple):
    """What the listener did with a song in another player. Times are Unix seconds."""

    rating: int | None = None
    loved: int = 0  # -1 for disliked
    plays: int = 0
    skips: int = 0
    added: float | None = None
    played: float | None = None


def sane_count(number: float) -> int:
    return int(number) if 0 < number <= _MOST_PLAYS else 0


def sane_time(seconds: float) -> float | None:
    """Players write 0 or -1 for never, and iTunes the day in 2040 on which its clock ends."""
    return float(seconds) if 0 < seconds < time.time() + 86_400 else None


class ForeignSong(NamedTuple):
    location: str  # a file's URI; empty for a song that was only streamed
    title: str = ""
    artist: str = ""
    album: str = ""
    seconds: float = 0.0
    use: PastUse = PastUse()
    start: float | None = None  # for a track of a CUE sheet
    hidden: bool = False  # the player keeps its row, but shows it only in playlists


@dataclass(frozen=True)
class ForeignLibrary:
    player: str
    identity: str  # the same for a later export of the same library; empty if its file names none
    songs: list[ForeignSong]
    playlists: list[tuple[str, list[int]]]  # names, and places in `songs`


class LoggedTrack(NamedTuple):
    """A song as a listening log names it: by its tags, or by its path on a player. Unknown facts are empty."""

    artist: str
    title: str
    album: str = ""
    seconds: float = 0.0
    path: str = ""


class LoggedListen(NamedTuple):
    track: LoggedTrack
    at: float  # when it began, as far as the log says
    source: str  # the player or the service
    heard: float  # seconds, or 0 if the log does not say
    ended: Literal["played", "skipped", "stopped", "unknown"]
    zone_shift: float = 0  # what this computer's time zone has added to the time in the log

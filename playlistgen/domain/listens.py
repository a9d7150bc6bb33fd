"""Listens, and the labels that they give."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

FULL_PLAY_SHARE = 0.9


class Label(StrEnum):
    """What a listen taught."""

    PLAYED = "played"
    SKIPPED = "skipped"
    LIKED = "liked"
    DISLIKED = "disliked"

    @property
    def positive(self) -> bool:
        return self in (Label.PLAYED, Label.LIKED)

    @property
    def deliberate(self) -> bool:
        return self in (Label.LIKED, Label.DISLIKED)

    @property
    def opposite(self) -> "Label":
        if self.deliberate:
            return Label.DISLIKED if self.positive else Label.LIKED
        return Label.SKIPPED if self.positive else Label.PLAYED


class Ending(StrEnum):
    """Why a listen ended."""

    FINISHED = "finished"
    NEXT = "next"
    PREVIOUS = "previous"
    OTHER_SONG = "other song"
    NOT_NOW = "not now"
    STOPPED = "stopped"
    QUIT = "quit"
    FAILED = "failed"
    MARKED = "marked"  # judged without being played


class Learning(StrEnum):
    """Which of the implicit labels a station accepts. Likes and dislikes always count."""

    EVERYTHING = "everything"
    SKIPS = "skips"
    PAUSED = "paused"


@dataclass(frozen=True)
class Listen:
    """One hearing of a song. `ending` is None while it plays, and after a crash."""

    id: int
    song_id: int
    started_at: float
    ending: Ending | None
    heard: float
    duration: float
    label: Label | None
    unattended: int  # full plays in a row, this one included, with no sign of a listener


class Counts(NamedTuple):
    plays: int = 0
    skips: int = 0

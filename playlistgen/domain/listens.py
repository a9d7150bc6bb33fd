"""Listens, verdicts, and the labels that they give."""

from dataclasses import dataclass, field
from enum import StrEnum

BREAK_SECONDS = 2 * 3600  # ends a sitting
CLOCK_TOLERANCE_SECONDS = 3600  # what is dated further ahead comes from a wrong clock


def full_play_progress(heard: float, duration: float) -> float:
    """From 0 at the start to 1 at a full play, which is nine tenths of the song."""
    return min(1.0, heard / (0.9 * duration)) if duration > 0 else 0.0


def is_full_play(heard: float, duration: float) -> bool:
    return full_play_progress(heard, duration) >= 1


class Label(StrEnum):
    """What a listen or a verdict taught."""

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


class ListenSource(StrEnum):
    """What put a song on. A listen from another player's log has that player's name instead."""

    STATION = "station"
    CHOSEN = "chosen"
    QUEUE = "queue"  # or played at once, between others
    LIST = "list"


class Learning(StrEnum):
    """Which of the implicit labels a station accepts. Likes and dislikes always count."""

    EVERYTHING = "everything"
    SKIPS = "skips"
    PAUSED = "paused"


class Excuse(StrEnum):
    """Why a listen teaches nothing, where its ending does not tell."""

    GUESTS = "guests"
    PAUSED = "paused"
    SKIPS_ONLY = "skips only"
    SILENT = "silent"
    PASSED_OVER = "passed over"  # the listener sought past much of it
    RESUMED = "resumed"  # it was counted when the listener quit
    TAKEN_BACK = "taken back"
    SLEEP_TIMER = "sleep timer"


_WHY_NOT_COUNTED: dict[Excuse | Ending | None, str] = {
    Excuse.GUESTS: "guests",
    Excuse.PAUSED: "learning was paused",
    Excuse.SKIPS_ONLY: "learning from skips only",
    Excuse.SILENT: "the sound was off",
    Excuse.PASSED_OVER: "you jumped ahead",
    Excuse.RESUMED: "only its end, after a restart",
    Excuse.TAKEN_BACK: "you took it back",
    Excuse.SLEEP_TIMER: "the sleep timer was on",
    Ending.PREVIOUS: "you went back",
    Ending.OTHER_SONG: "you chose another",
    Ending.NOT_NOW: "not now",
    Ending.STOPPED: "you stopped",
    Ending.QUIT: "you quit",
    Ending.FAILED: "it could not be played",
}


@dataclass(frozen=True)
class Listen:
    """One hearing of a song. `ending` is None while it plays, and after a crash."""

    id: int
    song_id: int
    started_at: float
    ending: Ending | None
    heard: float
    duration: float
    label: Label | None  # played or skipped; None if it taught nothing, or a verdict was given during it
    unattended: int  # full plays in a row, this one included, with no sign of a listener
    excuse: Excuse | None = None
    source: str = ""  # empty for one from before it was stored


class Occasion(StrEnum):
    """How a verdict was given."""

    PLAYING = "playing"  # during a listen
    RECORDED = "recorded"  # by `Station.record`, on a song that was heard elsewhere
    MARKED = "marked"  # without hearing it through, as in tuning


@dataclass(frozen=True)
class Verdict:
    """A like or dislike. `label` is None once it is withdrawn, and for a song left unmarked in tuning."""

    id: int = field(compare=False)
    song_id: int
    given_at: float
    label: Label | None
    occasion: Occasion


@dataclass(frozen=True)
class HistoryEntry:
    """A listen, a verdict, or a listen with the verdict given during it."""

    song_id: int
    at: float
    listen: Listen | None
    verdict: Verdict | None
    station_id: int | None = None

    @property
    def label(self) -> Label | None:
        if self.verdict and self.verdict.label:
            return self.verdict.label
        return self.listen.label if self.listen else None

    @property
    def why_not_counted(self) -> str:
        """Empty if it has a label, is still playing, or was stored before the cause was."""
        if self.label:
            return ""
        if self.verdict and (self.listen or self.verdict.occasion is Occasion.RECORDED):
            return _WHY_NOT_COUNTED[Excuse.TAKEN_BACK]
        return _WHY_NOT_COUNTED.get(self.listen.excuse or self.listen.ending, "") if self.listen else "left unmarked"

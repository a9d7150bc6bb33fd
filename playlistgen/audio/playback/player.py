"""What a player is asked to do, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

LONGEST_CROSSFADE_SECONDS = 12
FADE_OUT_SECONDS = 8.0

# Only "unplayable" is the file's own fault.
Problem = Literal["unplayable", "unreachable", "no decoder"]


@dataclass(frozen=True)
class Track:
    path: Path
    start: float = 0.0
    end: float | None = None
    seconds: float = 0.0  # its length, if that is known
    gains: tuple[float, float] = (0.0, 0.0)  # dB, for levelling by track and by album

    def leads_into(self, other: "Track") -> bool:
        """As the tracks of a CUE sheet do."""
        return (other.path, other.start) == (self.path, self.end)


@dataclass(frozen=True)
class Output:
    volume: int = 100
    muted: bool = False
    device: str = ""  # empty for the system's default
    levelling: str = "off"  # or "track" or "album"
    equaliser: tuple[float, ...] = ()  # dB for each of its bands; empty when it is off
    crossfade: int = 0  # seconds

    @property
    def audible(self) -> bool:
        return self.volume > 0 and not self.muted


@dataclass(eq=False)
class Hearing:
    """One playing of a track. The player's thread keeps it up to date, and any thread may read it."""

    track: Track
    position: float = 0.0
    heard: float = 0.0  # seconds that reached an unmuted output
    audible: bool = False
    problem: Problem | None = None
    reason: str = ""  # for the problem


@dataclass(frozen=True)
class Follower:
    hearing: Hearing
    crossfade: float = 0.0  # seconds by which it overlaps the one before
    suggested: bool = False  # once on its way to the speakers, it is not worth a break to swap it for another such


class PlayerEvents(Protocol):
    """Called on any thread."""

    def ended(self, hearing: Hearing, follower: Hearing | None) -> None:
        """`follower` has taken over."""

    def output_missing(self, missing: bool) -> None:
        """While it is, the song holds its place. It goes on by itself unless it is paused."""

    def mixer_changed(self, volume: int, muted: bool) -> None:
        """The listener used the system's mixer."""


class Player(Protocol):
    """Any thread may call it. Every call returns at once, and takes effect in order."""

    def play(self, hearing: Hearing, paused: bool = False) -> None:
        """From `hearing.position`, in place of what is on."""

    def prepare(self, playing: Hearing, followers: Sequence[Follower], alternative: Track | None) -> None:
        """Each follower starts by itself when the one before ends well. `alternative` is only opened ahead."""

    def pause(self, paused: bool) -> None: ...

    def seek(self, position: float) -> None: ...

    def set_output(self, output: Output) -> None: ...

    def fade_out(self, by: Hearing | float | None) -> None:
        """Slowly, to silence by the end of a hearing or by a time of `time.monotonic`. None calls it off."""

    def stop(self) -> None:
        """No end is reported for a hearing that is stopped or replaced."""

    def close(self) -> None: ...

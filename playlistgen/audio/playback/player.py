"""What a player is asked to do, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol


@dataclass(frozen=True)
class Track:
    path: Path
    start: float = 0.0
    end: float | None = None
    seconds: float = 0.0  # its length, if that is known
    gains: tuple[float, float] = (0.0, 0.0)  # dB, for levelling by track and by album


@dataclass(frozen=True)
class Output:
    volume: int = 100
    muted: bool = False
    device: str = ""  # empty for the system's default
    levelling: str = "off"  # or "track" or "album"


@dataclass(eq=False)
class Hearing:
    """One playing of a track. The player's thread keeps it up to date, and any thread may read it."""

    track: Track
    position: float = 0.0
    heard: float = 0.0  # seconds that reached an unmuted output
    audible: bool = False
    problem: Literal["unplayable", "no output", "stalled"] | None = None


# Called on any thread with the hearing that ended, and the one that took over, if any.
OnEnd = Callable[[Hearing, Hearing | None], None]


class Player(Protocol):
    """Any thread may call it. Every call returns at once, and takes effect in order."""

    def play(self, hearing: Hearing, paused: bool = False) -> None:
        """From `hearing.position`, in place of what is on."""

    def prepare(self, playing: Hearing, follower: Hearing | None, alternative: Track | None) -> None:
        """Opens two tracks ahead of need. `follower` starts by itself when `playing` ends well."""

    def pause(self, paused: bool) -> None: ...

    def seek(self, position: float) -> None: ...

    def set_output(self, output: Output) -> None: ...

    def stop(self) -> None:
        """No end is reported for a hearing that is stopped or replaced."""

    def close(self) -> None: ...

"""What a player is asked to do, and what it reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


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

"""The nouns that every layer shares."""

import os
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

FULL_PLAY_SHARE = 0.9


class PlaylistgenError(Exception):
    """A failure whose message is written for the listener."""


class NotFoundError(PlaylistgenError, LookupError):
    """No such song, station, playlist or folder."""


class InputError(PlaylistgenError, ValueError):
    """A name, search, number or file that cannot be used as given."""


class StorageError(PlaylistgenError):
    """The library's database cannot be read or written."""


class DamagedError(StorageError):
    """The library's database is corrupt."""


class AudioError(PlaylistgenError):
    """A music file cannot be read, or nothing can be played."""


class UnanalysableError(AudioError):
    """A file that decodes, but is silent or too short to describe."""


class Status(StrEnum):
    READY = "ready"
    PENDING = "pending"
    UNANALYSABLE = "unanalysable"
    FAILED = "failed"
    OFFLINE = "offline"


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
class Facet:
    """A named run of values in the descriptor."""

    name: str
    size: int
    meaning: str = ""


@dataclass(frozen=True)
class Tags:
    title: str
    duration: float
    artist: str = ""
    album: str = ""
    album_artist: str = ""
    composer: str = ""
    genre: str = ""
    year: int | None = None
    disc: int | None = None
    track: int | None = None
    compilation: bool = False
    track_gain: float | None = None
    track_peak: float | None = None
    album_gain: float | None = None
    album_peak: float | None = None
    start: float = 0.0  # these two are for a track of a CUE sheet
    end: float | None = None


@dataclass(frozen=True)
class Song:
    """A stretch of a music file. Times are in seconds; `end` is None for the end of the file."""

    id: int
    path: Path
    title: str
    artist: str
    album: str
    duration: float
    status: Status
    reason: str = ""
    album_artist: str = ""
    composer: str = ""
    genre: str = ""
    year: int | None = None
    disc: int | None = None
    track: int | None = None
    tempo: float | None = None
    loudness: float | None = None
    start: float = 0.0
    end: float | None = None

    @property
    def playable(self) -> bool:
        return self.status not in (Status.FAILED, Status.OFFLINE)

    @property
    def caption(self) -> str:
        return f"{self.artist} – {self.title}" if self.artist else self.title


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


# Letters that Unicode does not decompose, but that people type without the stroke.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "\u0131": "i", "’": "'"})
# Accents, Hebrew and Arabic points, and undecodable bytes. The marks of Japanese, Thai or Hindi make another word.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ud800-\udfff\ufe00-\ufe0f]")


def fold(text: str) -> str:
    """Text without case and accents, for searching, sorting and comparing names."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN_LETTERS)


def one_line(text: str) -> str:
    """Text with line breaks and terminal control characters turned into spaces."""
    if text.isprintable():
        return text.strip()
    return " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())


def shown_path(path: str | os.PathLike[str]) -> str:
    """A path as printable text, even when its bytes are not UTF-8."""
    return one_line(os.fsencode(path).decode("utf-8", "replace"))


def unquoted_path(text: str) -> str:
    """A percent-encoded path. Bytes that are not UTF-8 survive, and on Windows simply name no file."""
    return unquote(text, errors="surrogateescape")


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def long_time(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{minutes // 60:,} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")

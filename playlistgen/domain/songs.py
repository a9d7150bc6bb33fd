"""Songs, what their files say about them, and lists of them."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from playlistgen.domain.text import fold, shown_path, split_genres

MOST_STARS = 5
# The tags that the listener can correct in the library.
CORRECTABLE = (
    "title",
    "artist",
    "album",
    "album_artist",
    "composer",
    "genre",
    "year",
    "disc",
    "track",
    "work",
    "movement",
)
_SPOKEN_GENRES = {
    *("audiobook", "audiobooks", "audiodrama", "booksspoken", "podcast", "podcasts", "speech", "spokenword"),
    *("spoken", "spokenaudio", "audiotheatre", "horbuch", "horbucher", "horspiel", "livreaudio", "audiolibro"),
}


class Status(StrEnum):
    READY = "ready"
    PENDING = "pending"
    UNANALYSABLE = "unanalysable"
    FAILED = "failed"
    OFFLINE = "offline"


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
    bpm: float | None = None
    rating: int | None = None  # stars
    plays: int = 0
    work: str = ""
    movement: str = ""
    speech: bool = False  # marked as an audiobook or a podcast, other than by its genre
    release: str = ""  # MusicBrainz's id for the album
    title_sort: str = ""
    artist_sort: str = ""
    album_sort: str = ""
    album_artist_sort: str = ""
    composer_sort: str = ""
    old_text: bool = field(default=False, compare=False)  # whether any of it was read in the encoding for old files

    @property
    def garbled(self) -> bool:
        return self.old_text and "\ufffd" in self.title + self.artist + self.album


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
    energy: int | None = None  # from 1 to 100
    heard: str = ""  # words such as "mood:calm sounds:jazz"
    work: str = ""
    movement: str = ""
    # A song stays the same song when it is played or rated.
    rating: int | None = field(default=None, compare=False)  # from 1 to 5
    plays: int = field(default=0, compare=False)  # here and in other players
    skips: int = field(default=0, compare=False)
    added: float | None = field(default=None, compare=False)  # Unix seconds
    played: float | None = field(default=None, compare=False)  # when it last was

    @property
    def folder(self) -> str:
        """The name of the folder that its file lies in."""
        return shown_path(self.path.parent.name)

    def shares_album_with(self, other: "Song") -> bool:
        same_people = self.album_artist == other.album_artist and bool(self.album and self.album_artist)
        return self.album == other.album and (same_people or self.path.parent == other.path.parent)

    @property
    def is_part_of_a_file(self) -> bool:
        """As a track of a CUE sheet is."""
        return bool(self.start or self.end)

    @property
    def playable(self) -> bool:
        return self.status not in (Status.FAILED, Status.OFFLINE)

    @property
    def caption(self) -> str:
        return f"{self.artist} – {self.title}" if self.artist else self.title


@dataclass(frozen=True)
class Lyrics:
    lines: tuple[str, ...] = ()
    times: tuple[float, ...] = ()  # when each begins; none if they are not timed


def is_spoken_genre(tag: str) -> bool:
    return any("".join(filter(str.isalpha, fold(genre))) in _SPOKEN_GENRES for genre in split_genres(tag))


def stars_of(share: float) -> int | None:
    """From a rating out of 1. Half stars are rounded up, and 0 is unrated."""
    return max(1, int(share * MOST_STARS + 0.501)) if 0 < share <= 1 else None


OneOrMoreSongs = Song | Iterable[Song]


def song_list(songs: OneOrMoreSongs) -> list[Song]:
    return [songs] if isinstance(songs, Song) else list(songs)


def rearranged(items: Sequence[int], places: Iterable[int], before: int) -> list[int]:
    """`items` with those at `places` moved in front of the one at `before`, keeping their order."""
    moving = {place for place in places if 0 <= place < len(items)}
    order = sorted(range(len(items)), key=lambda place: 1 if place in moving else 0 if place < before else 2)
    return [items[place] for place in order]


class SongGroup(NamedTuple):
    """An album, an artist, a genre, a composer or a folder."""

    title: str
    artist: str
    year: int | None
    members: bytes  # so that all the albums of a large library take a megabyte

    @classmethod
    def of(cls, title: str, song_ids: Iterable[int], artist: str = "", year: int | None = None) -> "SongGroup":
        ids = list(song_ids)
        return cls(title, artist, year, struct.pack(f"<{len(ids)}i", *ids))

    @property
    def song_ids(self) -> list[int]:
        return list(struct.unpack(f"<{len(self.members) // 4}i", self.members))

"""The one table of song fields. Searching, sorting, columns and JSON all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from playlistgen.domain.listens import Counts
from playlistgen.domain.songs import Song
from playlistgen.domain.text import clock_time


class FieldKind(Enum):
    TEXT = auto()  # searched and sorted without case and accents
    NUMBER = auto()
    COUNT = auto()  # counted from the listens
    DETAIL = auto()  # in JSON only


@dataclass(frozen=True)
class SongField:
    name: str
    kind: FieldKind
    heading: str = ""
    width: int = 0  # of its column: pixels for a number, and for text a share of the rest
    keyword: str = ""  # as in artist:bach
    also_searches: str = ""  # a second field that the keyword looks in
    example: str = ""  # of a range to search for
    wording: Callable[[Any], str] = str
    ties_by_artist: bool = False

    def text(self, song: Song, counts: Counts) -> str:
        """What its column shows."""
        value = getattr(counts if self.kind is FieldKind.COUNT else song, self.name)
        return self.wording(value) if value else ""


_TEXT, _NUMBER, _COUNT, _DETAIL = FieldKind
SONG_FIELDS = (
    SongField("id", _DETAIL),
    SongField("path", _DETAIL),
    SongField("track", _NUMBER, "#", 48),
    SongField("title", _TEXT, "Title", 5, keyword="title", ties_by_artist=True),
    SongField("artist", _TEXT, "Artist", 4, keyword="artist", also_searches="album_artist"),
    SongField("album", _TEXT, "Album", 4, keyword="album"),
    SongField("album_artist", _TEXT, "Album artist", 3),
    SongField("composer", _TEXT, "Composer", 3, keyword="composer"),
    SongField("genre", _TEXT, "Genre", 2, keyword="genre", ties_by_artist=True),
    SongField("folder", _TEXT, "Folder", 2, keyword="folder"),
    SongField("year", _NUMBER, "Year", 68, keyword="year", example="1960-1969", ties_by_artist=True),
    SongField("tempo", _NUMBER, "BPM", 68, keyword="bpm", example="120-130", wording="{:.0f}".format),
    SongField("loudness", _NUMBER, "Loudness", 96, wording="{:.0f} dB".format),
    SongField("energy", _NUMBER, "Energy", 76, keyword="energy", example="70-100"),
    SongField("plays", _COUNT, "Plays", 72),
    SongField("skips", _COUNT, "Skips", 72),
    SongField("duration", _NUMBER, "Length", 84, wording=clock_time),
    SongField("disc", _DETAIL),
    SongField("start", _DETAIL),
    SongField("end", _DETAIL),
    SongField("heard", _DETAIL),
    SongField("status", _DETAIL),
    SongField("reason", _DETAIL),
)
COLUMN_FIELDS = {field.name: field for field in SONG_FIELDS if field.kind is not FieldKind.DETAIL}
# Those that a Song holds, as against those that are worked out for a column.
STORED_FIELDS = tuple(field.name for field in SONG_FIELDS if field.name in Song.__dataclass_fields__)


def song_json(song: Song) -> dict[str, object]:
    return {name: getattr(song, name) for name in STORED_FIELDS} | {"path": str(song.path)}

"""The one table of song fields. Searching, sorting, columns and JSON all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from playlistgen.domain.heard import in_plain_words
from playlistgen.domain.songs import Song
from playlistgen.domain.text import calendar_day, clock_time, counted


class FieldKind(Enum):
    TEXT = auto()  # searched and sorted without case and accents
    NUMBER = auto()
    HISTORY = auto()  # a number that changes without the song changing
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

    def text(self, song: Song) -> str:
        """What its column shows."""
        value = getattr(song, self.name)
        return self.wording(value) if value else ""


_TEXT, _NUMBER, _HISTORY, _DETAIL = FieldKind
SONG_FIELDS = (
    SongField("id", _DETAIL),
    SongField("path", _DETAIL),
    SongField("track", _NUMBER, "#", 48),
    SongField("title", _TEXT, "Title", 5, keyword="title", ties_by_artist=True),
    SongField("artist", _TEXT, "Artist", 4, keyword="artist", also_searches="album_artist"),
    SongField("movement", _TEXT, "Movement", 4),
    SongField("work", _TEXT, "Work", 4, keyword="work"),
    SongField("album", _TEXT, "Album", 4, keyword="album"),
    SongField("album_artist", _TEXT, "Album artist", 3),
    SongField("composer", _TEXT, "Composer", 3, keyword="composer"),
    SongField("genre", _TEXT, "Genre", 2, keyword="genre", ties_by_artist=True),
    SongField("folder", _TEXT, "Folder", 2, keyword="folder"),
    SongField("year", _NUMBER, "Year", 68, keyword="year", example="1960-1969", ties_by_artist=True),
    SongField("tempo", _NUMBER, "BPM", 68, keyword="bpm", example="120-130", wording="{:.0f}".format),
    SongField("loudness", _NUMBER, "Loudness", 96, wording="{:.0f} dB".format),
    SongField("energy", _NUMBER, "Energy", 76, keyword="energy", example="70-100"),
    SongField("rating", _HISTORY, "Rating", 96, keyword="rating", example="4-5", wording="{} stars".format),
    SongField("plays", _HISTORY, "Plays", 72, keyword="plays", example="10-"),
    SongField("skips", _HISTORY, "Skips", 72, keyword="skips", example="0-2"),
    SongField("added", _HISTORY, "Added", 108, keyword="added", example="30d", wording=calendar_day),
    SongField("played", _HISTORY, "Last played", 112, keyword="played", example="90d", wording=calendar_day),
    SongField("duration", _NUMBER, "Length", 84, keyword="length", example="2:30-5:00", wording=clock_time),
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


def describe_song(song: Song) -> dict[str, str]:
    """Its history and what is heard in it, in words."""
    measures = [
        song.energy and f"energy {song.energy} of 100",
        song.tempo and f"{song.tempo:.0f} bpm",
        song.loudness and f"loudness {song.loudness:.0f} dB",
    ]
    facts = {
        "Length": clock_time(song.duration),
        "Rating": "★" * (song.rating or 0),
        "History": f"{counted(song.plays, 'play')}, {counted(song.skips, 'skip')}",
        "Last played": calendar_day(song.played) if song.played else "",
        "Added": calendar_day(song.added) if song.added else "",
        "Sounds": in_plain_words(set(song.heard.split())),
        "Measured": ", ".join(str(measure) for measure in measures if measure),
        "Problem": song.reason,
    }
    return {name: text for name, text in facts.items() if text}


def song_json(song: Song) -> dict[str, object]:
    return {name: getattr(song, name) for name in STORED_FIELDS} | {"path": str(song.path)}

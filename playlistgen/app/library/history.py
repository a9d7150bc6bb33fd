"""The one timeline of all listening: reading it, summing it up, bringing in other players' logs, and writing one."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from playlistgen.app.library.library import Library
from playlistgen.app.recordings.logs import ImportedLog, add_logs
from playlistgen.domain import (
    HistoryEntry,
    InputError,
    Label,
    ListenSource,
    LoggedListen,
    LoggedTrack,
    NotFoundError,
    Song,
    is_full_play,
    replacing,
    shown_path,
)
from playlistgen.files.listening_logs import SCROBBLER_HEADER, read_logs, scrobbler_log
from playlistgen.files.text import known_encoding
from playlistgen.store import HistoryRow


class TimelineEntry(NamedTuple):
    song: Song
    entry: HistoryEntry
    source: str  # the station that picked it, another `ListenSource`, or the player whose log it is from


def timeline(
    library: Library, count: int, until: float = math.inf, station_id: int | None = None
) -> list[TimelineEntry]:
    """Newest first. One station's has the marks of its tuning too."""
    entries = library.store.history.latest(station_id, count, until, marks=station_id is not None)
    songs = {song.id: song for song in library.songs_by_id({entry.song_id for entry in entries})}
    stations = library.store.stations.names()

    def source(entry: HistoryEntry) -> str:
        if entry.listen and entry.listen.source not in ("", ListenSource.STATION):
            return entry.listen.source
        return stations.get(entry.station_id or 0, "a deleted station")

    return [TimelineEntry(songs[entry.song_id], entry, source(entry)) for entry in entries if entry.song_id in songs]


class Summary(NamedTuple):
    """Each of the most played is given by one of its songs, with its plays."""

    songs: list[tuple[Song, int]]
    artists: list[tuple[Song, int]]
    albums: list[tuple[Song, int]]
    plays_by_hour: list[int]
    seconds: float
    picks_by_month: list[tuple[str, int, int]]  # the month, the skipped and all


def summary_of(library: Library, start: float, end: float, count: int = 5) -> Summary:
    summaries = library.store.summaries

    def most_played(kind: Literal["song", "artist", "album"]) -> list[tuple[Song, int]]:
        plays = dict(summaries.most_played(kind, start, end, count))
        return [(song, plays[song.id]) for song in library.songs_by_id(plays)]

    hours = summaries.by_hour(start, end)
    return Summary(
        most_played("song"),
        most_played("artist"),
        most_played("album"),
        [hours.get(hour, (0, 0))[0] for hour in range(24)],
        sum(seconds for _, seconds in hours.values()),
        summaries.picks_by_month(start, end),
    )


def import_logs(
    library: Library, path: Path, on_progress: Callable[[str], None], encoding: str | None = None
) -> ImportedLog:
    """`path` is one file, a zip or a folder."""
    files = read_logs(
        path,
        known_encoding(encoding) if encoding else library.encoding,
        lambda share: on_progress(f"Reading {shown_path(path.name)}… {share:.0%}"),
    )
    return add_logs(library.store, files, on_progress)


def _check_target(path: Path) -> None:
    if not path.parent.is_dir():
        raise NotFoundError(f"There is no folder at {shown_path(path.parent)}.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            opening = file.read(100)
        if not opening.startswith(SCROBBLER_HEADER.encode()) or b"#CLIENT/playlistgen" not in opening:
            raise InputError(f"{shown_path(path)} is there already, and is no log of playlistgen. Choose another name.")


def _as_logged(row: HistoryRow, track: LoggedTrack) -> LoggedListen:
    was_played = row.label == Label.PLAYED or is_full_play(row.heard, row.duration)
    return LoggedListen(track, row.at, row.source, row.heard, "played" if was_played else "skipped")


def export_log(library: Library, path: Path, client: str) -> int:
    """Writes the plays and skips as a .scrobbler.log, and returns how many. Uploaders need an artist for each."""
    _check_target(path)
    rows = [row for row in library.store.history.everything() if row.is_listen and row.label]
    stored = library.store.songs.as_stored({row.song_id for row in rows})
    tracks = {song.id: LoggedTrack(song.artist, song.title, song.album, song.duration) for song in stored}
    listens = [_as_logged(row, tracks[row.song_id]) for row in rows if tracks[row.song_id].artist]
    with replacing(path) as file:
        file.writelines(line.encode() for line in scrobbler_log(listens, client))
    return len(listens)

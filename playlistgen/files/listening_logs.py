"""Dated listens as Spotify, ListenBrainz, Last.fm and Rockbox export them. docs/moving-in.md lists the formats.

Only names, times and lengths are read, so no address, device or account name leaves these files.
"""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, NamedTuple

import msgspec

from playlistgen.domain import InputError, LoggedListen, LoggedTrack, NotFoundError, one_line, shown_path
from playlistgen.files.text import LONGEST_TAG, decode_text

LOG_SUFFIXES = (".zip", ".json", ".jsonl", ".csv", ".tsv", ".log")
MOST_LISTENS = 3_000_000
LARGEST_FILE_BYTES = 2**30
LARGEST_EXPORT_BYTES = 4 * 2**30
SCROBBLER_HEADER = "#AUDIOSCROBBLER/1.1"

_KINDS = "Spotify, ListenBrainz, Last.fm or Rockbox"
_EXPORT_NAME = re.compile(r"(?i)((streaming_?history|endsong)[^/]*\.json|listens(/\d+/\d+)?\.jsonl)$")
_LOG_NAME = re.compile(r"(?i)(scrobbler[^/]*\.log|playback(_\d+)?\.log|\.csv)$")
_FOLDER_DEPTHS = ("*", "*/*", "listens/*/*", "*/listens/*/*")
_PLAYBACK_LINE = re.compile(r"(\d{1,12}):(\d{1,9}):(\d{1,9}):(/.*)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WRITTEN_DATE = re.compile(rf"(?i)(\d\d?) ({'|'.join(_MONTHS)})[a-z]* (\d{{4}}),? (\d\d?):(\d\d)(?::(\d\d))?")
_TITLE_ROWS = 8  # the headings are among so many
_LATEST_SECONDS = 10**11  # larger numbers are milliseconds
# For each fact, the names that its column has in the usual exports, the best first.
_COLUMNS = (
    ("artist", "artistname"),
    ("album", "albumname", "release"),
    ("track", "trackname", "title", "song", "name"),
    ("uts", "timestamp", "playedat", "utctime", "datetime", "date", "time"),
)

Milliseconds = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]


class _Metadata(msgspec.Struct):
    artist_name: str | None = None
    track_name: str | None = None
    release_name: str | None = None


class _Entry(msgspec.Struct):
    """Of Spotify's account data, of its extended history, or of ListenBrainz."""

    end_time: str | None = msgspec.field(name="endTime", default=None)
    artist: str | None = msgspec.field(name="artistName", default=None)
    title: str | None = msgspec.field(name="trackName", default=None)
    played_ms: Milliseconds | None = msgspec.field(name="msPlayed", default=None)
    ts: str | None = None
    ms_played: Milliseconds | None = None
    master_metadata_album_artist_name: str | None = None
    master_metadata_track_name: str | None = None
    master_metadata_album_album_name: str | None = None
    reason_end: str | None = None
    skipped: bool | None = None
    incognito_mode: bool | None = None
    listened_at: int | float | str | None = None
    track_metadata: _Metadata | None = None


class LogFile(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]


@lru_cache(maxsize=2**17)  # so that the listens of a song share one
def _track(artist: str | None, title: str | None, album: str | None = "", seconds: float = 0) -> LoggedTrack:
    artist, title, album = (one_line(text or "")[:LONGEST_TAG] for text in (artist, title, album))
    return LoggedTrack(artist, title, album, seconds)


def _time(text: str) -> float:
    """Unix seconds, or 0 for what is no time. One without a zone is in UTC."""
    text = text.strip()
    try:
        if re.fullmatch(r"\d{1,14}(\.\d*)?", text):
            return float(text) / (1000 if float(text) > _LATEST_SECONDS else 1)
        if written := _WRITTEN_DATE.fullmatch(text):
            day, month, year, hour, minute, second = written.groups("0")
            date = (int(year), _MONTHS.index(month.lower()) + 1, int(day))
            return datetime(*date, int(hour), int(minute), int(second), tzinfo=UTC).timestamp()
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return 0.0


def _from_wall_clock(seconds: float) -> float:
    """A portable player knows no time zone, so this computer's is taken."""
    try:
        return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0


def _spotify_ending(entry: _Entry) -> Literal["played", "skipped", "stopped", "unknown"]:
    if entry.skipped or entry.reason_end == "fwdbtn":
        return "skipped"
    if entry.reason_end == "trackdone" and entry.ms_played:
        return "played"
    return "unknown" if entry.reason_end in (None, "", "unknown") else "stopped"


def _json_listens(text: str) -> Iterator[LoggedListen]:
    """Spotify gives the time at which a song ended. Podcasts and private sessions are left out."""
    entries = msgspec.json.decode(text, type=list[_Entry]) if text[0] == "[" else _json_lines(text)
    for entry in entries:
        if entry.track_metadata:
            yield LoggedListen(
                _track(*msgspec.structs.astuple(entry.track_metadata)),
                _time(str(entry.listened_at)),
                "ListenBrainz",
                0.0,
                "played",
            )
        elif entry.title and entry.played_ms is not None:
            heard = max(0.0, entry.played_ms / 1000)
            track = _track(entry.artist, entry.title)
            yield LoggedListen(track, _time(entry.end_time or "") - heard, "Spotify", heard, "unknown")
        elif entry.master_metadata_track_name and not entry.incognito_mode:
            heard = max(0.0, (entry.ms_played or 0) / 1000)
            track = _track(
                entry.master_metadata_album_artist_name,
                entry.master_metadata_track_name,
                entry.master_metadata_album_album_name,
            )
            yield LoggedListen(track, _time(entry.ts or "") - heard, "Spotify", heard, _spotify_ending(entry))


def _json_lines(text: str) -> list[_Entry]:
    return msgspec.json.Decoder(_Entry).decode_lines(text)


def _scrobbler_listens(lines: list[str]) -> Iterator[LoggedListen]:
    in_utc = any(line.strip().upper() == "#TZ/UTC" for line in lines[:5])
    for line in lines:
        fields = line.split("\t")
        if len(fields) < 7 or (rating := fields[5].strip().upper()) not in ("L", "S"):
            continue
        artist, album, title, _, length, _, stamp = fields[:7]
        track = _track(artist, title, album, int(length) if re.fullmatch(r"[0-9]{1,6}", length) else 0)
        if title.startswith("/") and artist.strip().lower() in ("", "<untagged>"):  # Rockbox's way without tags
            track = LoggedTrack("", "", "", track.seconds, track.title)
        written = _time(stamp)
        at = written if in_utc else _from_wall_clock(written)
        yield LoggedListen(track, at, "Scrobbler log", 0.0, "played" if rating == "L" else "skipped", at - written)


def _playback_listens(lines: list[str]) -> Iterator[LoggedListen]:
    """Rockbox writes a line when a song ends: the time, the position, the length and the path."""
    for found in filter(None, map(_PLAYBACK_LINE.fullmatch, map(str.strip, lines))):
        heard = int(found[2]) / 1000
        track = LoggedTrack("", "", "", int(found[3]) / 1000, one_line(found[4]))
        ended_at = _from_wall_clock(written := int(found[1]))
        yield LoggedListen(track, ended_at - heard, "Rockbox", heard, "unknown", ended_at - written)


def _column_places(row: list[str]) -> list[int | None]:
    headings = [re.sub(r"#.*|[\W_]", "", cell.lower()) for cell in row]  # one exporter writes "Date#account"
    return [next((headings.index(name) for name in names if name in headings), None) for names in _COLUMNS]


def _csv_listens(text: str) -> Iterator[LoggedListen]:
    """With named columns, or else with the four of the commonest exporter: artist, album, track and date."""
    opening = re.split(r"[\r\n]+", text[:10_000])[:_TITLE_ROWS]
    separator = max(",;\t", key=lambda mark: sum(len(next(csv.reader([line], delimiter=mark), [])) for line in opening))
    rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if any(map(str.strip, row))]
    for number, places in enumerate(map(_column_places, rows[:_TITLE_ROWS])):
        if places[0] is not None and places[2] is not None:
            if places[3] is None:
                raise ValueError("it has no column for the date")
            del rows[: number + 1]
            break
    else:
        if not any(len(row) >= len(_COLUMNS) and _time(row[3]) for row in rows[:_TITLE_ROWS]):
            return
        places = list(range(len(_COLUMNS)))
    for row in rows:
        artist, album, title, date = (row[place] if place is not None and place < len(row) else "" for place in places)
        yield LoggedListen(_track(artist, title, album), _time(date), "Last.fm", 0.0, "played")


def parse_log(text: str) -> list[LoggedListen]:
    """Its kind is told from its contents. Raises ValueError for one that is damaged."""
    if re.match(r"\[\s*[{\]]|\{\s*[\"}]", text):
        return list(_json_listens(text))
    lines = re.split(r"[\r\n]+", text)
    return list(_scrobbler_listens(lines)) or list(_playback_listens(lines)) or list(_csv_listens(text))


def _named_like(pattern: re.Pattern[str], name: str) -> bool:
    is_resource_fork = PurePosixPath(name).name.startswith("._")
    return bool(pattern.search(name)) and not is_resource_fork


def _may_hold_listens(name: str) -> bool:
    return _named_like(_EXPORT_NAME, name) or _named_like(_LOG_NAME, name)


def _in_folder(folder: Path) -> list[Path]:
    paths = {path for depth in _FOLDER_DEPTHS for path in folder.glob(depth)}
    return sorted(path for path in paths if _may_hold_listens(path.as_posix()))


def holds_an_export(folder: Path) -> bool:
    """Whether it is Spotify's or ListenBrainz's, and so no music folder."""
    places = (folder, folder / "MyData", *folder.glob("Spotify *"))
    in_sight = (path for place in places for path in (*place.glob("*.json*"), *place.glob("listens/*/*.jsonl")))
    return any(_named_like(_EXPORT_NAME, path.as_posix()) for path in in_sight)


def is_log(path: Path) -> bool:
    return path.suffix.lower() in LOG_SUFFIXES


def _on_disk(path: Path) -> LogFile:
    return LogFile(shown_path(path), path.stat().st_size, path.read_bytes)


def _read_all(
    files: list[LogFile], whole: Path, encoding: str, on_progress: Callable[[float], None]
) -> Iterator[list[LoggedListen]]:
    total = sum(file.size for file in files)
    if total > LARGEST_EXPORT_BYTES or any(file.size > LARGEST_FILE_BYTES for file in files):
        raise InputError(f"{shown_path(whole)} is larger than a listening history can be (1 GB a file, 4 GB in all).")
    count = done = 0
    for file in files:
        on_progress(done / max(total, 1))
        try:
            listens = parse_log(decode_text(file.read(), encoding))
        except (ValueError, msgspec.MsgspecError, csv.Error, RecursionError) as error:
            raise InputError(f"{file.name} is damaged, or is no history of {_KINDS}: {error}.") from error
        done += file.size
        count += len(listens)
        if count > MOST_LISTENS:
            raise InputError(f"At most {MOST_LISTENS:,} listens can be imported at once.")
        yield listens
    if not count:
        raise InputError(f"{shown_path(whole)} holds no listens of music from {_KINDS}.")


def read_logs(path: Path, encoding: str, on_progress: Callable[[float], None]) -> list[list[LoggedListen]]:
    """The listens of one file, or of each file of a zip or a folder. `on_progress` is given the share read."""
    if not path.exists():
        raise NotFoundError(f"There is no file at {shown_path(path)}.")
    if path.is_dir() or path.suffix.lower() != ".zip":
        paths = _in_folder(path) if path.is_dir() else [path]
        return list(_read_all(list(map(_on_disk, paths)), path, encoding, on_progress))
    try:
        with zipfile.ZipFile(path) as archive:
            files = [
                LogFile(f"{one_line(info.filename)} in {shown_path(path)}", info.file_size, partial(archive.read, info))
                for info in archive.infolist()
                if _may_hold_listens(info.filename)
            ]
            return list(_read_all(files, path, encoding, on_progress))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:  # the last is for a password
        raise InputError(f"{shown_path(path)} is cut short, damaged or locked, or is no zip file ({error}).") from error


def scrobbler_log(listens: Iterable[LoggedListen], client: str) -> Iterator[str]:
    """The lines of a .scrobbler.log."""
    yield from (f"{SCROBBLER_HEADER}\n", "#TZ/UTC\n", f"#CLIENT/{client}\n")
    for listen in listens:
        track, at = listen.track, listen.at
        artist = one_line(track.artist).lstrip("#")  # or the line would be a comment
        rating = "L" if listen.ended == "played" else "S"
        fields = (artist, one_line(track.album), one_line(track.title), "", round(track.seconds), rating, int(at), "")
        yield "\t".join(map(str, fields)) + "\n"

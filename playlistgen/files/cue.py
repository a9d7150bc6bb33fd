"""CUE sheets, which cut an album in one file into its tracks."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from playlistgen.domain import InputError, Tags, fold, for_reading, long_path, one_line, usual_path
from playlistgen.files.tags.raw import read_raw_tags
from playlistgen.files.tags.reading import decimal, tags_from, work_in_title, year_in
from playlistgen.files.text import ENCODING_ADVICE, LONGEST_TAG, USUAL_ENCODING, read_text
from playlistgen.files.walk import is_music, title_from_name

LARGEST_BYTES = 2**20
MOST_TRACKS = 999
_FRAMES_PER_SECOND = 75
_COMMAND = re.compile(r"(?im)^[^\S\n]*(?:rem[^\S\n]+)?([a-z_]+)[^\S\n]+(\S.*)")
_TIME = re.compile(r"(\d{1,5}):(\d\d?)[:.](\d\d?)")


@dataclass(eq=False)
class SheetTrack:
    number: int
    fields: dict[str, str] = field(default_factory=dict)
    file: str = ""  # with forward slashes
    file_fields: dict[str, str] = field(default_factory=dict)  # given between its FILE and the first TRACK
    start: float | None = None


@dataclass
class Sheet:
    fields: dict[str, str] = field(default_factory=dict)
    tracks: list[SheetTrack] = field(default_factory=list)
    old_text: bool = False  # whether it was read in the encoding for old files


def _unquoted(value: str) -> str:
    return one_line(value[1:].rpartition('"')[0] or value[1:].strip('"') if value.startswith('"') else value)


def parse_sheet(text: str) -> Sheet:
    """Only audio tracks are kept."""
    sheet = Sheet()
    file = ""
    file_fields = sheet.fields
    count = 0
    track: SheetTrack | None = None
    for command, value in _COMMAND.findall("\n".join(text.splitlines())):
        command = command.lower()
        words = value.split()
        if command == "file":
            name = _unquoted(value) if value.startswith('"') else value.strip().rsplit(maxsplit=1)[0]
            file = name.replace("\\", "/")
            file_fields = {}
            track = track if track and track.start is None and track in sheet.tracks else None
        elif command == "track":
            if (count := count + 1) > MOST_TRACKS:
                raise InputError(f"it has more than {MOST_TRACKS} tracks")
            track = SheetTrack(int(words[0]) if re.fullmatch(r"\d{1,3}", words[0]) else count)
            if words[-1].lower() == "audio" or len(words) == 1:
                sheet.tracks.append(track)
        elif command != "index":
            (track.fields if track else file_fields).setdefault(command, _unquoted(value)[:LONGEST_TAG])
        elif track and words[0].lstrip("0") == "1":
            if not (time := _TIME.fullmatch(words[-1])):
                raise InputError(f"track {track.number} starts at “{one_line(words[-1])[:20]}”, which is no time")
            # The gap before a track may lie in the file before, so a track belongs to the file of its INDEX 01.
            track.file = file
            track.file_fields = file_fields
            track.start = int(time[1]) * 60 + int(time[2]) + int(time[3]) / _FRAMES_PER_SECOND
    if not sheet.tracks:
        raise InputError("it lists no tracks")
    for track in sheet.tracks:
        if track.start is None:
            raise InputError(f"track {track.number} has no INDEX 01")
    return sheet


def _stem(name: str) -> str:
    return fold(PurePosixPath(name).stem)


def _tracks_in(sheet: Sheet, sheet_path: Path, path: Path) -> list[SheetTrack]:
    """The sheet's tracks in this file. Endings are ignored, since the WAV that a sheet names is often a FLAC now."""
    below = "".join(f"/{fold(name)}" for name in path.parent.relative_to(sheet_path.parent).parts)
    named = [track for track in sheet.tracks if _stem(track.file) == _stem(path.name)]
    if named := [track for track in named if f"/{fold(str(PurePosixPath(track.file).parent))}".endswith(below)]:
        return named
    one_file = len({track.file for track in sheet.tracks}) == 1 and not below
    return sheet.tracks if one_file and _stem(sheet_path.name) in (_stem(path.name), fold(path.name)) else []


def files_of(sheet: Sheet, sheet_path: Path) -> list[Path]:
    """The music files that it is about, in its order. They lie beside it or below."""
    sheet_path = long_path(sheet_path)
    folders = {sheet_path.parent}
    for name in {track.file for track in sheet.tracks}:
        here = sheet_path.parent
        for part in PurePosixPath(name).parts[-3:-1]:
            here = next((below for below in here.iterdir() if fold(below.name) == fold(part) and below.is_dir()), here)
        folders.add(here)
    music = [path for folder in folders for path in folder.iterdir() if is_music(path.name)]
    firsts = {path: sheet.tracks.index(own[0]) for path in music if (own := _tracks_in(sheet, sheet_path, path))}
    return [usual_path(path) for path in sorted(firsts, key=firsts.__getitem__)]


def _number(text: str | None, otherwise: int | None) -> int | None:
    return int(digits[0]) if (digits := re.match(r"\d{1,4}", text or "")) else otherwise


def _gain(fields: dict[str, str], name: str, otherwise: float | None) -> float | None:
    value = decimal(fields.get(f"replaygain_{name}", ""))
    return otherwise if value is None else value


def _described(whole: Tags, sheet: Sheet, track: SheetTrack) -> Tags:
    """The sheet's word stands, and the file's fills in."""
    album = sheet.fields | track.file_fields
    own = track.fields
    album_artist = album.get("performer") or whole.album_artist or whole.artist
    artist = own.get("performer") or album_artist
    title = own.get("title") or f"Track {track.number}"
    work, movement = work_in_title(title)
    return replace(
        whole,
        title=title,
        artist=artist,
        album=album.get("title") or whole.album or whole.title,
        album_artist=album_artist,
        composer=own.get("songwriter") or own.get("composer") or album.get("composer") or whole.composer,
        genre=album.get("genre") or whole.genre,
        year=year_in(album.get("date", "")) or whole.year,
        disc=_number(album.get("discnumber"), whole.disc),
        track=track.number,
        work=work,
        movement=movement,
        bpm=None,
        title_sort="",
        artist_sort=whole.artist_sort if artist == whole.artist else "",
        track_gain=_gain(own, "track_gain", whole.track_gain),
        track_peak=_gain(own, "track_peak", whole.track_peak),
        album_gain=_gain(album, "album_gain", whole.album_gain),
        album_peak=_gain(album, "album_peak", whole.album_peak),
    )


def cut(whole: Tags, sheet: Sheet, tracks: Sequence[SheetTrack]) -> list[Tags]:
    """The tracks cover the whole file, so that nothing is left unheard: a gap belongs to the track before it."""
    edges = [0.0, *(track.start or 0.0 for track in tracks[1:]), whole.duration]
    if any(start >= end for start, end in pairwise(edges)):
        raise InputError("its times are out of order, or lie past the end of the audio")
    return [
        replace(
            _described(whole, sheet, track), duration=end - start, start=start, end=None if track is tracks[-1] else end
        )
        for track, (start, end) in zip(tracks, pairwise(edges), strict=True)
    ]


def _filled_in(whole: Tags, path: Path, sheet: Sheet, track: SheetTrack) -> Tags:
    """A file of one track keeps its own tags, and takes from the sheet what it lacks."""
    told = _described(replace(whole, title=""), sheet, track)
    lacking = {name: value for name, value in asdict(told).items() if getattr(whole, name) in (None, "")}
    if track.fields.get("title") and whole.title == title_from_name(path):
        lacking["title"] = told.title
    if not (sheet.fields | track.file_fields).get("performer"):
        lacking.pop("album_artist", None)
    return replace(whole, **lacking)


def read_sheet(path: Path, encoding: str) -> Sheet:
    path = for_reading(path)
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"it is larger than {LARGEST_BYTES // 2**20} MB")
    text = read_text(path, encoding)
    return replace(parse_sheet(text), old_text=not text.isascii() and text.encode() not in path.read_bytes())


def _by_sheet(path: Path, whole: Tags, sheet: Sheet, sheet_path: Path) -> list[Tags]:
    """Nothing if the sheet is about other files."""
    tracks = _tracks_in(sheet, sheet_path, path)
    if not tracks and not files_of(sheet, sheet_path):
        advice = f". {ENCODING_ADVICE.removesuffix('.')}" if sheet.old_text else ""
        raise InputError(f"its file “{one_line(sheet.tracks[0].file)}” is not there{advice}")
    if len(tracks) == 1:
        return [_filled_in(whole, path, sheet, tracks[0])]
    return cut(whole, sheet, tracks) if tracks else []


def split(
    path: Path, whole: Tags, sheet_names: Sequence[str], encoding: str = USUAL_ENCODING, embedded: str = ""
) -> tuple[list[Tags], dict[str, str]]:
    """The file's songs by the first sheet that is about it, and why other sheets are not used.

    Names are paths from the file's folder. A sheet within the file comes last, and goes by the file's name.
    """
    songs: list[Tags] = []
    causes = {}
    old_text = whole.old_text
    for name in sheet_names:
        sheet_path = Path(os.path.normpath(path.parent / name))
        try:
            sheet = read_sheet(sheet_path, encoding)
            old_text |= sheet.old_text
            if (own := _by_sheet(path, whole, sheet, sheet_path)) and len(own) <= len(songs):
                raise InputError("another sheet describes the same file")
            songs = own or songs
        except (InputError, OSError) as error:
            causes[name] = getattr(error, "strerror", None) or error
    if embedded and len(songs) < 2:
        try:
            if len((sheet := parse_sheet(embedded[:LARGEST_BYTES])).tracks) > 1:
                songs = cut(whole, sheet, sheet.tracks)
        except InputError as error:
            causes[path.name] = error
    refusals = {
        name: f"{'its' if name == path.name else 'this'} CUE sheet is not used, because {cause}"
        for name, cause in causes.items()
    }
    return [replace(song, old_text=old_text) for song in songs or [whole]], refusals


def songs_in(path: Path, sheet_names: Sequence[str], encoding: str) -> tuple[list[Tags], dict[str, str]]:
    raw = read_raw_tags(path, encoding)
    return split(path, tags_from(path, raw), sheet_names, encoding, raw.first("CUESHEET"))

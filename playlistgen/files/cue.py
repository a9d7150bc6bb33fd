"""CUE sheets, which cut an album in one file into its tracks."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from playlistgen.domain import InputError, Tags, fold, one_line
from playlistgen.files.text import LONGEST_TAG, read_text

LARGEST_BYTES = 2**20
MOST_TRACKS = 999
_FRAMES_PER_SECOND = 75
_COMMAND = re.compile(r"(?im)^[^\S\n]*(?:rem[^\S\n]+)?([a-z_]+)[^\S\n]+(\S.*)")
_TIME = re.compile(r"(\d{1,5}):(\d\d?)[:.](\d\d?)")


@dataclass
class SheetTrack:
    number: int
    fields: dict[str, str] = field(default_factory=dict)
    file: str = ""
    start: float | None = None


@dataclass
class Sheet:
    fields: dict[str, str] = field(default_factory=dict)
    tracks: list[SheetTrack] = field(default_factory=list)


def _unquoted(value: str) -> str:
    return one_line(value[1:].rpartition('"')[0] or value[1:].strip('"') if value.startswith('"') else value)


def parse_sheet(text: str) -> Sheet:
    """Only audio tracks are kept."""
    sheet = Sheet()
    file = ""
    count = 0
    track: SheetTrack | None = None
    for command, value in _COMMAND.findall("\n".join(text.splitlines())):
        command = command.lower()
        words = value.split()
        if command == "file":
            name = _unquoted(value) if value.startswith('"') else value.strip().rsplit(maxsplit=1)[0]
            file = name.replace("\\", "/").rpartition("/")[2]
        elif command == "track":
            if (count := count + 1) > MOST_TRACKS:
                raise InputError(f"it has more than {MOST_TRACKS} tracks")
            track = SheetTrack(int(words[0]) if re.fullmatch(r"\d{1,3}", words[0]) else count)
            if words[-1].lower() == "audio" or len(words) == 1:
                sheet.tracks.append(track)
        elif command != "index":
            (track or sheet).fields.setdefault(command, _unquoted(value)[:LONGEST_TAG])
        elif track and words[0].lstrip("0") == "1":
            if not (time := _TIME.fullmatch(words[-1])):
                raise InputError(f"track {track.number} starts at “{one_line(words[-1])[:20]}”, which is no time")
            # The gap before a track may lie in the file before, so a track belongs to the file of its INDEX 01.
            track.file = file
            track.start = int(time[1]) * 60 + int(time[2]) + int(time[3]) / _FRAMES_PER_SECOND
    if not sheet.tracks:
        raise InputError("it lists no tracks")
    for track in sheet.tracks:
        if track.start is None:
            raise InputError(f"track {track.number} has no INDEX 01")
    return sheet


def _stem(name: str) -> str:
    return fold(os.path.splitext(name)[0])


def _tracks_in(sheet: Sheet, sheet_name: str, path: Path) -> list[SheetTrack]:
    """The sheet's tracks in this file. Endings are ignored, since the WAV that a sheet names is often a FLAC now."""
    if named := [track for track in sheet.tracks if _stem(track.file) == _stem(path.name)]:
        return named
    one_file = len({track.file for track in sheet.tracks}) == 1
    return sheet.tracks if one_file and _stem(sheet_name) in (_stem(path.name), fold(path.name)) else []


def _number(text: str | None, otherwise: int | None) -> int | None:
    return int(digits[0]) if (digits := re.match(r"\d{1,4}", text or "")) else otherwise


def cut(whole: Tags, sheet: Sheet, tracks: Sequence[SheetTrack]) -> list[Tags]:
    """The tracks cover the whole file, so that nothing is left unheard: a gap belongs to the track before it."""
    edges = [0.0, *(track.start or 0.0 for track in tracks[1:]), whole.duration]
    if any(start >= end for start, end in pairwise(edges)):
        raise InputError("its times are out of order, or lie past the end of the audio")
    album = sheet.fields
    common = replace(
        whole,
        bpm=None,
        album=album.get("title") or whole.album or whole.title,
        album_artist=album.get("performer") or whole.album_artist or whole.artist,
        genre=album.get("genre") or whole.genre,
        year=_number(album.get("date"), whole.year),
        disc=_number(album.get("discnumber"), whole.disc),
    )
    return [
        replace(
            common,
            title=track.fields.get("title") or f"Track {track.number}",
            artist=track.fields.get("performer") or common.album_artist,
            composer=track.fields.get("songwriter") or track.fields.get("composer") or whole.composer,
            track=track.number,
            duration=end - start,
            start=start,
            end=None if track is tracks[-1] else end,
        )
        for track, (start, end) in zip(tracks, pairwise(edges), strict=True)
    ]


def split(path: Path, whole: Tags, sheet_names: Sequence[str]) -> tuple[list[Tags], dict[str, str]]:
    """The file's songs by the first sheet beside it that cuts it, and why other sheets could not be used."""
    refusals = {}
    for name in sheet_names:
        try:
            if (path.parent / name).stat().st_size > LARGEST_BYTES:
                raise InputError(f"it is larger than {LARGEST_BYTES // 2**20} MB")
            sheet = parse_sheet(read_text(path.parent / name))
            if len(tracks := _tracks_in(sheet, name, path)) > 1:
                return cut(whole, sheet, tracks), {}
        except (InputError, OSError) as error:
            refusals[name] = f"this CUE sheet is not used, because {getattr(error, 'strerror', None) or error}"
    return [whole], refusals

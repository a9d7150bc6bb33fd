"""What a file says about itself."""

import re
from pathlib import Path

import mediafile

from playlistgen.audio.decode import read_duration
from playlistgen.domain import Tags, one_line
from playlistgen.files.text import LONGEST_TAG
from playlistgen.files.walk import title_from_name

_LARGEST_NUMBER = 9999
_LEANEST_BYTES_A_SECOND = 4000
_SLOWEST_BPM, _FASTEST_BPM = 20, 400


class _File(mediafile.MediaFile):  # type: ignore[misc]
    """mediafile's own fields give only the first artist, no track such as "A1", and no fraction of a BPM."""

    every_artist = mediafile.ListMediaField(
        mediafile.MP3ListStorageStyle("TPE1"),
        mediafile.MP4ListStorageStyle("\xa9ART"),
        mediafile.ListStorageStyle("ARTIST"),
        mediafile.ASFStorageStyle("Author"),
    )
    stated_bpm = mediafile.MediaField(
        mediafile.MP3StorageStyle("TBPM"),
        mediafile.MP4StorageStyle("tmpo", as_type=int),
        mediafile.StorageStyle("BPM"),
        mediafile.StorageStyle("TEMPO"),
        mediafile.ASFStorageStyle("WM/BeatsPerMinute"),
    )
    position = mediafile.MediaField(
        mediafile.MP3StorageStyle("TRCK"), mediafile.StorageStyle("TRACKNUMBER"), mediafile.StorageStyle("TRACK")
    )


def _text(*values: str | None) -> str:
    """Several artists or genres become one line."""
    return "; ".join(dict.fromkeys(filter(None, (one_line(v or "") for v in values))))[:LONGEST_TAG]


def _number(value: int | None) -> int | None:
    return value if value and 0 < value <= _LARGEST_NUMBER else None


def _bpm(text: str | None) -> float | None:
    """As in "128", "127,5" or "128 BPM". Taggers write 0 for none."""
    number = re.match(r"\s*(\d{1,4}(?:[.,]\d+)?)", text or "", re.ASCII)
    bpm = float(number[1].replace(",", ".")) if number else 0
    return bpm if _SLOWEST_BPM <= bpm <= _FASTEST_BPM else None


def _gain(replay_gain: float | None, r128: float | None) -> float | None:
    """R128 tags aim 5 dB lower. They leave out the gain in an Opus header, which the decoder applies."""
    return replay_gain if r128 is None else r128 + 5


def _duration(path: Path, stated: float) -> float:
    """A WAV that was written as a stream states the greatest length there is."""
    return stated if 0 < stated * _LEANEST_BYTES_A_SECOND <= path.stat().st_size else read_duration(path) or stated


def read_tags(path: Path) -> Tags:
    try:
        file = _File(path)
    except mediafile.UnreadableFileError:
        # The audio may still be sound: a wrong extension or a mangled tag is common.
        return Tags(title_from_name(path), read_duration(path))
    side = re.fullmatch(r"([A-Z])(\d{1,2})", (file.position or "").strip().upper())  # of a record
    return Tags(
        title=_text(file.title) or title_from_name(path),
        duration=_duration(path, float(file.length or 0)),
        artist=_text(*file.every_artist or [file.artist]),
        album=_text(file.album),
        album_artist=_text(file.albumartist),
        composer=_text(*file.composers or ()),
        genre=_text(*file.genres or ()),
        year=_number(file.year),
        disc=ord(side[1]) - ord("A") + 1 if side else _number(file.disc),
        track=int(side[2]) if side else _number(file.track),
        compilation=bool(file.comp),
        bpm=_bpm(file.stated_bpm),
        track_gain=_gain(file.rg_track_gain, file.r128_track_gain),
        track_peak=file.rg_track_peak,
        album_gain=_gain(file.rg_album_gain, file.r128_album_gain),
        album_peak=file.rg_album_peak,
    )

"""What a file says about itself."""

from pathlib import Path

import mediafile

from playlistgen.audio.decode import read_duration
from playlistgen.audio.walk import title_from_name
from playlistgen.domain import Tags, one_line

_LONGEST_TAG = 500
_LARGEST_NUMBER = 9999


def _text(*values: str | None) -> str:
    """Several artists or genres become one line."""
    return "; ".join(dict.fromkeys(filter(None, (one_line(v or "") for v in values))))[:_LONGEST_TAG]


def _number(value: int | None) -> int | None:
    return value if value and 0 < value <= _LARGEST_NUMBER else None


def _gain(replay_gain: float | None, r128: float | None) -> float | None:
    """R128 tags aim 5 dB lower. They leave out the gain in an Opus header, which the decoder applies."""
    return replay_gain if r128 is None else r128 + 5


def read_tags(path: Path) -> Tags:
    try:
        file = mediafile.MediaFile(path)
    except mediafile.UnreadableFileError:
        # The audio may still be sound: a wrong extension or a mangled tag is common.
        return Tags(title_from_name(path), read_duration(path))
    return Tags(
        title=_text(file.title) or title_from_name(path),
        duration=float(file.length or 0) or read_duration(path),
        artist=_text(file.artist),
        album=_text(file.album),
        album_artist=_text(file.albumartist),
        composer=_text(*file.composers or ()),
        genre=_text(*file.genres or ()),
        year=_number(file.year),
        disc=_number(file.disc),
        track=_number(file.track),
        compilation=bool(file.comp),
        track_gain=_gain(file.rg_track_gain, file.r128_track_gain),
        track_peak=file.rg_track_peak,
        album_gain=_gain(file.rg_album_gain, file.r128_album_gain),
        album_peak=file.rg_album_peak,
    )

"""Every tag of a file as text, whatever kind of tag it sits in."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import mutagen
from mutagen import apev2, id3, mp3

from playlistgen.audio.container import read_metadata
from playlistgen.domain import AudioError, for_reading, is_unicode
from playlistgen.files.text import USUAL_ENCODING

Pairs = Iterator[tuple[str, str]]

_NOT_TEXT = ("COVR", "METADATABLOCKPICTURE", "COVERART", "WM/PICTURE")
_MILLISECONDS = 2  # of the two units of SYLT
# mutagen drops a date that is not in the standard's notation.
_DATES_AS_TEXT = {name: type(name, (id3.TextFrame,), {}) for name in ("TDRC", "TYER")}


def plain_name(name: str) -> str:
    """The same for "Album Artist", "ALBUMARTIST" and "album_artist"."""
    return re.sub(r"[ _]", "", name).upper()


@dataclass
class RawTags:
    values: dict[str, list[str]] = field(default_factory=dict)  # by plain name
    seconds: float = 0.0  # as the file states it
    length_is_guessed: bool = False
    format: str = ""
    old_text: bool = False  # whether the encoding for old files was used
    native: int = 0  # how many of `values` are from the kind of tag that belongs to the format

    def get(self, *names: str) -> list[str]:
        """The values of the first of these that the file has. Its own kind of tag comes before foreign ones."""
        own = list(self.values)[: self.native]
        for name in (*(name for name in names if name in own), *names):
            if name in self.values:
                return self.values[name]
        return []

    def first(self, *names: str) -> str:
        return next(iter(self.get(*names)), "")

    def add(self, pairs: Pairs) -> None:
        """Names that it has already stay as they are."""
        fresh: dict[str, list[str]] = {}
        for name, value in pairs:
            if value.strip("\0 \r\n") and not plain_name(name).startswith(_NOT_TEXT):
                fresh.setdefault(plain_name(name), []).append(value)
        self.values |= {name: values for name, values in fresh.items() if name not in self.values}


def _id3_values(frame: Any) -> list[str]:
    if frame.FrameID == "TCON":
        return list(frame.genres)
    if frame.FrameID == "POPM":
        return [f"{frame.rating} {getattr(frame, 'count', 0)}"]
    if frame.FrameID == "PCNT":
        return [str(frame.count)]
    if frame.FrameID == "PCST":
        return ["1"]
    if frame.FrameID == "SYLT":  # in the notation of an .lrc file
        timed = frame.text if frame.format == _MILLISECONDS else []
        return ["\n".join(f"[{at // 60_000}:{at % 60_000 / 1000:06.3f}]{text.strip()}" for text, at in timed)]
    text = getattr(frame, "text", [])
    return [text] if isinstance(text, str) else list(map(str, text))


def _id3_pairs(tags: Any, recode: Callable[[str], str]) -> Pairs:
    for frame in tags.values():
        detail = getattr(frame, {"POPM": "email", "COMM": "desc"}.get(frame.FrameID, ""), "")
        name = frame.desc if frame.FrameID == "TXXX" else f"{frame.FrameID}:{detail}".rstrip(":")
        marked_latin = getattr(frame, "encoding", None) == id3.Encoding.LATIN1
        for value in _id3_values(frame):
            yield name, recode(value) if marked_latin else value


def _other_values(value: Any) -> list[str]:
    if isinstance(value, apev2.APETextValue | list):
        return [text for each in value for text in _other_values(each)]
    if isinstance(value, tuple):  # a number, and out of how many
        return [str(value[0])]
    if isinstance(value, bytes):
        return [value.decode(errors="replace")]
    value = getattr(value, "value", value)
    return [] if isinstance(value, bytes) else [str(int(value) if isinstance(value, bool) else value)]


def _pairs(tags: Any, recode: Callable[[str], str]) -> Pairs:
    if isinstance(tags, id3.ID3):
        yield from _id3_pairs(tags, recode)
        return
    for name in tags.keys() if tags else ():
        if not plain_name(name).startswith(_NOT_TEXT):
            for text in _other_values(tags[name]):
                yield name.rpartition(":")[2] if name.startswith("----:") else name, text


def _cue_block(file: Any) -> Pairs:
    """FLAC's own block for a CUE sheet, as the text of one. Its last track only marks the end."""
    if block := getattr(file, "cuesheet", None):
        lines = []
        for track in block.tracks[:-1]:
            offset = next((index.index_offset for index in track.indexes if index.index_number == 1), 0)
            frames = round((track.start_offset + offset) * 75 / file.info.sample_rate)
            lines += [
                f"TRACK {track.track_number} AUDIO",
                f"INDEX 01 {frames // 4500}:{frames // 75 % 60}:{frames % 75}",
            ]
        yield "CUESHEET", "\n".join(lines)


def _format(path: Path, info: Any) -> str:
    kind = getattr(info, "codec_description", "") or path.suffix[1:].upper()
    units = (("sample_rate", 1000, "{:g} kHz"), ("bits_per_sample", 1, "{:g} bit"), ("bitrate", 1000, "{:.0f} kbit/s"))
    facts = [wording.format(value / unit) for name, unit, wording in units if (value := getattr(info, name, 0))]
    channels = getattr(info, "channels", 0)
    layout = {0: "", 1: "mono", 2: "stereo"}.get(channels, f"{channels} channels")
    return ", ".join(filter(None, [kind, *facts, layout]))


def _parsed(parser: Any, file: object, **options: Any) -> Any:
    """None if mutagen finds no such tag, or fails on it. The audio may be sound for all that."""
    try:
        return parser(file, **options)
    except Exception:  # it raises anything for a mangled tag or a wrong extension
        return None


def _varies_unannounced(path: Path, info: Any) -> bool:
    """Whether an MP3's bit rate varies, though no header says so. Its length was then reckoned from its first frame."""
    if info.bitrate_mode != mp3.BitrateMode.UNKNOWN:
        return False
    size = path.stat().st_size
    with path.open("rb") as file:
        later = [_parsed(mp3.MPEGInfo, file, offset=size * quarter // 4) for quarter in (1, 2, 3)]
    return any(frame and not frame.sketchy and frame.bitrate != info.bitrate for frame in later)


def read_raw_tags(path: Path, encoding: str = USUAL_ENCODING) -> RawTags:
    """`encoding` is for text in ID3 frames that are marked Latin-1."""
    file = _parsed(mutagen.File, readable := for_reading(path))
    own = getattr(file, "tags", None)
    info = getattr(file, "info", None)
    raw = RawTags(seconds=float(getattr(info, "length", 0) or 0), format=_format(path, info))
    raw.length_is_guessed = isinstance(info, mp3.MPEGInfo) and _varies_unannounced(readable, info)

    def recode(text: str) -> str:
        raw.old_text |= not text.isascii()
        return text.encode("latin-1", "replace").decode(encoding, "replace")

    def recode_bytes(text: str) -> str:
        return text if is_unicode(text) else recode(text.encode(errors="surrogateescape").decode("latin-1"))

    raw.add(_pairs(own, recode))
    raw.add(_cue_block(file))
    raw.native = len(raw.values)
    for foreign in (id3.ID3, apev2.APEv2):
        if not isinstance(own, foreign):
            raw.add(_pairs(_parsed(foreign, readable), recode))
    if not raw.native or path.suffix.lower() == ".wav":  # FFmpeg knows RIFF INFO, Matroska and more
        with suppress(AudioError):
            raw.add((recode_bytes(name), recode_bytes(value)) for name, value in read_metadata(path).items())
    if isinstance(own, id3.ID3) and not re.match(r"(1\d|20)\d\d(?!\d)", raw.first("TDRC")):
        dates = _parsed(id3.ID3, readable, known_frames=_DATES_AS_TEXT, translate=False, load_v1=False) or {}
        raw.values |= {name: list(frame.text) for name, frame in dates.items()}
    return raw

"""From a file's raw tags to what the library keeps of them, with the stars and play counts of other players.

docs/moving-in.md lists the scales.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mediafile import MediaFile

from playlistgen.audio.container import read_duration
from playlistgen.domain import MOST_STARS, Tags, for_reading, is_spoken_genre, one_line, sane_count, stars_of
from playlistgen.files.tags.raw import RawTags, plain_name
from playlistgen.files.text import LONGEST_TAG
from playlistgen.files.walk import title_from_name

# The highest value for each number of stars, as Windows reads them. Half stars fall into the range above.
_POPM_STEPS = (0, 31, 95, 159, 223)
_POPM_IN_FIFTHS = ("QUODLIBET", "QUOD-LIBET", "TRAKTOR")
_EXACT_FIFTHS = (51, 102, 153, 204)
_WMA_STEPS = (0, 12, 37, 62, 86)


def decimal(text: str) -> float | None:
    """The number that a tag begins with, also with a decimal comma."""
    number = re.match(r"\s*([-+]?(?:\d{1,12}(?:[.,]\d{1,20})?|\.\d{1,20}))", text, re.ASCII)
    return float(number[1].replace(",", ".")) if number else None


def _popularimeters(raw: RawTags) -> Iterator[tuple[str, int, int]]:
    for name, values in raw.values.items():
        if name.partition(":")[0] == "POPM" and (numbers := re.fullmatch(r"(\d{1,3}) (\d{1,12})", values[0])):
            yield name, int(numbers[1]), int(numbers[2])


def _for_each_user(raw: RawTags, name: str) -> list[float]:
    """Quod Libet and Banshee add an address or their own name, as in RATING:BANSHEE."""
    return [decimal(values[0]) or 0 for key, values in raw.values.items() if key.startswith(f"{name}:")]


def _ratings(raw: RawTags) -> Iterator[int | None]:
    yield stars_of(decimal(raw.first("FMPSRATING", "FMPS/RATING")) or 0)
    for name, value, _ in _popularimeters(raw):
        in_fifths = value in _EXACT_FIFTHS or any(player in name for player in _POPM_IN_FIFTHS)
        yield stars_of(value / 255) if in_fifths else bisect_left(_POPM_STEPS, value)
    number = decimal(raw.first("RATING", "RATE")) or 0
    yield stars_of(number / (1 if number < 1 else MOST_STARS if number <= MOST_STARS else 100))
    yield from map(stars_of, _for_each_user(raw, "RATING"))
    yield bisect_left(_WMA_STEPS, decimal(raw.first("WM/SHAREDUSERRATING")) or 0)


def read_rating(raw: RawTags) -> int | None:
    return next(filter(None, _ratings(raw)), None)


def read_plays(raw: RawTags) -> int:
    """Several counters mostly hold the same plays, so the highest counts."""
    names = ("PCNT", "FMPSPLAYCOUNT", "FMPS/PLAYCOUNT", "PLAYCOUNT", "PLAYCOUNTER")
    counts = [decimal(raw.first(name)) or 0 for name in names] + _for_each_user(raw, "PLAYCOUNT")
    return max(map(sane_count, [*counts, *(count for _, _, count in _popularimeters(raw))]))


def _names(field: str, *further: str) -> tuple[str, ...]:
    """The plain names that mediafile knows for a field in every kind of tag, and then those that it does not know.

    Its own reading is not used, since it passes over foreign tags, old encodings and the formats of FFmpeg.
    """
    keys = (getattr(style, "description", None) or style.key for style in vars(MediaFile)[field]._styles)
    return *(plain_name(key.rpartition(":")[2]) for key in keys), *further


_TEXTS = {
    "title": _names("title"),
    "artist": _names("artist"),
    "album": _names("album"),
    "album_artist": _names("albumartist", "ALBUMARTISTS"),
    "composer": _names("composer"),
    "genre": _names("genre"),
    "release": _names("mb_albumid"),
    "title_sort": ("TSOT", "SONM", "TITLESORT", "WM/TITLESORTORDER"),
    "artist_sort": _names("artist_sort"),
    "album_sort": ("TSOA", "SOAL", "ALBUMSORT", "WM/ALBUMSORTORDER"),
    "album_artist_sort": _names("albumartist_sort"),
    "composer_sort": _names("composer_sort"),
}
_SINGLE = ("title", "album", "release")
_DATES = _names("date", "YEAR", "TYER", "TDRL", "DATERELEASED", "DATERECORDED", *_names("original_date"))
_TRACK = ("TRACKNUMBER", *_names("track", "PARTNUMBER"))
_DISC = ("DISCNUMBER", *_names("disc"))
_BPM = _names("bpm", "TEMPO")
_COMPILATION = _names("comp")

_LARGEST_NUMBER = 9999
_LEANEST_BYTES_A_SECOND = 4000
_SLOWEST_BPM, _FASTEST_BPM = 20, 400
_YEAR = r"(1\d{3}|20\d\d)"
# Alone, as in 21-03-1987; or run together with a month and a day, after it or before.
_YEAR_SPELLINGS = (
    rf"(?<!\d){_YEAR}(?!\d)",
    rf"^{_YEAR}(?:0\d|1[0-2])(?:[0-3]\d)?(?:\d{{6}})?(?!\d)",
    rf"^[0-3]\d[0-3]\d{_YEAR}$",
)
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV")
_WORK_IN_TITLE = re.compile(r"(.{6,}?)\s*(?::|\s[-–])\s+([IVX]{1,5}\.\s.+)")
_SPOKEN_KINDS = ("2", "21")  # of MP4's media kinds


def _text(values: list[str]) -> str:
    """Several artists or genres become one line."""
    return "; ".join(dict.fromkeys(filter(None, map(one_line, values))))[:LONGEST_TAG]


def _number(text: str) -> int | None:
    value = int(decimal(text) or 0)
    return value if 0 < value <= _LARGEST_NUMBER else None


def year_in(date: str) -> int | None:
    found = (re.search(spelling, date.strip(), re.ASCII) for spelling in _YEAR_SPELLINGS)
    return next((int(year[1]) for year in found if year), None)


def _bpm(text: str) -> float | None:
    """As in "128", "127,5" or "128 BPM". Taggers write 0 for none."""
    bpm = decimal(text) or 0
    return bpm if _SLOWEST_BPM <= bpm <= _FASTEST_BPM else None


def _gain(raw: RawTags, scope: str) -> float | None:
    """R128 tags aim 5 dB lower. They leave out the gain in an Opus header, which the decoder applies."""
    if (r128 := decimal(raw.first(f"R128{scope}GAIN"))) is not None:
        return r128 / 256 + 5
    gain = decimal(raw.first(f"REPLAYGAIN{scope}GAIN"))
    # iTunes' Sound Check, which is for the track: thousandths of a reference power.
    check = re.match(r"\s*([0-9A-F]{8}) ", raw.first("ITUNNORM", "COMM:ITUNNORM"), re.IGNORECASE)
    if gain is None and scope == "TRACK" and check and int(check[1], 16):
        return round(-10 * math.log10(int(check[1], 16) / 1000), 2)
    return gain


def work_in_title(title: str) -> tuple[str, str]:
    """The work and the movement of a title such as "Symphony No. 5: II. Andante"."""
    parts = _WORK_IN_TITLE.fullmatch(title)
    return (parts[1], parts[2]) if parts else ("", "")


def _work_and_movement(raw: RawTags, title: str) -> tuple[str, str]:
    """From their own tags, or else from the title."""
    movement = _text(raw.get("MVNM", "©MVN", "MOVEMENTNAME")[:1])
    # iTunes keeps the work in the frame that others use for a grouping.
    work = _text(raw.get("©WRK", "WORK", "WM/WORK", *(["TIT1"] if movement else []))[:1])
    number = _number(raw.first("MVIN", "©MVI", "MOVEMENT", "MOVEMENTNUMBER")) or 0
    if movement and 0 < number <= len(_ROMAN) and not re.match(r"[IVX\d]+\.", movement):
        movement = f"{_ROMAN[number - 1]}. {movement}"
    if not movement and all(in_title := work_in_title(title)):
        return in_title[0] if work in ("", title) else work, in_title[1]
    return work, movement


def _is_speech(path: Path, raw: RawTags) -> bool:
    """By all but the genre, which the listener can correct."""
    flagged = raw.first("STIK") in _SPOKEN_KINDS or raw.first("PCST", "PODCAST") == "1"
    release_kinds = raw.get("RELEASETYPE", "MUSICBRAINZALBUMTYPE") + raw.get("ITUNESMEDIATYPE")
    return flagged or path.suffix.lower() == ".m4b" or any(map(is_spoken_genre, release_kinds))


def _duration(path: Path, raw: RawTags) -> float:
    """A file that was written as a stream states no length, or the greatest there is."""
    plausible = 0 < raw.seconds * _LEANEST_BYTES_A_SECOND <= for_reading(path).stat().st_size
    if plausible and not raw.length_is_guessed and path.suffix.lower() != ".aac":
        return raw.seconds
    return read_duration(path, add_up=raw.length_is_guessed) or raw.seconds


def tags_from(path: Path, raw: RawTags) -> Tags:
    texts: dict[str, Any] = {
        name: _text(raw.get(*names)[: 1 if name in _SINGLE else None]) for name, names in _TEXTS.items()
    }
    texts["title"] = texts["title"] or title_from_name(path)
    side = re.fullmatch(r"([A-Z])(\d{1,2})", raw.first(*_TRACK).strip().upper())  # of a record
    work, movement = _work_and_movement(raw, texts["title"])
    return Tags(
        **texts,
        duration=_duration(path, raw),
        year=next(filter(None, (year_in(raw.first(name)) for name in _DATES)), None),
        disc=ord(side[1]) - ord("A") + 1 if side else _number(raw.first(*_DISC)),
        track=int(side[2]) if side else _number(raw.first(*_TRACK)),
        compilation=raw.first(*_COMPILATION).strip().lower() in ("1", "true", "yes"),
        bpm=_bpm(raw.first(*_BPM)),
        track_gain=_gain(raw, "TRACK"),
        track_peak=decimal(raw.first("REPLAYGAINTRACKPEAK")),
        album_gain=_gain(raw, "ALBUM"),
        album_peak=decimal(raw.first("REPLAYGAINALBUMPEAK")),
        rating=read_rating(raw),
        plays=read_plays(raw),
        work=work,
        movement=movement,
        speech=_is_speech(path, raw),
        old_text=raw.old_text,
    )

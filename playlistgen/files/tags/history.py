"""Stars and play counts as other players write them into tags. docs/moving-in.md lists the scales."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from playlistgen.domain import MOST_STARS, sane_count, stars_of
from playlistgen.files.tags.raw import RawTags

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

"""Phrases with numbers or times in them: years, tempos, lengths, stars, and how long ago."""

import re
import time
from collections.abc import Callable
from typing import NamedTuple

_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties", "noughties")
_AMOUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "twenty": 20}
_AMOUNTS |= {"fifteen": 15, "thirty": 30, "forty": 40, "couple of": 2, "a couple of": 2, "a few": 3, "few": 3}
_PARTS = {None: (0, 9), "early": (0, 3), "mid": (3, 6), "late": (6, 9)}
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_LATELY_DAYS = 60
_TEMPO_GIVE = 0.04

# They match keys of words, which have lost the s of a plural.
_AMOUNT = rf"(\d{{1,4}}(?:\.\d+)?|{'|'.join(sorted(_AMOUNTS, key=len, reverse=True))})"
_YEAR = r"((?:1[5-9]|20)\d\d)"
_UNIT = f"({'|'.join(_DAYS)})"
_HEARD = r"(?:played|heard|listened(?: to)?)"
_NOT_HEARD = rf"(?:not|havent|hasnt|never) (?:been )?{_HEARD}(?: (?:to|it|them))?"
_SPAN = rf"(?:(?:{_AMOUNT} )?{_UNIT}|a while|awhile|age|a long time|forever)"
_LATELY = rf"(?:(?:in|for|since|thi) (?:the )?(?:last |past |over )?{_SPAN}|lately|recently)"
_MINUTES = r"(?:minute|min|m)"
_DECADE_KEYS = [name.removesuffix("s") for name in _DECADES]


class Reading(NamedTuple):
    label: str
    search: str = ""
    tag: str = ""  # that the model has for it, in case no song has a year
    minutes: float = 0
    songs: int = 0


def _amount(text: str) -> float:
    return float(_AMOUNTS.get(text, text))


def _decade(part: str | None, century: str | None, digit: str | None, name: str | None) -> Reading:
    tens = int(digit) if digit else (_DECADE_KEYS.index(name or "") + 2) % 10
    start = int(century or (20 if tens < 2 else 19)) * 100 + 10 * tens
    first, last = _PARTS[part]
    tag = f"{tens}0s" if 1960 <= start <= 2000 else "oldies" * (start < 1960)
    return Reading(f"{part or ''} {start}s".strip(), f"year:{start + first}-{start + last}", tag)


def _tempo(low: str, high: str | None) -> Reading:
    """Half and double time count too, since listeners differ there, and so do estimates."""
    first, last = sorted((float(low), float(high))) if high else (int(low) * (1 + way * _TEMPO_GIVE) for way in (-1, 1))
    spans = " OR ".join(f"bpm:{first * times:.0f}-{last * times:.0f}" for times in (1, 0.5, 2))
    return Reading(f"{low}–{high} bpm" if high else f"{low} bpm", f"({spans})")


def _days(amount: str | None, unit: str | None) -> int:
    return round(_amount(amount or "1") * _DAYS[unit]) if unit else _LATELY_DAYS


def _lasting(minutes: float) -> Reading:
    return Reading(f"{minutes:g} minutes", minutes=minutes)


_PATTERNS: dict[str, Callable[..., Reading]] = {
    rf"(?:(early|mid|late) )?(?:(19|20)?(\d)0s|({'|'.join(_DECADE_KEYS)}))": _decade,
    r"(?:around |about )?(\d{2,3})(?: (?:to |and )?(\d{2,3}))? ?bpm": _tempo,
    r"(?:over|above|faster than) (\d{2,3}) ?bpm": lambda low: Reading(f"over {low} bpm", f"bpm:{low}-"),
    r"(?:under|below|slower than) (\d{2,3}) ?bpm": lambda high: Reading(f"under {high} bpm", f"bpm:1-{high}"),
    rf"(?:between )?{_YEAR} (?:to |and )?{_YEAR}": lambda a, b: Reading(f"{a}–{b}", f"year:{a}-{b}"),
    rf"(?:before|pre|older than) {_YEAR}s?": lambda year: Reading(f"before {year}", f"year:<{year}"),
    rf"(?:after|since|post|newer than) {_YEAR}s?": lambda year: Reading(f"since {year}", f"year:{year}-"),
    rf"(?:last|past) {_AMOUNT} year": lambda years: Reading(
        f"the last {_amount(years):.0f} years", f"year:{time.localtime().tm_year - round(_amount(years))}-"
    ),
    _YEAR: lambda year: Reading(year, f"year:{year}"),
    rf"(?:under|shorter than|less than) {_AMOUNT} ?{_MINUTES}": lambda most: Reading(
        f"under {_amount(most):g} minutes each", f"length:<{round(60 * _amount(most))}s"
    ),
    rf"(?:over|longer than|more than) {_AMOUNT} ?{_MINUTES}": lambda least: Reading(
        f"over {_amount(least):g} minutes each", f"length:{round(60 * _amount(least))}s-"
    ),
    r"half (?:an )?hour": lambda: _lasting(30),
    r"(?:an |one )?hour and a half": lambda: _lasting(90),
    rf"(?:{_AMOUNT} ?(?:hour|hrs?|h)|hour)(?: long)?": lambda hours: _lasting(60 * _amount(hours or "1")),
    rf"{_AMOUNT} ?{_MINUTES}(?: long)?": lambda minutes: _lasting(_amount(minutes)),
    r"(\d{1,4}) (?:song|track)": lambda count: Reading(f"{count} songs", songs=int(count)),
    r"([1-5]|four|five) ?star": lambda stars: Reading(f"{stars} stars", f"rating:{_amount(stars):.0f}-5"),
    rf"{_NOT_HEARD} {_LATELY}": lambda amount, unit: Reading(
        "not played lately", f"plays:1- -played:{_days(amount, unit)}d"
    ),
    _NOT_HEARD: lambda: Reading("never heard", "played:never"),
    rf"({_HEARD}|added) (?:in )?(?:the )?(?:thi|last|past) (?:{_AMOUNT} )?{_UNIT}": lambda what, amount, unit: Reading(
        f"{'added' if what == 'added' else 'played'} in the last {_days(amount, unit)} days",
        f"{'added' if what == 'added' else 'played'}:{_days(amount, unit)}d",
    ),
    rf"{_HEARD} (?:today|yesterday)": lambda: Reading("played since yesterday", "played:2d"),
}


def read_number(keys: str) -> tuple[Reading, int] | None:
    """The longest reading that the keys begin with, and how many of them it takes."""
    matches = ((re.match(rf"(?:{pattern})(?![^ ])", keys, re.ASCII), read) for pattern, read in _PATTERNS.items())
    found = [(match, read) for match, read in matches if match]
    if not found:
        return None
    match, read = max(found, key=lambda pair: pair[0].end())
    return read(*match.groups()), len(match[0].split())

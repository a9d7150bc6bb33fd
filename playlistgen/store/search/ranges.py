"""Numbers, lengths and times as they are typed in a search. Each function gives None for what it cannot read."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta

Span = tuple[float, float]  # from, and up to but not including

_DAY = 86_400
_AGE_UNITS = {"h": 3600, "d": _DAY, "w": 7 * _DAY, "m": 30.44 * _DAY, "y": 365.25 * _DAY}
_LENGTH_UNITS = {"s": 1, "m": 60, "min": 60, "": 60, "h": 3600}
_DASH = re.compile(r"[-–]|\.\.")


def _number(text: str) -> Span | None:
    return (int(text), int(text) + 1) if re.fullmatch(r"\d{1,6}", text) else None


def _length(text: str) -> Span | None:
    """A bare number is minutes."""
    if clock := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d)", text):
        seconds = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + int(clock[3])
        return seconds, seconds + 1
    if amount := re.fullmatch(r"(\d{1,6}(?:\.\d)?)(s|min|m|h|)", text):
        return float(amount[1]) * _LENGTH_UNITS[amount[2]], float(amount[1]) * _LENGTH_UNITS[amount[2]] + 1
    return None


def _date(text: str) -> Span | None:
    """A year, a month or a day, in local time."""
    if not (date := re.fullmatch(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", text)):
        return None
    try:
        first = datetime(int(date[1]), int(date[2] or 1), int(date[3] or 1))
        after = first + timedelta(1 if date[3] else 31 if date[2] else 366)
        return first.timestamp(), (after if date[3] else after.replace(day=1)).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _age(text: str) -> Span | None:
    amount = re.fullmatch(r"(\d{1,5})([hdwmy])", text)
    return (int(amount[1]) * _AGE_UNITS[amount[2]],) * 2 if amount else None


def _range(text: str, read: Callable[[str], Span | None]) -> Span | None:
    """One value; two with a dash between; one with a dash or a plus after it, or a dash or a comparison before."""
    if single := read(text):
        return single
    if (compared := re.fullmatch(r"([<>]=?)(.+)", text)) and (span := read(compared[2])):
        low, high = span
        return {"<": (-math.inf, low), "<=": (-math.inf, high), ">": (high, math.inf), ">=": (low, math.inf)}[
            compared[1]
        ]
    text = re.sub(r"\+$", "-", text)
    for dash in _DASH.finditer(text):
        before, after = text[: dash.start()], text[dash.end() :]
        first = read(before) if before else (-math.inf, -math.inf)
        last = read(after) if after else (math.inf, math.inf)
        if first and last and (before or after):
            return min(first[0], last[0]), max(first[1], last[1])
    return None


def number_span(text: str) -> Span | None:
    span = _range(text, _number)
    return span and (max(span[0], 0), span[1])


def length_span(text: str) -> Span | None:
    """In seconds. One number of minutes means that whole minute."""
    span = _range(text, _length)
    return (span[0], span[0] + 60) if span and re.fullmatch(r"\d+(m|min)?", text) else span


def time_span(text: str, now: float) -> Span | None:
    """In Unix seconds. One age, such as 30d, means since then."""
    if age := _age(text):
        return now - age[0], math.inf
    if ages := _range(text, _age):
        return now - ages[1], now - ages[0]
    return _range(text, _date)

"""A search as SQL on `songs`: which songs match, and how well. What the listener typed goes only into the values.

The readers of numbers, lengths and times give None for what they cannot read.
"""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta

from playlistgen.domain import (
    MEANINGS,
    SEARCHABLE,
    SONG_FIELDS,
    FieldKind,
    InputError,
    SongField,
    search_key,
)
from playlistgen.store.search.parsing import Term, TermGroup, parse_search

Span = tuple[float, float]  # from, and up to but not including

_DAY = 86_400
_AGE_UNITS = {"h": 3600, "d": _DAY, "w": 7 * _DAY, "m": 30.44 * _DAY, "y": 365.25 * _DAY}
_LENGTH_UNITS = {"s": 1, "m": 60, "min": 60, "": 60, "h": 3600}
_DASH = re.compile(r"[-–]|\.\.")

Condition = tuple[str, list[object]]

_FIELDS = {field.keyword: field for field in SONG_FIELDS if field.keyword}
HEARD_KEYWORDS = {*SEARCHABLE, "energy"}
KEYWORDS = {*_FIELDS, *HEARD_KEYWORDS, "liked", "shelf"}
# Their fields are part of a song's `words`.
WORD_KEYWORDS = {keyword for keyword, field in _FIELDS.items() if field.kind is FieldKind.TEXT} - {"folder"}
_TIMES = ("added", "played")
_NOTHING = ("none", "never", "unrated")
_ON_SHELF = """recording IN (SELECT filed.recording FROM shelves
    CROSS JOIN judgements ON kind = 'shelf' AND judgements.number = shelves.id AND belongs
    CROSS JOIN songs AS filed ON filed.id = judgements.song_id WHERE instr(path_key, ?))"""

LONGEST_SEARCH = 1000
_MOST_TERMS = 100
# What a match in each tag is worth.
WORTH = {"title_key": 3, "artist_key": 2, "album_key": 1}
WHOLE_TAG, WHOLE_WORD, BEGINNING = 40, 8, 4  # on top of that. A match within a word is worth 1 in any tag.
MOST_RANKED_WORDS = 6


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


def _heard_word(keyword: str, value: str) -> str:
    heard = MEANINGS.get(value, "")
    if not heard.startswith(f"{keyword}:"):
        raise InputError(f"“{keyword}:” knows {', '.join(SEARCHABLE[keyword])}, but not “{value}”.")
    return heard


def column_of(field: SongField) -> str:
    """Not the generated column `tempo`, which SQLite cannot take from an index."""
    return "coalesce(bpm, measured_tempo)" if field.name == "tempo" else field.name


def _within(field: SongField, value: str, now: float) -> Condition:
    column = column_of(field)
    if field.kind is FieldKind.HISTORY and value in _NOTHING:
        return f"coalesce({column}, 0) = 0" if field.name not in _TIMES else f"{column} IS NULL", []
    if field.name in _TIMES:
        span, takes = time_span(value, now), "an age in h, d, w, m or y, a date or a range"
    elif field.name == "duration":
        span, takes = length_span(value), "minutes, a time or a range"
    else:
        span, takes = number_span(value), "a number or a range"
        column = f"coalesce({column}, 0)" if value == "0" and field.name == "rating" else f"round({column})"
    if not span:
        raise InputError(f"“{field.keyword}:” takes {takes} such as {field.keyword}:{field.example}, not “{value}”.")
    return f"coalesce({column} BETWEEN ? AND ?, 0)", [span[0], span[1] - 1e-4]


def condition_of(term: Term, now: float) -> Condition:
    keyword, value = term.keyword, term.value
    if keyword is None:
        return "instr(words, ?)", [search_key(value)]
    if keyword in SEARCHABLE:
        return "instr(heard, ?)", [_heard_word(keyword, value)]
    if keyword == "liked":
        if value not in ("yes", "no"):
            raise InputError(f"“liked:” takes yes or no, not “{value}”.")
        return "liked = ?", [value == "yes"]
    if keyword == "shelf":
        names = [name.strip() for name in re.split(r"[/\\]", value) if name.strip()]
        return _ON_SHELF, [f"/{'/'.join(names)}/"]
    field = _FIELDS[keyword]
    if field.kind is not FieldKind.TEXT:
        return _within(field, value, now)
    keys = " || char(10) || ".join(f"{name}_key" for name in (field.name, field.also_searches) if name)
    return f"instr({keys}, ?)", [value.replace("\\", "/") if field.name == "folder" else search_key(value)]


def is_understood(term: Term) -> bool:
    """Whether its keyword takes its value."""
    try:
        condition_of(term, now=0)
    except InputError:
        return False
    return True


def _parsed(search: str) -> TermGroup:
    if len(search) > LONGEST_SEARCH:
        raise InputError(f"A search can be at most {LONGEST_SEARCH:,} characters long.")
    tree = parse_search(search, KEYWORDS, is_understood)
    if len(list(tree.terms())) > _MOST_TERMS:
        raise InputError(f"A search can have at most {_MOST_TERMS} words.")
    return tree


def _compiled(part: Term | TermGroup, now: float) -> Condition:
    if isinstance(part, Term):
        sql, values = condition_of(part, now)
    else:
        compiled = [[_compiled(each, now) for each in parts] for parts in part.alternatives]
        sql = " OR ".join(" AND ".join(own for own, _ in parts) for parts in compiled) or "1"
        values = [value for parts in compiled for _, own in parts for value in own]
    return f"(NOT ({sql}))" if part.negated else f"({sql})", values


def compile_search(search: str, now: float) -> Condition:
    return _compiled(_parsed(search), now)


def asks_for_sound(search: str) -> bool:
    return any(term.keyword in HEARD_KEYWORDS for term in _parsed(search[:LONGEST_SEARCH]).terms())


def trigrams(search: str) -> str:
    """A query of `song_words` that every match passes. Empty if no text of three letters must be there."""
    alternatives = _parsed(search).alternatives
    required = alternatives[0] if len(alternatives) == 1 else []
    texts = [
        search_key(term.value)
        for term in required
        if isinstance(term, Term) and not term.negated and term.keyword in (None, *WORD_KEYWORDS)
    ]
    # Those that overlap say little more, and each costs a pass over its songs.
    parts = {text[min(at, len(text) - 3) :][:3] for text in texts if len(text) >= 3 for at in range(0, len(text), 2)}
    return " ".join('"{}"'.format(part.replace('"', '""')) for part in sorted(parts) if "\0" not in part)


def _ranked_words(search: str) -> list[str]:
    return [search_key(term.value) for term in _parsed(search).terms() if not term.keyword][:MOST_RANKED_WORDS]


def plain_text(search: str) -> str:
    """Its words without a keyword, as the search key of a tag that is just those."""
    return " ".join(_ranked_words(search))


def relevance(search: str) -> Condition | None:
    """A score for the songs that match: whole tags first, then whole words, then their beginnings."""
    if not (words := _ranked_words(search)):
        return None
    parts = []
    values: list[object] = []
    for column, worth in WORTH.items():
        parts.append(f"{WHOLE_TAG + worth} * ({column} = ?)")
        values.append(" ".join(words))
        spaced = f"' ' || replace({column}, '(', ' ') || ' '"
        for word in words:
            parts.append(
                f"""CASE WHEN NOT instr({column}, ?) THEN 0 WHEN instr({spaced}, ?) THEN {WHOLE_WORD + worth}
                WHEN instr({spaced}, ?) THEN {BEGINNING + worth} ELSE 1 END"""
            )
            values += [word, f" {word} ", f" {word}"]
    return " + ".join(parts), values

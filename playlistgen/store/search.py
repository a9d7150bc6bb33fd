"""The search language: words, "phrases" and field:value terms, all of which must match."""

import re
from collections.abc import Iterable, Sequence

from playlistgen.domain import (
    MEANINGS,
    SEARCHABLE,
    SONG_FIELDS,
    FieldKind,
    InputError,
    SongField,
    UnknownWordError,
    fold,
)

LONGEST_SEARCH = 1000
_MOST_TERMS = 100

_FIELDS = {field.keyword: field for field in SONG_FIELDS if field.keyword}
_HEARD_KEYWORDS = {*SEARCHABLE, "energy"}
_RANGE = re.compile(r"(?P<low>\d{1,6})?(?:(?P<dash>[-–]|\.\.)(?P<high>\d{1,6})?)?")


def _term_pattern(keywords: Iterable[str]) -> re.Pattern[str]:
    field = rf"(?P<not>-?)(?P<field>{'|'.join(keywords)}):\s*"
    return re.compile(rf'(?:{field})?(?:["“„](?P<phrase>[^"“”]*)["“”]?|(?P<word>\S*))')


_TERM = _term_pattern({*_FIELDS, *_HEARD_KEYWORDS})
_TAG_TERM = _term_pattern(_FIELDS.keys() - _HEARD_KEYWORDS)


def _number_range(field: SongField, value: str) -> tuple[int, int]:
    match = _RANGE.fullmatch(value)
    if not match or not (match["low"] or match["high"]):
        example = f"{field.keyword}:{field.example}"
        error = UnknownWordError if field.keyword in _HEARD_KEYWORDS else InputError
        raise error(f"“{field.keyword}:” takes a number or a range such as {example}, not “{value}”.")
    low = int(match["low"] or 0)
    high = int(match["high"] or 10**6) if match["dash"] else low
    return min(low, high), max(low, high)


def _heard_word(keyword: str, value: str) -> str:
    heard = MEANINGS.get(value, "")
    if not heard.startswith(f"{keyword}:"):
        raise UnknownWordError(f"“{keyword}:” knows {', '.join(SEARCHABLE[keyword])}, but not “{value}”.")
    return heard


def _condition(keyword: str | None, value: str) -> tuple[str, Sequence[object]]:
    if keyword is None:
        return "instr(words, ?)", [value]
    if keyword in SEARCHABLE:
        return "instr(heard, ?)", [_heard_word(keyword, value)]
    field = _FIELDS[keyword]
    if field.kind is FieldKind.NUMBER:
        return f"coalesce(round({field.name}), -1) BETWEEN ? AND ?", _number_range(field, value)
    keys = " || char(10) || ".join(f"{name}_key" for name in (field.name, field.also_searches) if name)
    return f"instr({keys}, ?)", [value.replace("\\", "/") if field.name == "folder" else value]


def asks_for_sound(search: str) -> bool:
    return any(term["field"] in _HEARD_KEYWORDS for term in _TERM.finditer(fold(search)))


def compile_search(search: str, tags_only: bool = False) -> tuple[str, list[object]]:
    """A condition on `songs` and its values. What the user typed goes only into the values.

    With `tags_only`, "voice:" and its like are ordinary words, as in the title "The Voice: Live".
    """
    if len(search) > LONGEST_SEARCH:
        raise InputError(f"A search can be at most {LONGEST_SEARCH:,} characters long.")
    conditions: list[str] = []
    values: list[object] = []
    for term in (_TAG_TERM if tags_only else _TERM).finditer(fold(search).replace("sounds:hip hop", "sounds:hip-hop")):
        field = term["field"]
        value = (term["phrase"] or term["word"] or "").strip()
        # A lone dash is how "Artist - Title" gets pasted.
        if not value or (not field and value in ("-", "–")):
            continue
        condition, own_values = _condition(field, value)
        values += own_values
        conditions.append(f"NOT ({condition})" if term["not"] else condition)
    if len(conditions) > _MOST_TERMS:
        raise InputError(f"A search can have at most {_MOST_TERMS} words.")
    return " AND ".join(conditions) or "1", values

"""The search language: words, "phrases" and field:value terms, all of which must match."""

import re

from playlistgen.domain import InputError, fold

LONGEST_SEARCH = 1000
_MOST_TERMS = 100

_TEXT_FIELDS = {
    "title": "title_key",
    "artist": "artist_key || char(10) || album_artist_key",
    "album": "album_key",
    "composer": "composer_key",
    "genre": "genre_key",
    "folder": "folder_key",
}
_NUMBER_FIELDS = {"year": ("year", "1960-1969"), "bpm": ("round(tempo)", "120-130")}
_FIELD_NAMES = "|".join([*_TEXT_FIELDS, *_NUMBER_FIELDS])
_TERM = re.compile(rf'(?:(?P<not>-?)(?P<field>{_FIELD_NAMES}):\s*)?(?:["“„](?P<phrase>[^"“”]*)["“”]?|(?P<word>\S*))')
_RANGE = re.compile(r"(?P<low>\d{1,6})?(?:(?P<dash>[-–]|\.\.)(?P<high>\d{1,6})?)?")


def _number_range(field: str, value: str) -> tuple[int, int]:
    match = _RANGE.fullmatch(value)
    if not match or not (match["low"] or match["high"]):
        example = _NUMBER_FIELDS[field][1]
        raise InputError(f"“{field}:” takes a number or a range such as {field}:{example}, not “{value}”.")
    low = int(match["low"] or 0)
    high = int(match["high"] or 10**6) if match["dash"] else low
    return min(low, high), max(low, high)


def compile_search(search: str) -> tuple[str, list[object]]:
    """A condition on `songs` and its values. What the user typed goes only into the values."""
    if len(search) > LONGEST_SEARCH:
        raise InputError(f"A search can be at most {LONGEST_SEARCH:,} characters long.")
    conditions: list[str] = []
    values: list[object] = []
    for term in _TERM.finditer(fold(search)):
        field = term["field"]
        value = (term["phrase"] or term["word"] or "").strip()
        # A lone dash is how "Artist - Title" gets pasted.
        if not value or (not field and value in ("-", "–")):
            continue
        if field in _NUMBER_FIELDS:
            condition = f"coalesce({_NUMBER_FIELDS[field][0]}, -1) BETWEEN ? AND ?"
            values += _number_range(field, value)
        else:
            condition = f"instr({_TEXT_FIELDS[field] if field else 'words'}, ?)"
            values.append(value.replace("\\", "/") if field == "folder" else value)
        conditions.append(f"NOT ({condition})" if term["not"] else condition)
    if len(conditions) > _MOST_TERMS:
        raise InputError(f"A search can have at most {_MOST_TERMS} words.")
    return " AND ".join(conditions) or "1", values

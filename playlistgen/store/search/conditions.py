"""One term of a search as SQL. What the listener typed goes only into the values."""

from playlistgen.domain import (
    MEANINGS,
    SEARCHABLE,
    SONG_FIELDS,
    FieldKind,
    InputError,
    SongField,
    search_key,
)
from playlistgen.store.search.parsing import Term
from playlistgen.store.search.ranges import length_span, number_span, time_span

Condition = tuple[str, list[object]]

_FIELDS = {field.keyword: field for field in SONG_FIELDS if field.keyword}
HEARD_KEYWORDS = {*SEARCHABLE, "energy"}
KEYWORDS = {*_FIELDS, *HEARD_KEYWORDS, "liked"}
# Their fields are part of a song's `words`.
WORD_KEYWORDS = {keyword for keyword, field in _FIELDS.items() if field.kind is FieldKind.TEXT} - {"folder"}
_TIMES = ("added", "played")
_NOTHING = ("none", "never", "unrated")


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

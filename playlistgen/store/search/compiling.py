"""A whole search as SQL on `songs`: which songs match, and how well."""

from playlistgen.domain import InputError, search_key
from playlistgen.store.search.conditions import (
    HEARD_KEYWORDS,
    KEYWORDS,
    WORD_KEYWORDS,
    Condition,
    condition_of,
    is_understood,
)
from playlistgen.store.search.parsing import Term, TermGroup, parse_search

LONGEST_SEARCH = 1000
_MOST_TERMS = 100
# What a match in each tag is worth.
WORTH = {"title_key": 3, "artist_key": 2, "album_key": 1}
WHOLE_TAG, WHOLE_WORD, BEGINNING = 40, 8, 4  # on top of that. A match within a word is worth 1 in any tag.
MOST_RANKED_WORDS = 6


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

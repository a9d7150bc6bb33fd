"""A whole search as SQL on `songs`: which songs match, and how well."""

from playlistgen.domain import InputError, search_key
from playlistgen.store.search.conditions import HEARD_KEYWORDS, KEYWORDS, Condition, condition_of, is_understood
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


def plain_words(search: str) -> list[str] | None:
    """Their search keys, if it is nothing but words and phrases that must all match."""
    tree = _parsed(search)
    terms = list(tree.terms())
    if tree.alternatives != [terms] or any(term.keyword or term.negated for term in terms):
        return None
    return [search_key(term.value) for term in terms]


def relevance(search: str) -> Condition | None:
    """A score for the songs that match: whole tags first, then whole words, then their beginnings."""
    terms = _parsed(search).terms()
    words = [search_key(term.value) for term in terms if not term.keyword][:MOST_RANKED_WORDS]
    if not words:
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

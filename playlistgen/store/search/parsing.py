"""A search as a tree of terms, which all must match, or one of which must."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from playlistgen.domain import InputError, fold

_DEEPEST = 20
# It stands in for OR while the search is folded, since only capitals make that an operator.
_OR = "\ue000"
_CAPITAL_OR = re.compile(r'(["“„][^"“”]*["“”]?)|(?<![^\s)])OR(?![^\s(])')


@dataclass(frozen=True)
class Term:
    keyword: str | None
    value: str
    negated: bool = False


@dataclass(frozen=True)
class TermGroup:
    """It matches if all parts of any of its alternatives do."""

    alternatives: list[list["Term | TermGroup"]]
    negated: bool = False

    def terms(self) -> Iterator[Term]:
        for parts in self.alternatives:
            for part in parts:
                yield from part.terms() if isinstance(part, TermGroup) else [part]


class _Parser:
    def __init__(self, text: str, keywords: Collection[str], is_understood: Callable[[Term], bool]) -> None:
        self._text = text
        self._at = 0
        self._is_understood = is_understood
        field = rf"(?P<not>-?)(?P<field>{'|'.join(keywords)}):(?P<gap>\s*)"
        self._term = re.compile(rf'(?:{field})?(?:["“„](?P<phrase>[^"“”]*)["“”]?|(?P<word>\S*))')
        self._structure = re.compile(rf"{_OR}|(?<![^\s(])-?(?:{'|'.join(keywords)}):")

    def group(self, depth: int = 0, negated: bool = False) -> TermGroup:
        if depth > _DEEPEST:
            raise InputError(f"A search can have brackets at most {_DEEPEST} deep.")
        alternatives: list[list[Term | TermGroup]] = [[]]
        while rest := self._text[self._at :].lstrip():
            self._at = len(self._text) - len(rest)
            if rest[0] == ")" and depth:
                self._at += 1
                break
            if rest[0] == _OR:
                self._at += 1
                alternatives.append([])
            elif self._opens_group(rest.removeprefix("-")):
                self._at += rest.index("(") + 1
                alternatives[-1].append(self.group(depth + 1, rest[0] == "-"))
            elif term := self._next_term(depth):
                alternatives[-1].append(term)
        return TermGroup([parts for parts in alternatives if parts], negated)

    def _opens_group(self, rest: str) -> bool:
        """Brackets around plain words, as in "(live)", are text, unless they hold several beside an OR."""
        if not rest.startswith("("):
            return False
        inside = rest[: _closing(rest)]
        return bool(self._structure.search(inside)) or (_OR in self._text and bool(re.search(r'[\s"]', inside)))

    def _next_term(self, depth: int) -> Term | None:
        match = self._term.match(self._text, self._at)
        assert match
        self._at = match.end()
        word = match["word"] or ""
        while depth and word.endswith(")") and word.count(")") > word.count("("):
            word = word[:-1]
            self._at -= 1
        value = (match["phrase"] or word).strip()
        # A lone dash is how "Artist - Title" gets pasted.
        if not value or (not match["field"] and value in ("-", "–")):
            return None
        term = Term(match["field"], value, bool(match["not"]))
        if match["gap"] and not self._is_understood(term):  # a title, such as "The Voice: Live"
            self._at = match.end("gap")
            return Term(None, f"{match['not']}{match['field']}:")
        return term


def _closing(text: str) -> int:
    """Where the bracket that it begins with is closed, or its end."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if not depth:
            return at
    return len(text)


def parse_search(search: str, keywords: Collection[str], is_understood: Callable[[Term], bool]) -> TermGroup:
    text = _CAPITAL_OR.sub(lambda match: match[1] or f" {_OR} ", search.replace(_OR, ""))
    return _Parser(fold(text).replace("sounds:hip hop", "sounds:hip-hop"), keywords, is_understood).group()

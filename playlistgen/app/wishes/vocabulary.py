"""The words of vocabulary.toml, by their keys."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path

from playlistgen.audio.features.facets import TAGS
from playlistgen.domain import fold

TEMPO = "tempo"
WORD = r"\d+\.\d+|\w+(?:['’]\w+)*|&"
Key = tuple[str, ...]


class Sense(Enum):
    STYLE = auto()
    GUESS = auto()
    MOOD = auto()
    LIMIT = auto()
    NEGATION = auto()
    LIKE = auto()
    EITHER = auto()
    FILLER = auto()


@dataclass(frozen=True)
class Entry:
    name: str
    sense: Sense
    recipe: Mapping[str, float] | None = None  # the weights of tags and of TEMPO
    search: str = ""
    is_comparative: bool = False


def word_key(word: str) -> str:
    """The same for Café and cafes, and for 80's and 80s."""
    key = re.sub("['’]", "", fold(word)).replace("&", "and")
    return key if key in ("blues", "keys", "does") else re.sub(r"(?<=[a-z]{2}[^su\d])s$", "", key)


def key_of(phrase: str) -> Key:
    return tuple(map(word_key, re.findall(WORD, phrase)))


def _ingredients(recipe: str) -> Iterator[tuple[float, str]]:
    for part in recipe.replace(" - ", " + -").split(" + "):
        sign, weight, name = re.findall(r"^(-?)(?:([\d.]+) )?(.+)$", part)[0]
        yield float(f"{sign}{weight or 1}"), name


def _weights(recipe: str, blends: Mapping[str, str]) -> dict[str, float]:
    total = Counter[str]()
    for weight, name in _ingredients(recipe):
        own = {name: 1.0} if name in (*TAGS, TEMPO) else _weights(blends[name], blends)
        total.update({tag: weight * part for tag, part in own.items()})
    return dict(total)


def _spellings(line: str) -> list[str]:
    return [spelling.strip() for spelling in line.split(",")]


@cache
def vocabulary() -> dict[Key, Entry]:
    file = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    lines: dict[str, Entry] = {}
    for section, sense in (
        ("filler", Sense.FILLER),
        ("either", Sense.EITHER),
        ("likes", Sense.LIKE),
        ("negations", Sense.NEGATION),
    ):
        lines[file["small_words"][section]] = Entry(section, sense)
    for section, sense in (("styles", Sense.STYLE), ("guesses", Sense.GUESS), ("moods", Sense.MOOD)):
        for line, recipe in file[section].items():
            lines[line] = Entry(_spellings(line)[0], sense, _weights(recipe, file["blends"]))
    by_name = {entry.name: entry for entry in lines.values()}
    for line, name in file["comparatives"].items():
        lines[line] = Entry(_spellings(line)[0], by_name[name].sense, by_name[name].recipe, is_comparative=True)
    for line, search in file["limits"].items():
        lines[line] = Entry(_spellings(line)[0], Sense.LIMIT, search=search)
    return {key_of(spelling): entry for line, entry in lines.items() for spelling in _spellings(line)}

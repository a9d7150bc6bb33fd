"""What a playlist is made by, besides the listener's hand, and the songs of a live one.

The field names are stored.
"""

from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from playlistgen.app.library.library import Library
from playlistgen.domain import COLUMN_FIELDS, InputError, is_unicode
from playlistgen.learn.sampling import stable_random

RANDOM = "random"
MOST_POINTS = 50
Measure = Literal["energy", "tempo", "pace"]  # a pace is a tempo, doubled or halved to one that can be run to
_LEVEL = Annotated[float, Meta(ge=0, le=1)]


class LiveRule(Struct, frozen=True, tag="live"):
    """A saved search, whose songs are found anew whenever they are asked for."""

    search: str = ""
    order: str = "artist"  # a column, or RANDOM
    descending: bool = False
    limit: Annotated[int, Meta(ge=0)] = 0  # songs; 0 for all


class SongSource(Struct, frozen=True):
    """All songs, or those of a station or a shelf, as far as they match the search and suit the wish."""

    search: str = ""
    station: str = ""
    shelf: str = ""
    words: str = ""


class Shape(Struct, frozen=True, tag="shape"):
    """A curve runs evenly over the playlist's time, from 0 for the calmest or slowest of the source's songs to 1."""

    curve: Annotated[tuple[_LEVEL, ...], Meta(min_length=2, max_length=MOST_POINTS)]
    minutes: Annotated[float, Meta(gt=0, le=1e6)]
    measure: Measure = "energy"
    source: SongSource = SongSource()
    scale: tuple[float, ...] = ()  # the measure at even steps from level 0 to level 1, once songs are chosen


Recipe = LiveRule | Shape

LIKED_SONGS = LiveRule("liked:yes")
READY_RULES = {
    "Recently added": LiveRule("added:30d", "added", True, 200),
    "Most played": LiveRule("plays:1-", "plays", True, 100),
    "Forgotten favourites": LiveRule("(rating:4-5 OR liked:yes OR plays:10-) -played:180d", RANDOM, False, 100),
}
CURVES = {
    "Run": (0.45, 0.7, 0.85, 0.95, 1.0, 0.85, 0.5),
    "Dinner": (0.2, 0.35, 0.45, 0.4, 0.3, 0.15, 0.05),
    "Wind down": (0.65, 0.5, 0.38, 0.27, 0.17, 0.08, 0.0),
    "Party": (0.35, 0.55, 0.7, 0.8, 0.9, 1.0, 0.85),
}


def usual_measure(library: Library, curve: tuple[float, ...]) -> Measure:
    """A run follows the beat, if any song has one."""
    return "pace" if curve == CURVES["Run"] and library.catalog().table["tempo"].any() else "energy"


def curve_from(text: str) -> tuple[float, ...]:
    """The name of one of CURVES, or levels from 0 to 100 such as "20,90,40"."""
    for name, curve in CURVES.items():
        if name.lower().replace(" ", "") == "".join(filter(str.isalpha, text.lower())):
            return curve
    levels = text.replace(";", " ").replace(",", " ").split()
    if not 2 <= len(levels) <= MOST_POINTS or not all(
        level.isdecimal() and len(level) < 4 and int(level) <= 100 for level in levels
    ):
        names = ", ".join(name.lower().replace(" ", "-") for name in CURVES)
        raise InputError(f"A shape is one of {names}, or 2 to {MOST_POINTS} levels from 0 to 100, such as 20,90,40.")
    return tuple(int(level) / 100 for level in levels)


def encode_recipe(recipe: Recipe | None) -> str | None:
    return msgspec.json.encode(recipe).decode() if recipe else None


def decode_recipe(stored: str | None) -> Recipe | None:
    recipe: Recipe | None = msgspec.json.decode(stored or "null", type=Recipe | None)
    return recipe


ORDERS = (*COLUMN_FIELDS, RANDOM)
_DAY = 86_400


def live_song_ids(library: Library, rule: LiveRule) -> list[int]:
    """A random order holds for a day, so that the list does not change under the listener's eyes."""
    if rule.order not in ORDERS:
        raise InputError(f"A playlist cannot be ordered by “{rule.order}”. The orders are: {', '.join(ORDERS)}.")
    if not is_unicode(rule.search):
        raise InputError("The search holds bytes that are not valid Unicode text. Type it in UTF-8.")
    if rule.order == RANDOM:
        ids = np.array(library.song_ids(rule.search), np.int64)
        song_ids: list[int] = ids[np.argsort(stable_random(ids, int(library.now() // _DAY)))].tolist()
    else:
        song_ids = library.song_ids(rule.search, rule.order, rule.descending)
    return song_ids[: rule.limit or None]

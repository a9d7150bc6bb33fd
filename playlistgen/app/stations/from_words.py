"""Starting a station from words alone, such as "calm jazz"."""

import re

from playlistgen.app.library import Library
from playlistgen.app.stations.station import Station
from playlistgen.domain import MEANINGS, SEARCHABLE, InputError, NotFoundError, Song, fold, one_line
from playlistgen.learn.sampling import smallest

_MOST_SEEDS = 5
_TYPICAL_SAMPLE = 500
_FILLER = frozenset(
    ("a", "and", "music", "singer", "singers", "some", "something", "songs", "vocal", "vocals", "voice", "with")
)
_KNOWN = ", ".join(word for words in SEARCHABLE.values() for word in words).replace("none", "instrumental")


def search_for_words(words: str) -> str:
    """A word that names no sound is looked for in the tags, as in "calm beatles"."""
    typed = re.findall(r'\S*"[^"]*"|hip hop|[^\s,]+', fold(words))
    return " ".join(MEANINGS.get(word, word) for word in typed if word not in _FILLER)


def seeds_for_words(library: Library, words: str) -> list[Song]:
    """The most typical of the songs that fit. At most half of them, since a station does not play its seeds."""
    search = search_for_words(words)
    if not search:
        raise InputError(f"Say what the station should sound like. The words are: {_KNOWN}.")
    catalog = library.catalog()
    rows = catalog.one_copy_each((catalog.suggestable & library.scope(catalog, search)).nonzero()[0])
    if not len(rows):
        advice = library.model_problem() or f"Try fewer words, a word from your tags, or one of these: {_KNOWN}."
        raise NotFoundError(f"No song sounds like “{one_line(words)}”. {advice}")
    sample = rows[:: 1 + len(rows) // _TYPICAL_SAMPLE]
    typical = sample[smallest(catalog.metric.between(sample, sample).sum(axis=1), max(1, len(sample) // 2))]
    # Spread over the typical half, so that they are not all from one album.
    return library.songs_by_id(catalog.ids[typical[:: max(1, len(typical) // _MOST_SEEDS)][:_MOST_SEEDS]])


def station_from_words(library: Library, words: str) -> Station:
    """A new station that is named after them, or the one that has the same seeds."""
    return Station.start_from(library, seeds_for_words(library, words), one_line(words).capitalize())

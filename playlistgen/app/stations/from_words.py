"""Starting a station from words alone, such as "calm jazz"."""

import math
import re

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.library import Library
from playlistgen.app.stations.station import Station
from playlistgen.domain import MEANINGS, SEARCHABLE, InputError, Ints, NotFoundError, Song, fold, one_line
from playlistgen.learn.sampling import smallest

_MOST_SEEDS = 5
_NEARLY_SHARE = 0.2
_TYPICAL_SAMPLE = 500
_FILLER = frozenset(("a", "an", "and", "but", "music", "some", "something", "songs", "sung", "by", "with"))
_NEGATIONS = ("no", "not", "without")
_SINGING = r"(?:vocals?|voices?|singers?|singing|lyrics)"
# Phrases, each with the word or the search that it comes to.
_PHRASES = {
    r"hip hop": "hip-hop",
    r"heavy metal": "metal",
    r"(?:hard|classic) rock": "rock",
    rf"(?:no|without) {_SINGING}": "instrumental",
    rf"(female|male) {_SINGING}": r"\1",
    _SINGING: "-voice:none",
}
_KNOWN = ", ".join(word for words in SEARCHABLE.values() for word in words).replace("none", "instrumental")


def search_for_words(words: str) -> str:
    """A word that names no sound is looked for in the tags, as in "calm beatles"."""
    text = " ".join(fold(words).split())
    for phrase, meaning in _PHRASES.items():
        text = re.sub(rf"(?<![^ ,]){phrase}(?![^ ,])", meaning, text)
    terms: list[str] = []
    for word in re.findall(r'\S*"[^"]*"|[^\s,]+', text):
        if word in MEANINGS and terms and terms[-1] in _NEGATIONS:
            terms[-1] = f"-{MEANINGS[word]}"
        elif word not in _FILLER:
            terms.append(MEANINGS.get(word, word))
    return " ".join(terms)


def _fitting_rows(library: Library, catalog: Catalog, search: str) -> Ints:
    return catalog.one_copy_each(np.flatnonzero(catalog.suggestable & library.scope(catalog, search)))


def _nearly_fitting_rows(library: Library, catalog: Catalog, search: str) -> Ints:
    """No jazz may be a clear case of calm, but some of it is the calmest."""
    terms = search.split()
    for mood, direction in (("mood:calm", 1), ("mood:energetic", -1)):
        if mood in terms:
            rest = " ".join(term for term in terms if term != mood)
            rows = _fitting_rows(library, catalog, f"{rest} energy:1-")
            energies = np.array([song.energy for song in library.songs_by_id(catalog.ids[rows])], np.float32)
            return rows[smallest(direction * energies, math.ceil(_NEARLY_SHARE * len(rows)))]
    return np.empty(0, np.int64)


def _refusal(library: Library, catalog: Catalog, words: str, search: str) -> NotFoundError:
    if note := library.why_unheard(search):
        return NotFoundError(note)
    terms = [] if '"' in search else search.split()
    unmatched = [term for term in terms if not len(_fitting_rows(library, catalog, term))]
    if unknown := [term for term in unmatched if ":" not in term]:
        return NotFoundError(f"No song has “{one_line(unknown[0])}” in its tags. The words for sound are: {_KNOWN}.")
    if styles := [term.partition(":")[2] for term in unmatched if term.startswith("sounds:")]:
        return NotFoundError(f"No song clearly sounds like {styles[0]}. Start from a song instead.")
    return NotFoundError(f"No song clearly sounds like “{one_line(words)}”. Try other words, or start from a song.")


def seeds_for_words(library: Library, words: str) -> list[Song]:
    """The most typical of the songs that fit. At most half of them, since a station does not play its seeds."""
    search = search_for_words(words)
    if not search:
        raise InputError(f"Say what the station should sound like. The words are: {_KNOWN}.")
    catalog = library.catalog()
    rows = _fitting_rows(library, catalog, search)
    if not len(rows):  # it may be a name, such as Men at Work
        rows = _fitting_rows(library, catalog, words)
    for wider in (search, search.replace("sounds:", "genre:")):
        if not len(rows):
            rows = _nearly_fitting_rows(library, catalog, wider)
    if not len(rows):
        raise _refusal(library, catalog, words, search)
    sample = rows[:: 1 + len(rows) // _TYPICAL_SAMPLE]
    typical = sample[smallest(catalog.metric.between(sample, sample).sum(axis=1), max(1, len(sample) // 2))]
    # Spread over the typical half, so that they are not all from one album.
    return library.songs_by_id(catalog.ids[typical[:: max(1, len(typical) // _MOST_SEEDS)][:_MOST_SEEDS]])


def station_from_words(library: Library, words: str) -> Station:
    """A new station that is named after them, or the one that has the same seeds."""
    return Station.start_from(library, seeds_for_words(library, words), one_line(words).capitalize())

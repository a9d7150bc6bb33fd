"""Starting a station from words alone, such as "calm jazz"."""

import re

from playlistgen.app.library import Library
from playlistgen.app.stations.station import Station
from playlistgen.domain import MEANINGS, SEARCHABLE, InputError, NotFoundError, Song, fold, one_line
from playlistgen.learn.sampling import smallest

_MOST_SEEDS = 5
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


def seeds_for_words(library: Library, words: str) -> list[Song]:
    """The most typical of the songs that fit. At most half of them, since a station does not play its seeds."""
    search = search_for_words(words)
    if not search:
        raise InputError(f"Say what the station should sound like. The words are: {_KNOWN}.")
    catalog = library.catalog()
    fitting = catalog.suggestable & library.scope(catalog, search)
    if not fitting.any():  # it may be a name, such as Men at Work, or a genre tag
        fitting = catalog.suggestable & library.scope(catalog, words)
    rows = catalog.one_copy_each(fitting.nonzero()[0])
    if not len(rows):
        advice = library.why_unheard(search) or f"Try fewer words, a word from your tags, or one of these: {_KNOWN}."
        raise NotFoundError(f"No song sounds like “{one_line(words)}”. {advice}")
    sample = rows[:: 1 + len(rows) // _TYPICAL_SAMPLE]
    typical = sample[smallest(catalog.metric.between(sample, sample).sum(axis=1), max(1, len(sample) // 2))]
    # Spread over the typical half, so that they are not all from one album.
    return library.songs_by_id(catalog.ids[typical[:: max(1, len(typical) // _MOST_SEEDS)][:_MOST_SEEDS]])


def station_from_words(library: Library, words: str) -> Station:
    """A new station that is named after them, or the one that has the same seeds."""
    return Station.start_from(library, seeds_for_words(library, words), one_line(words).capitalize())

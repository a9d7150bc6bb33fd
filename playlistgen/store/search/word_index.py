"""Which songs hold each word, in memory. It answers the commonest searches as the SQL does, in a tenth of the time."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from playlistgen.domain import Ints, Mask
from playlistgen.store.search.compiling import BEGINNING, MOST_RANKED_WORDS, WHOLE_TAG, WHOLE_WORD, WORTH, plain_words

INDEXED_COLUMNS = ("id", "words", *WORTH)
_SEPARATORS = re.compile(r"[\s/.(]")


class _Postings:
    """The songs of each word of the vocabulary, word after word."""

    def __init__(self, words: "array[int]", words_a_song: "array[int]", vocabulary_size: int) -> None:
        keys = np.array(words, np.int64)
        self._counts = np.bincount(keys, minlength=vocabulary_size)
        keys <<= 32
        keys |= np.repeat(np.arange(len(words_a_song), dtype=np.int32), words_a_song)
        keys.sort()
        self._songs = keys.astype(np.int32)

    def songs_with(self, words: Mask) -> NDArray[np.int32]:
        return self._songs[np.repeat(words, self._counts)]


class WordIndex:
    def __init__(self, rows: Iterable[tuple[int, str, str, str, str]]) -> None:
        """The rows have INDEXED_COLUMNS."""
        vocabulary = defaultdict[str, int](count().__next__)
        ids = array("q")
        hashes = array("q")
        entries = [(array("i"), array("i")) for _ in INDEXED_COLUMNS[1:]]
        for song_id, everything, *tags in rows:
            ids.append(song_id)
            hashes.extend(map(hash, tags))
            all_words = set(everything.replace("/", " ").replace(".", " ").replace("(", " ").split())
            tags_words = [tag.replace("(", " ").split(" ") for tag in tags]
            for (words, words_a_song), own in zip(entries, [all_words, *tags_words], strict=True):
                words.extend(map(vocabulary.__getitem__, own))
                words_a_song.append(len(own))
        self._ids = np.array(ids, np.int64)
        self._hashes = np.array(hashes, np.int64).reshape(-1, len(WORTH)).T.copy()
        self._vocabulary = np.fromiter(vocabulary, np.dtypes.StringDType(), len(vocabulary))
        self._lengths = np.strings.str_len(self._vocabulary)
        self._anywhere, *self._in_tags = (_Postings(*own, len(vocabulary)) for own in entries)
        self._earlier: dict[str, tuple[Mask, NDArray[np.uint8]]] = {}

    def _word(self, word: str) -> tuple[Mask, NDArray[np.uint8]]:
        """For each song, whether it matches, and how well."""
        places = np.strings.find(self._vocabulary, word)
        matches = np.zeros(len(self._ids), bool)
        matches[self._anywhere.songs_with(places >= 0)] = True
        total = np.zeros(len(self._ids), np.uint8)
        whole = (places == 0) & (self._lengths == len(word))
        for postings, worth in zip(self._in_tags, WORTH.values(), strict=True):
            scores = np.zeros_like(total)
            for words, score in ((places > 0, 1), (places == 0, BEGINNING + worth), (whole, WHOLE_WORD + worth)):
                scores[postings.songs_with(words)] = score
            total += scores
        return matches, total

    def scored(self, search: str) -> tuple[Ints, Ints] | None:
        """The ids that match, and how well. None for a search that is not its kind."""
        words = plain_words(search)
        if not words or not all(words) or any(map(_SEPARATORS.search, words)):
            return None
        # A keystroke changes only the last word.
        found = self._earlier = {word: self._earlier.get(word) or self._word(word) for word in words}
        matches = np.logical_and.reduce([found[word][0] for word in words])
        ranked = words[:MOST_RANKED_WORDS]
        scores: Ints = np.add.reduce([found[word][1] for word in ranked], dtype=np.int64)
        for hashes, worth in zip(self._hashes, WORTH.values(), strict=True):
            scores[hashes == hash(" ".join(ranked))] += WHOLE_TAG + worth
        return self._ids[matches], scores[matches]

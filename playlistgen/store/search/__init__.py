"""The search language."""

from playlistgen.store.search.compiling import asks_for_sound, compile_search, relevance
from playlistgen.store.search.word_index import INDEXED_COLUMNS, WordIndex

__all__ = [
    "INDEXED_COLUMNS",
    "WordIndex",
    "asks_for_sound",
    "compile_search",
    "relevance",
]

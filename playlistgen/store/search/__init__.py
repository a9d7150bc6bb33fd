"""The search language."""

from playlistgen.store.search.compiling import (
    asks_for_sound,
    column_of,
    compile_search,
    plain_text,
    relevance,
    trigrams,
)

__all__ = ["asks_for_sound", "column_of", "compile_search", "plain_text", "relevance", "trigrams"]

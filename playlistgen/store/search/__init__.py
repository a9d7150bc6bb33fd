"""The search language."""

from playlistgen.store.search.compiling import asks_for_sound, compile_search, relevance, uses_operators

__all__ = ["asks_for_sound", "compile_search", "relevance", "uses_operators"]

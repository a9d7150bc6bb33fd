"""The listener's own idea of similar, which stations, the map and shelves all use."""

__all__ = []

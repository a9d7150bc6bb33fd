"""The listener's own idea of similar, which stations, the map and shelves all use."""

from playlistgen.app.similarity.personal import PersonalSimilarity, Targets, judged_points, learn_from, nearest_songs

__all__ = ["PersonalSimilarity", "Targets", "judged_points", "learn_from", "nearest_songs"]

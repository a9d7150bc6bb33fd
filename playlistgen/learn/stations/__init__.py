"""A station's SVM, and choosing songs by its scores."""

from playlistgen.learn.stations.active_learning import DIVERSITY, most_informative
from playlistgen.learn.stations.picking import SPACING, SongKeys, is_adventure, pick
from playlistgen.learn.stations.svm import BACKGROUND_SONGS, Examples, condense, decision_values

__all__ = [
    "BACKGROUND_SONGS",
    "DIVERSITY",
    "SPACING",
    "Examples",
    "SongKeys",
    "condense",
    "decision_values",
    "is_adventure",
    "most_informative",
    "pick",
]

"""A station's SVM, and choosing songs by its scores."""

from playlistgen.learn.stations.active_learning import DIVERSITY, most_informative
from playlistgen.learn.stations.corners import next_corner
from playlistgen.learn.stations.following import Moment, Sitting, follow
from playlistgen.learn.stations.moods import Moods
from playlistgen.learn.stations.pacing import TOLERATED_MISSES, Turn, expected_misses, freshened, plan_turns
from playlistgen.learn.stations.picking import SPACING, SongKeys, pick
from playlistgen.learn.stations.svm import BACKGROUND_SONGS, Examples, condense, decision_values

__all__ = [
    "BACKGROUND_SONGS",
    "DIVERSITY",
    "SPACING",
    "TOLERATED_MISSES",
    "Examples",
    "Moment",
    "Moods",
    "Sitting",
    "SongKeys",
    "Turn",
    "condense",
    "decision_values",
    "expected_misses",
    "follow",
    "freshened",
    "most_informative",
    "next_corner",
    "pick",
    "plan_turns",
]

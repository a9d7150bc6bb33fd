"""The listener's own idea of similar, which stations, the map and shelves all use."""

from playlistgen.app.similarity.filings import ARTIST, Filings
from playlistgen.app.similarity.outcome import Outcome, sorting_in_words, sorts_by, weight_changes
from playlistgen.app.similarity.personal import (
    PersonalSimilarity,
    Targets,
    cell_targets,
    judged_points,
    learn_from,
    nearest_songs,
    shown_cells,
)

__all__ = [
    "ARTIST",
    "Filings",
    "Outcome",
    "PersonalSimilarity",
    "Targets",
    "cell_targets",
    "judged_points",
    "learn_from",
    "nearest_songs",
    "shown_cells",
    "sorting_in_words",
    "sorts_by",
    "weight_changes",
]

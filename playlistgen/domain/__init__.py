"""The nouns that every layer shares."""

from playlistgen.domain.arrays import Floats, Ints, Mask
from playlistgen.domain.errors import (
    AudioError,
    DamagedError,
    InputError,
    NotFoundError,
    PlaylistgenError,
    StorageError,
    UnanalysableError,
)
from playlistgen.domain.facets import Facet
from playlistgen.domain.listens import FULL_PLAY_SHARE, Counts, Ending, Label, Learning, Listen
from playlistgen.domain.lists import rearranged
from playlistgen.domain.songs import Song, Status, Tags
from playlistgen.domain.text import clock_time, counted, fold, long_time, one_line, shown_path, unquoted_path

__all__ = [
    "FULL_PLAY_SHARE",
    "AudioError",
    "Counts",
    "DamagedError",
    "Ending",
    "Facet",
    "Floats",
    "InputError",
    "Ints",
    "Label",
    "Learning",
    "Listen",
    "Mask",
    "NotFoundError",
    "PlaylistgenError",
    "Song",
    "Status",
    "StorageError",
    "Tags",
    "UnanalysableError",
    "clock_time",
    "counted",
    "fold",
    "long_time",
    "one_line",
    "rearranged",
    "shown_path",
    "unquoted_path",
]

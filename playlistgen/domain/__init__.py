"""The nouns that every layer shares."""

from playlistgen.domain.arrays import Floats, Ints, Mask
from playlistgen.domain.changes import Topic
from playlistgen.domain.errors import (
    AudioError,
    DamagedError,
    InputError,
    NotFoundError,
    PlaylistgenError,
    StorageError,
    UnanalysableError,
)
from playlistgen.domain.facets import Facet, FacetWeights, FeatureSource, facet_slices
from playlistgen.domain.fields import COLUMN_FIELDS, SONG_FIELDS, STORED_FIELDS, FieldKind, SongField, song_json
from playlistgen.domain.judgements import Judgement, SimilarityState
from playlistgen.domain.listens import (
    Counts,
    Ending,
    HistoryEntry,
    Label,
    Learning,
    Listen,
    Occasion,
    Verdict,
    full_play_progress,
    is_full_play,
)
from playlistgen.domain.lists import rearranged
from playlistgen.domain.songs import OneOrMoreSongs, Song, Status, Tags, song_list
from playlistgen.domain.text import (
    clock_time,
    counted,
    fold,
    is_unicode,
    long_time,
    one_line,
    printable,
    shown_path,
    unquoted_path,
)

__all__ = [
    "COLUMN_FIELDS",
    "SONG_FIELDS",
    "STORED_FIELDS",
    "AudioError",
    "Counts",
    "DamagedError",
    "Ending",
    "Facet",
    "FacetWeights",
    "FeatureSource",
    "FieldKind",
    "Floats",
    "HistoryEntry",
    "InputError",
    "Ints",
    "Judgement",
    "Label",
    "Learning",
    "Listen",
    "Mask",
    "NotFoundError",
    "Occasion",
    "OneOrMoreSongs",
    "PlaylistgenError",
    "SimilarityState",
    "Song",
    "SongField",
    "Status",
    "StorageError",
    "Tags",
    "Topic",
    "UnanalysableError",
    "Verdict",
    "clock_time",
    "counted",
    "facet_slices",
    "fold",
    "full_play_progress",
    "is_full_play",
    "is_unicode",
    "long_time",
    "one_line",
    "printable",
    "rearranged",
    "shown_path",
    "song_json",
    "song_list",
    "unquoted_path",
]

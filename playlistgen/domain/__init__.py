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
from playlistgen.domain.facets import Facet
from playlistgen.domain.fields import COLUMN_FIELDS, SONG_FIELDS, STORED_FIELDS, FieldKind, SongField, song_json
from playlistgen.domain.listens import FULL_PLAY_SHARE, Counts, Ending, Label, Learning, Listen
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
    "FULL_PLAY_SHARE",
    "SONG_FIELDS",
    "STORED_FIELDS",
    "AudioError",
    "Counts",
    "DamagedError",
    "Ending",
    "Facet",
    "FieldKind",
    "Floats",
    "InputError",
    "Ints",
    "Label",
    "Learning",
    "Listen",
    "Mask",
    "NotFoundError",
    "OneOrMoreSongs",
    "PlaylistgenError",
    "Song",
    "SongField",
    "Status",
    "StorageError",
    "Tags",
    "Topic",
    "UnanalysableError",
    "clock_time",
    "counted",
    "fold",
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

"""The library: its songs, and finding, sorting and browsing them."""

from playlistgen.app.library.browsing import (
    ALBUM_ORDERS,
    Grouping,
    album_of,
    albums_by,
    list_albums,
    list_groups,
)
from playlistgen.app.library.corrections import (
    checked_correction,
    correct_tags,
    corrections_of,
    set_corrections,
    take_back_corrections,
)
from playlistgen.app.library.library import Library, library_file
from playlistgen.app.library.names import LONGEST_NAME, clean_name, unused_name
from playlistgen.app.library.song_files import cover_file, cover_pixels, file_facts, lyrics_of, preview_encoding
from playlistgen.app.library.song_order import SongQuery
from playlistgen.files.text import ENCODINGS
from playlistgen.store import SongGroup

__all__ = [
    "ALBUM_ORDERS",
    "ENCODINGS",
    "LONGEST_NAME",
    "Album",
    "Grouping",
    "Library",
    "SongGroup",
    "SongQuery",
    "album_of",
    "albums_by",
    "checked_correction",
    "clean_name",
    "correct_tags",
    "corrections_of",
    "cover_file",
    "cover_pixels",
    "file_facts",
    "library_file",
    "list_albums",
    "list_groups",
    "lyrics_of",
    "preview_encoding",
    "set_corrections",
    "take_back_corrections",
    "unused_name",
]

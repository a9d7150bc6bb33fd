"""The library: its songs, and finding, sorting and browsing them."""

from playlistgen.app.library.browsing import (
    Album,
    cover_pixels,
    list_albums,
    list_artists,
    list_composers,
    list_folders,
)
from playlistgen.app.library.library import Library, library_file
from playlistgen.app.library.names import LONGEST_NAME, clean_name, unused_name

__all__ = [
    "LONGEST_NAME",
    "Album",
    "Library",
    "clean_name",
    "cover_pixels",
    "library_file",
    "list_albums",
    "list_artists",
    "list_composers",
    "list_folders",
    "unused_name",
]

"""Saved playlists: making, importing and exporting them."""

from playlistgen.app.playlists.exporting import MEGABYTE, Export, export_songs, last_export
from playlistgen.app.playlists.finishing import fit_playlist, fitted, replace_in, replacement_for, topped_up
from playlistgen.app.playlists.generate import (
    DEFAULT_COUNT,
    MOST_SONGS,
    Length,
    plan_journey,
    playlist_from_cell,
    playlist_from_seeds,
    playlist_from_station,
)
from playlistgen.app.playlists.importing import Import, resolve
from playlistgen.app.playlists.live import ORDERS, live_song_ids
from playlistgen.app.playlists.moving_in import (
    MadePlaylist,
    MovedIn,
    has_imports,
    move_in,
    take_back_import,
)
from playlistgen.app.playlists.other_libraries import LIBRARY_SUFFIXES, read_foreign_library, usual_library_files
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import (
    CURVES,
    LIKED_SONGS,
    RANDOM,
    READY_RULES,
    LiveRule,
    Recipe,
    Shape,
    SongSource,
    curve_from,
)
from playlistgen.app.playlists.shaped import LONGEST_MINUTES, levels_of, shaped_playlist
from playlistgen.files.folder_export import ExportReport, safe_stem, size_of
from playlistgen.files.playlist_reading import SUFFIXES, is_playlist
from playlistgen.files.playlist_writing import render, write_playlist

__all__ = [
    "CURVES",
    "DEFAULT_COUNT",
    "LIBRARY_SUFFIXES",
    "LIKED_SONGS",
    "LONGEST_MINUTES",
    "MEGABYTE",
    "MOST_SONGS",
    "ORDERS",
    "RANDOM",
    "READY_RULES",
    "SUFFIXES",
    "Export",
    "ExportReport",
    "Import",
    "Length",
    "LiveRule",
    "MadePlaylist",
    "MovedIn",
    "Playlist",
    "Recipe",
    "Shape",
    "SongSource",
    "curve_from",
    "export_songs",
    "fit_playlist",
    "fitted",
    "has_imports",
    "is_playlist",
    "last_export",
    "levels_of",
    "live_song_ids",
    "move_in",
    "plan_journey",
    "playlist_from_cell",
    "playlist_from_seeds",
    "playlist_from_station",
    "read_foreign_library",
    "render",
    "replace_in",
    "replacement_for",
    "resolve",
    "safe_stem",
    "shaped_playlist",
    "size_of",
    "take_back_import",
    "topped_up",
    "usual_library_files",
    "write_playlist",
]

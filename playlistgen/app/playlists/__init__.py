"""Saved playlists: making, importing and exporting them."""

from playlistgen.app.playlists.exporting import copy_to_folder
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
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.files.folder_export import ExportReport, safe_stem
from playlistgen.files.playlist_reading import SUFFIXES, is_playlist
from playlistgen.files.playlist_writing import render, write_playlist

__all__ = [
    "DEFAULT_COUNT",
    "MOST_SONGS",
    "SUFFIXES",
    "ExportReport",
    "Import",
    "Length",
    "Playlist",
    "copy_to_folder",
    "is_playlist",
    "plan_journey",
    "playlist_from_cell",
    "playlist_from_seeds",
    "playlist_from_station",
    "render",
    "resolve",
    "safe_stem",
    "write_playlist",
]

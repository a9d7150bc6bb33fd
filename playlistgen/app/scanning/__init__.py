"""Finding music files, following them when they move, and analysing them."""

from playlistgen.app.scanning.awaited import await_songs, find_awaited_songs
from playlistgen.app.scanning.folder_diff import UNUSED_SHEETS
from playlistgen.app.scanning.matching import match, relocated_folder
from playlistgen.app.scanning.returned import welcome_back
from playlistgen.app.scanning.save_analysis import save_tag_vectors
from playlistgen.app.scanning.scan import OnScanProgress, Scan, ScanCancelledError, ScanProgress, ScanReport
from playlistgen.files.walk import is_music

__all__ = [
    "UNUSED_SHEETS",
    "OnScanProgress",
    "Scan",
    "ScanCancelledError",
    "ScanProgress",
    "ScanReport",
    "await_songs",
    "find_awaited_songs",
    "is_music",
    "match",
    "relocated_folder",
    "save_tag_vectors",
    "welcome_back",
]

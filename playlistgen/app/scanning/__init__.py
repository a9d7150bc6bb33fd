"""Finding music files, following them when they move, and analysing them."""

from playlistgen.app.scanning.folder_diff import UNUSED_SHEETS
from playlistgen.app.scanning.returned import welcome_back
from playlistgen.app.scanning.scan import OnScanProgress, Scan, ScanCancelledError, ScanProgress, ScanReport
from playlistgen.files.walk import is_music

__all__ = [
    "UNUSED_SHEETS",
    "OnScanProgress",
    "Scan",
    "ScanCancelledError",
    "ScanProgress",
    "ScanReport",
    "is_music",
    "welcome_back",
]

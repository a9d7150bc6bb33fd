"""Finding music files, following them when they move, and analysing them."""

from playlistgen.app.scanning.matching import add_offline, match
from playlistgen.app.scanning.scan import OnScanProgress, Scan, ScanCancelledError, ScanProgress, ScanReport
from playlistgen.files.walk import is_music

__all__ = [
    "OnScanProgress",
    "Scan",
    "ScanCancelledError",
    "ScanProgress",
    "ScanReport",
    "add_offline",
    "is_music",
    "match",
]

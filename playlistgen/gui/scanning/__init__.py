"""Adding music, a scan's progress, and the files that it could not use."""

from playlistgen.gui.scanning.model_notice import ModelNotice
from playlistgen.gui.scanning.opening import choose_folder, open_paths
from playlistgen.gui.scanning.problems_view import ProblemsView
from playlistgen.gui.scanning.scan_status import ScanStatus
from playlistgen.gui.scanning.welcome import Welcome

__all__ = ["ModelNotice", "ProblemsView", "ScanStatus", "Welcome", "choose_folder", "open_paths"]

"""Everything that the listener taught, as a JSON file that another computer can restore."""

from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library

__all__ = ["export_library", "restore_library"]

"""Meeting the desktop: MPRIS, media keys, the tray, notifications and second launches."""

from playlistgen.gui.desktop.finder import OpenedFiles
from playlistgen.gui.desktop.instance import Instance
from playlistgen.gui.desktop.integration import DesktopIntegration

__all__ = ["DesktopIntegration", "Instance", "OpenedFiles"]

"""Meeting the desktop: media keys, the tray, notifications and second launches."""

from playlistgen.gui.desktop.arrivals import Arrivals
from playlistgen.gui.desktop.instance import Instance, launched_at
from playlistgen.gui.desktop.integration import DesktopIntegration
from playlistgen.gui.desktop.system import this_system

__all__ = ["Arrivals", "DesktopIntegration", "Instance", "launched_at", "this_system"]

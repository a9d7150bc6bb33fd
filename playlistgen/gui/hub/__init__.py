"""What every view is handed: the library, the jukebox, background work and word of changes."""

from playlistgen.gui.hub.covers import Covers
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.requests import Carry, Journey, ShowShelf
from playlistgen.gui.hub.view import MARGINS, View, paint_advice

__all__ = ["MARGINS", "Carry", "Covers", "Hub", "Journey", "ShowShelf", "View", "paint_advice"]

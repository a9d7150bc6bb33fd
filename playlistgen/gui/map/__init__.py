"""The map view."""

from playlistgen.gui.map.actions import fill_map_menu
from playlistgen.gui.map.view import MapView

__all__ = ["MapView", "fill_map_menu"]

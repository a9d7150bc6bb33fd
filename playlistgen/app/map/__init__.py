"""The map of the collection, and moving songs on it."""

from playlistgen.app.map.region_names import name_regions
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.map.song_map import Outcome, SongMap

__all__ = ["MapSnapshot", "Outcome", "SongMap", "name_regions"]

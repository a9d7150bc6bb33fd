"""The map of the collection with the shelves on it, and moving songs there."""

from playlistgen.app.map.proposals import organise_the_rest
from playlistgen.app.map.snapshot import MapSnapshot, region_of_shelf, shelf_of_region
from playlistgen.app.map.song_map import SongMap
from playlistgen.app.similarity import Outcome

__all__ = [
    "MapSnapshot",
    "Outcome",
    "SongMap",
    "organise_the_rest",
    "region_of_shelf",
    "shelf_of_region",
]

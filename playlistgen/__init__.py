"""A player for your own music files that learns what you want to hear. See docs/reference.md."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playlistgen.app.library.library import Library
    from playlistgen.app.map.song_map import SongMap
    from playlistgen.app.shelves.shelves import Shelves
    from playlistgen.app.stations.station import Station
    from playlistgen.domain import PlaylistgenError, Song

# onnxruntime reports to its makers unless this is set before it loads. Every process of ours runs this file first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.3.0"
__all__ = ["Library", "PlaylistgenError", "Shelves", "Song", "SongMap", "Station"]

_HOMES = {
    "Library": "app.library.library",
    "PlaylistgenError": "domain",
    "Shelves": "app.shelves.shelves",
    "Song": "domain",
    "SongMap": "app.map.song_map",
    "Station": "app.stations.station",
}


def __getattr__(name: str) -> Any:
    # On first use, so that workers and --help do not pay for what they do not need.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

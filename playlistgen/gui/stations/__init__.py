"""A station's page, its history, and tuning it."""

from playlistgen.gui.stations.actions import add_seeds, count_matches, forget_listening, rest_playing_song, rest_songs
from playlistgen.gui.stations.controls import StationControls
from playlistgen.gui.stations.history import History
from playlistgen.gui.stations.new_station import NewStationDialog
from playlistgen.gui.stations.steering_bar import SteeringBar
from playlistgen.gui.stations.tune_view import TuneView
from playlistgen.gui.stations.view import StationView

__all__ = [
    "History",
    "NewStationDialog",
    "StationControls",
    "StationView",
    "SteeringBar",
    "TuneView",
    "add_seeds",
    "count_matches",
    "forget_listening",
    "rest_playing_song",
    "rest_songs",
]

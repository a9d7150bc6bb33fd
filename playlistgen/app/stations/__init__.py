"""Stations: what they are taught, and what they pick."""

from playlistgen.app.stations.evenings import forget_evening, remember_again
from playlistgen.app.stations.picker import Picker
from playlistgen.app.stations.reasons import reason_for
from playlistgen.app.stations.station import Station, usable_seeds
from playlistgen.app.stations.taste import Evidence, Taste
from playlistgen.app.stations.tuning import OFFERED, Round, end_round, mark_songs, next_round

__all__ = [
    "OFFERED",
    "Evidence",
    "Picker",
    "Round",
    "Station",
    "Taste",
    "end_round",
    "forget_evening",
    "mark_songs",
    "next_round",
    "reason_for",
    "remember_again",
    "usable_seeds",
]

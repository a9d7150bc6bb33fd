"""Stations: what they are taught, and what they pick."""

from playlistgen.app.stations.evenings import forget_evening, remember_again
from playlistgen.app.stations.from_words import seeds_for_words, station_from_words
from playlistgen.app.stations.labels import ListenEnd
from playlistgen.app.stations.picker import Picker
from playlistgen.app.stations.station import Station, learn_taste, usable_seeds
from playlistgen.app.stations.taste import Evidence
from playlistgen.app.stations.tuning import OFFERED, Round, end_round, mark_songs, next_round

__all__ = [
    "OFFERED",
    "Evidence",
    "ListenEnd",
    "Picker",
    "Round",
    "Station",
    "end_round",
    "forget_evening",
    "learn_taste",
    "mark_songs",
    "next_round",
    "remember_again",
    "seeds_for_words",
    "station_from_words",
    "usable_seeds",
]

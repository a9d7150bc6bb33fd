"""Stations: what they are taught, and what they pick."""

from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.app.stations.evidence import Evidence
from playlistgen.app.stations.from_words import seeds_for_words, station_from_words
from playlistgen.app.stations.guests import NOTHING_LEARNED, guests_present, set_guests
from playlistgen.app.stations.labels import ListenEnd
from playlistgen.app.stations.outlook import UP_NEXT
from playlistgen.app.stations.picker import Picker
from playlistgen.app.stations.station import Station, usable_seeds
from playlistgen.app.stations.steering import can_widen, steer_station, take_back_steering, why_no_songs, widen
from playlistgen.app.stations.training import learn_lasting_taste, learn_taste
from playlistgen.app.stations.tuning import OFFERED, Round, end_round, mark_songs, next_round

__all__ = [
    "NOTHING_LEARNED",
    "OFFERED",
    "UP_NEXT",
    "Evidence",
    "ListenEnd",
    "Picker",
    "Round",
    "Station",
    "Steer",
    "can_widen",
    "end_round",
    "forget_evening",
    "guests_present",
    "learn_lasting_taste",
    "learn_taste",
    "mark_songs",
    "next_round",
    "seeds_for_words",
    "set_guests",
    "station_from_words",
    "steer_station",
    "take_back_steering",
    "usable_seeds",
    "why_no_songs",
    "widen",
]

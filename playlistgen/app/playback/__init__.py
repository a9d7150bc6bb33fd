"""Playing stations, lists and the queue, and turning what the listener does into labels."""

from playlistgen.app.playback.jukebox import Jukebox
from playlistgen.app.playback.lineup import Lineup
from playlistgen.app.playback.play_queue import LineupEntry, Origin, Repeat
from playlistgen.app.playback.play_state import PlayState
from playlistgen.app.playback.preview import Preview
from playlistgen.app.playback.sleep_timer import SleepAfter, SleepTimer
from playlistgen.app.playback.works import WHOLE_WORKS
from playlistgen.audio.playback import BANDS, LONGEST_CROSSFADE_SECONDS, MOST_DECIBELS, PRESETS, output_devices

__all__ = [
    "BANDS",
    "LONGEST_CROSSFADE_SECONDS",
    "MOST_DECIBELS",
    "PRESETS",
    "WHOLE_WORKS",
    "Jukebox",
    "Lineup",
    "LineupEntry",
    "Origin",
    "PlayState",
    "Preview",
    "Repeat",
    "SleepAfter",
    "SleepTimer",
    "output_devices",
]

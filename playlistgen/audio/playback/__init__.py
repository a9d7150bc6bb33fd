"""Playing tracks: decoded in processes of their own, and mixed into one stream, for which libVLC is the output."""

from playlistgen.audio.playback.equaliser import BANDS, MOST_DECIBELS, PRESETS
from playlistgen.audio.playback.libvlc import libvlc_version, output_devices
from playlistgen.audio.playback.player import (
    LONGEST_CROSSFADE_SECONDS,
    Follower,
    Hearing,
    Output,
    Player,
    PlayerEvents,
    Track,
)
from playlistgen.audio.playback.vlc_player import VlcPlayer

__all__ = [
    "BANDS",
    "LONGEST_CROSSFADE_SECONDS",
    "MOST_DECIBELS",
    "PRESETS",
    "Follower",
    "Hearing",
    "Output",
    "Player",
    "PlayerEvents",
    "Track",
    "VlcPlayer",
    "libvlc_version",
    "output_devices",
]

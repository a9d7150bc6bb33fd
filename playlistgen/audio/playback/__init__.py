"""Playing tracks through libVLC."""

from playlistgen.audio.playback.deck import Deck
from playlistgen.audio.playback.libvlc import libvlc_version, open_libvlc, output_devices
from playlistgen.audio.playback.player import Hearing, OnEnd, Output, Player, Track
from playlistgen.audio.playback.vlc_player import VlcPlayer

__all__ = [
    "Deck",
    "Hearing",
    "OnEnd",
    "Output",
    "Player",
    "Track",
    "VlcPlayer",
    "libvlc_version",
    "open_libvlc",
    "output_devices",
]

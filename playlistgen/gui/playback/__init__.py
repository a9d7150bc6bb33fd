"""Now playing, Up next and the player bar."""

from playlistgen.gui.playback.now_playing import NowPlaying
from playlistgen.gui.playback.output_notice import OutputNotice
from playlistgen.gui.playback.player_bar import PlayerBar

__all__ = ["NowPlaying", "OutputNotice", "PlayerBar"]

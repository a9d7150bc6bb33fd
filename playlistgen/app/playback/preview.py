"""Hearing an excerpt. It has a player of its own, so that it never becomes a listen."""

from collections.abc import Callable

from playlistgen.app.playback.jukebox import Jukebox
from playlistgen.audio.playback.player import Hearing, Track
from playlistgen.audio.playback.vlc_player import VlcPlayer
from playlistgen.domain import Song

SECONDS = 12.0


class Preview:
    """The jukebox pauses for an excerpt, and goes on afterwards. `on_change` may be called on any thread."""

    def __init__(self, jukebox: Jukebox, on_change: Callable[[], object]) -> None:
        self._jukebox = jukebox
        self._on_change = on_change
        self._player = VlcPlayer(self)
        self._hearing: Hearing | None = None
        self._interrupted = False
        self.song_id: int | None = None

    @staticmethod
    def locate(song: Song) -> Track:
        """Decodes parts of the file, so it belongs off the window's thread."""
        from playlistgen.audio.excerpts import typical_start

        start = song.start + typical_start(song.path, song.start, song.duration, SECONDS)
        return Track(song.path, start, min(start + SECONDS, song.start + song.duration))

    def play(self, song: Song, excerpt: Track) -> None:
        if self._jukebox.state.playing:
            self._interrupted = True
            self._jukebox.pause(True)
        self.song_id = song.id
        self._hearing = Hearing(excerpt)
        self._player.set_output(self._jukebox.state.output)
        self._player.play(self._hearing)
        self._on_change()

    def stop(self) -> None:
        interrupted = self._interrupted
        self._interrupted = False
        self.song_id = None
        self._hearing = None
        self._player.stop()
        if interrupted:
            self._jukebox.pause(False)
        self._on_change()

    def give_way(self) -> None:
        """Call it when the jukebox changes: an excerpt ends when music starts, and follows the volume."""
        if self._hearing and self._jukebox.state.playing:
            self._interrupted = False
            self.stop()
        elif self._hearing:
            self._player.set_output(self._jukebox.state.output)

    def close(self) -> None:
        self._interrupted = False
        self._player.close()

    # These three are the player's events.

    def ended(self, hearing: Hearing, follower: Hearing | None) -> None:
        if hearing is self._hearing:
            self.stop()

    def output_missing(self, missing: bool) -> None:
        if missing:
            self.stop()

    def mixer_changed(self, volume: int, muted: bool) -> None:
        self._jukebox.set_output(volume=volume, muted=muted)

"""One libVLC media player holding one track, and an honest account of what it let the listener hear.

It is polled: libVLC's events arrive on a thread where calling libVLC deadlocks, and its end event is the same
for a finished song, a truncated one and a file of garbage.
"""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

_OPENING, _PLAYING, _ENDED, _ERROR = (0, 1, 2), 3, (5, 6), 7  # libvlc_state_t
# libVLC decodes up to two seconds ahead, so its count of played buffers rests that long at a song's end.
_SILENT_FOR_SURE_SECONDS = 3.0
_WAIT_FOR_OUTPUT_SECONDS = 1.5
# Garbage counts a block or two as decoded; music counts more within half a second.
_BLOCKS_OF_MUSIC = 5
# A longer gap between polls is a sleeping computer, not listening.
_LONGEST_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Track:
    path: Path
    start: float = 0.0
    end: float | None = None


@dataclass(frozen=True)
class Output:
    volume: int = 100
    muted: bool = False


@dataclass(eq=False)
class Hearing:
    """One playing of a track. The player's thread keeps it up to date, and any thread may read it."""

    track: Track
    position: float = 0.0
    heard: float = 0.0  # seconds that reached an unmuted output
    audible: bool = False
    problem: Literal["unplayable", "no output"] | None = None


class Deck:
    def __init__(self, instance: Any, track: Track) -> None:
        import vlc

        self.track = track
        self.hearing = Hearing(track)
        self.ended = False
        self._media = instance.media_new_path(str(track.path) if os.name == "nt" else os.fsencode(track.path))
        self._media.add_option(":start-paused")
        if track.end is not None:
            self._media.add_option(f":stop-time={track.end:.3f}")
        self._player = instance.media_player_new()
        self._player.set_media(self._media)
        self._stats = vlc.MediaStats()
        self._output = Output()
        self._paused = True
        self._running = False
        self._seek_to: float | None = 0.0 if track.start else None
        self._polled_at = time.monotonic()
        self._reported_ms = 0
        self._buffers_played = 0
        self._since_sound = 0.0  # seconds of playing since the count of played buffers last rose
        self._unconfirmed = 0.0  # seconds of playing that count as heard once sound is seen to flow
        self._player.play()

    @property
    def opening(self) -> bool:
        return self._player.get_state().value in _OPENING

    @property
    def busy(self) -> bool:
        """Whether polling can change anything."""
        return not self._paused or self._seek_to is not None

    def begin(self, hearing: Hearing, output: Output) -> None:
        self.hearing = hearing
        if hearing.position:
            self.seek(hearing.position)
        self.set_output(output)
        self.pause(False)

    def pause(self, paused: bool) -> None:
        self.poll()
        self._paused = paused
        self.poll()

    def seek(self, position: float) -> None:
        self.hearing.position = self._seek_to = position

    def set_output(self, output: Output) -> None:
        self._output = output
        self._player.audio_set_volume(output.volume)
        self._player.audio_set_mute(output.muted)
        if output.muted or not output.volume:
            self.hearing.audible = False

    def poll(self) -> None:
        now = time.monotonic()
        elapsed, self._polled_at = min(now - self._polled_at, _LONGEST_POLL_SECONDS), now
        state = self._player.get_state().value
        if self.ended or state in _OPENING:
            return
        if self._running:
            self._account(elapsed)
        if state in _ENDED or state == _ERROR:
            self._end()
            return
        if self._seek_to is not None:
            self._reported_ms = self._player.get_time()
            self._player.set_time(round((self.track.start + self._seek_to) * 1000))
            self.hearing.position, self._seek_to, self._since_sound = self._seek_to, None, 0.0
        if self._running == self._paused:
            self._running = not self._paused
            self._player.set_pause(int(self._paused))

    def _account(self, elapsed: float) -> None:
        hearing = self.hearing
        hearing.position += elapsed
        reported = self._player.get_time()
        if reported != self._reported_ms and self._seek_to is None:  # it moves about four times a second
            self._reported_ms = reported
            hearing.position = max(0.0, reported / 1000 - self.track.start)
        self._media.get_stats(self._stats)
        self._since_sound += elapsed
        if self._stats.played_abuffers > self._buffers_played:
            if not self._buffers_played:
                self.set_output(self._output)  # a volume set before the output existed may have been lost
            self._buffers_played, self._since_sound = self._stats.played_abuffers, 0.0
        muted = self._output.muted or not self._output.volume
        if self._buffers_played and not muted:  # the system's mixer can silence this stream too
            muted = self._player.audio_get_mute() == 1 or self._player.audio_get_volume() == 0
        self._unconfirmed += 0 if muted else elapsed
        if self._buffers_played:
            flowing = self._since_sound < _SILENT_FOR_SURE_SECONDS
            hearing.audible = flowing and not muted
            hearing.heard += self._unconfirmed if flowing else 0
            self._unconfirmed = 0.0
        elif self._stats.decoded_audio >= _BLOCKS_OF_MUSIC and self._since_sound > _WAIT_FOR_OUTPUT_SECONDS:
            self._end()

    def _end(self) -> None:
        self.ended = True
        if not self._buffers_played:
            self.hearing.audible = False
            if self._stats.decoded_audio >= _BLOCKS_OF_MUSIC:
                self.hearing.problem = "no output"
            elif self.hearing.position < _WAIT_FOR_OUTPUT_SECONDS or self._since_sound > _WAIT_FOR_OUTPUT_SECONDS:
                self.hearing.problem = "unplayable"  # and not merely sent to its end before it made a sound

    def silence(self) -> None:
        """Stops the sound at once, which `release` does not."""
        self.pause(True)

    def release(self) -> None:
        """Blocks for as long as the file does."""
        self._player.stop()
        self._player.release()
        self._media.release()

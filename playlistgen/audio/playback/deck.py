"""One libVLC media player holding one track, and the count of how much of it was heard.

It is polled: libVLC's events arrive on a thread where calling libVLC deadlocks, and its end event is the same
for a finished song, a truncated one and a file of garbage.
"""

import math
import os
import time
from typing import Any

from playlistgen.audio.playback.libvlc import devices_of
from playlistgen.audio.playback.player import Hearing, Output, Track

_OPENING, _PLAYING, _ENDED, _ERROR = (0, 1, 2), 3, (5, 6), 7  # libvlc_state_t
# libVLC decodes up to two seconds ahead, so its count of played buffers rests that long at a song's end.
_SILENT_FOR_SURE_SECONDS = 3.0
_WAIT_FOR_OUTPUT_SECONDS = 1.5
# Garbage counts a block or two as decoded; music counts more within half a second.
_BLOCKS_OF_MUSIC = 5
# A longer gap between polls is a sleeping computer, not listening.
_LONGEST_POLL_SECONDS = 1.0
LONGEST_OPENING_SECONDS = 20.0
# libVLC's clock starts this long after it is told to play.
_STARTING_SECONDS = 0.012
# The equaliser's preamplifier sets the gain, because ReplayGain cannot change while libVLC runs. This is its 0 dB.
_UNITY_PREAMP = 12.0
_OGG = (".ogg", ".oga", ".opus")


class Deck:
    def __init__(self, instance: Any, track: Track, output: Output) -> None:
        import vlc

        self.track = track
        self.hearing = Hearing(track)
        self.ended = False
        self._media = instance.media_new_path(str(track.path) if os.name == "nt" else os.fsencode(track.path))
        suffix = track.path.suffix.lower()
        if suffix in (*_OGG, ".flac", ".m4a"):  # libVLC's own readers drop the last frame of these
            self._media.add_option(":demux=avformat,any")
        # Its own Ogg reader, which takes what FFmpeg refuses, sounds for two seconds although told to start paused.
        # And a very short file reaches its end while paused.
        very_short = 0 < track.seconds < 2.5
        self._cold = suffix in _OGG or very_short
        if very_short:  # or all of it is read ahead, and it can end before the output has started
            self._media.add_option(":file-caching=50")
        self._player = instance.media_player_new()
        self._player.set_media(self._media)
        self._stats = vlc.MediaStats()
        self._output = Output()
        self._gain: float | None = None
        self._device = ""
        self._paused = True
        self._running = False
        self._seek_to: float | None = 0.0 if track.start else None
        self._polled_at = self._decoded_at = time.monotonic()
        self._opening_seconds = 0.0
        self._reported_ms = 0
        self._buffers_played = 0
        self._since_sound = 0.0  # seconds of playing since the count of played buffers last rose
        self._unconfirmed = 0.0  # seconds of playing that count as heard once sound is seen to flow
        self._route(output)
        if self._cold:
            self._media.parse_with_options(vlc.MediaParseFlag.local, 0)  # at least wakes the disk
        else:
            self._media.add_option(":start-paused")
            self._player.play()

    @property
    def opening(self) -> bool:
        return self._player.get_state().value in _OPENING

    @property
    def sounded(self) -> bool:
        """Whether anything has reached the output."""
        return self._buffers_played > 0

    @property
    def busy(self) -> bool:
        """Whether polling can change anything."""
        return self._running or not self._paused or (self._seek_to is not None and not self._cold)

    @property
    def seconds_left(self) -> float:
        """Until the next song must be told to play."""
        return self.track.seconds - self.hearing.position - _STARTING_SECONDS if self.track.seconds else math.inf

    @property
    def running_out(self) -> bool:
        """Whether the next song is due: the stated length has passed, and nothing is left to decode."""
        all_decoded = self._polled_at - self._decoded_at > 0.5 and self._buffers_played > 0
        return self._running and self.track.end is None and all_decoded and -0.2 < self.seconds_left <= 0

    def leads_into(self, track: Track) -> bool:
        return (track.path, track.start) == (self.track.path, self.track.end)

    def continue_with(self, hearing: Hearing) -> None:
        """Plays on into the next stretch of the same file."""
        self.track, self.hearing, self.ended, hearing.audible = hearing.track, hearing, False, self.hearing.audible
        self._route(self._output)

    def begin(self, hearing: Hearing, output: Output, paused: bool) -> None:
        self.hearing = hearing
        if hearing.position:
            self.seek(hearing.position)
        self.set_output(output)
        self.pause(paused)

    def pause(self, paused: bool) -> None:
        self.poll()
        self._paused = paused
        if self._cold and not paused:
            self._media.add_option(f":start-time={self.track.start + self.hearing.position:.3f}")
            self._cold = False
            self._running = True
            self._seek_to = None
            self._player.play()
        self.poll()

    def seek(self, position: float) -> None:
        self.hearing.position = self._seek_to = position

    def set_output(self, output: Output) -> None:
        self._output = output
        self._route(output)
        self._player.audio_set_volume(output.volume)
        self._player.audio_set_mute(output.muted)
        if output.muted or not output.volume:
            self.hearing.audible = False

    def _route(self, output: Output) -> None:
        import vlc

        gain = dict(zip(("track", "album"), self.track.gains, strict=True)).get(output.levelling)
        if gain != self._gain:
            self._gain = gain
            equaliser = vlc.AudioEqualizer()
            equaliser.set_preamp(_UNITY_PREAMP + (gain or 0))
            self._player.set_equalizer(None if gain is None else equaliser)
            equaliser.release()
        # One that is unplugged gives way to the default.
        device = output.device if output.device and output.device in devices_of(self._player) else ""
        if device != self._device:
            self._device = device
            self._player.audio_output_device_set(None, device)

    def poll(self) -> None:
        now = time.monotonic()
        elapsed = min(now - self._polled_at, _LONGEST_POLL_SECONDS)
        self._polled_at = now
        state = self._player.get_state().value
        if state in _OPENING and not self._paused:
            self._opening_seconds += elapsed
            if self._opening_seconds > LONGEST_OPENING_SECONDS:
                self.ended = True
                self.hearing.problem = "stalled"
        if self.ended or state in _OPENING:
            return
        if self._running:
            self._account(elapsed)
        past_its_end = self.track.end is not None and self.track.start + self.hearing.position >= self.track.end
        if state in _ENDED or state == _ERROR or past_its_end:
            self._end()
            return
        if self._seek_to is not None:
            self._reported_ms = self._player.get_time()
            self._player.set_time(round((self.track.start + self._seek_to) * 1000))
            self.hearing.position = self._seek_to
            self._seek_to = None
            self._since_sound = 0.0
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
        decoded = self._stats.decoded_audio
        self._media.get_stats(self._stats)
        if self._stats.decoded_audio != decoded:
            self._decoded_at = self._polled_at
        self._since_sound += elapsed
        if self._stats.played_abuffers > self._buffers_played:
            if not self._buffers_played:
                self.set_output(self._output)  # a volume set before the output existed may have been lost
            self._buffers_played = self._stats.played_abuffers
            self._since_sound = 0.0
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
        self._player.set_pause(1)

    def play_out(self) -> None:
        """Blocks until the last of the song has left the speakers."""
        deadline = time.monotonic() + 1
        while self._player.get_state().value == _PLAYING and time.monotonic() < deadline:
            time.sleep(0.02)

    def release(self) -> None:
        """Blocks for as long as the file does."""
        self._player.stop()
        self._player.release()
        self._media.release()

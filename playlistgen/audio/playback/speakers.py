"""libVLC as an output: the device, the volume, and whether sound really gets there."""

import sys
import time
from enum import Enum, auto
from typing import Any

from playlistgen.audio.playback.libvlc import devices_of, open_libvlc
from playlistgen.audio.playback.player import Output
from playlistgen.audio.playback.stream import Stream
from playlistgen.domain import Floats

_FADE_SECONDS = 0.025
_FADE_SETTLING_SECONDS = 0.008
# The sound server takes a moment to report the volume that we set.
_VOLUME_ECHO_SECONDS = 0.25
_LOST_AFTER_SECONDS = 1.2
# There libVLC itself waits while Bluetooth or HDMI wakes up. On Linux the sound server does.
_WAKING_SECONDS = 0 if sys.platform == "linux" else 4
_CALM_AFTER_SECONDS = 0.7
_ERROR = 4  # libvlc_log_level
# What libVLC warns of, again and again, while the output stands still.
_STANDING_STILL = b"playback way too late"
_DUMMY_DEVICE = "auto_null"  # PulseAudio's and PipeWire's, when the last real one has gone


class Flow(Enum):
    UNSURE = auto()
    SOUNDING = auto()
    LOST = auto()


class Speakers:
    """They play one stream at a time. For the player's thread alone."""

    def __init__(self, *options: str) -> None:
        self._instance = open_libvlc(*options)
        import vlc

        self._log_callback = vlc.CallbackDecorators.LogCb(self._on_log)
        self._player: Any = None
        self._stream: Stream | None = None
        self._output = Output()
        self._device = ""
        self._volume_set_at = 0.0
        self._has_volume = False  # an output that has none reports 0
        self._buffers_played = 0
        self._buffers_rose_at = 0.0
        self._complaints: tuple[float, float] | None = None  # the times of the first and the latest in a row

    def open(self, rate: int, first: Floats) -> Stream:
        if self._player is None or self.on_wrong_device():
            self._connect()
        if self._device:  # it holds for one stream only
            self._player.audio_output_device_set(None, self._device)
        self._set_volume()
        self._buffers_played = 0
        self._buffers_rose_at = time.monotonic() + _WAKING_SECONDS
        self._complaints = None
        self._stream = Stream(self._instance, self._player, rate, first)
        return self._stream

    def fade(self) -> None:
        """By the volume, because the output holds the next third of a second of samples already."""
        began = time.monotonic()
        while (left := 1 - (time.monotonic() - began) / _FADE_SECONDS) > 0:
            self._player.audio_set_volume(round(self._output.volume * left ** (1 / 3)))  # the scale is cubic
            time.sleep(0.001)
        self._player.audio_set_volume(0)
        time.sleep(_FADE_SETTLING_SECONDS)

    def close_stream(self) -> None:
        if stream := self._stream:
            self._stream = None
            self._instance.log_unset()
            stream.close()
            self._set_volume()

    def set_output(self, output: Output) -> None:
        before = self._output
        self._output = output
        if self._player and (output.volume, output.muted) != (before.volume, before.muted):
            self._set_volume()

    def changed_in_mixer(self) -> tuple[int, bool] | None:
        """The volume and mute, if the listener has set others in the system's mixer."""
        if not self._buffers_played or time.monotonic() - self._volume_set_at < _VOLUME_ECHO_SECONDS:
            return None
        volume = self._player.audio_get_volume()
        self._has_volume |= volume > 0
        if volume < 0 or not self._has_volume:
            return None
        found = (volume, self._player.audio_get_mute() == 1)
        return found if found != (self._output.volume, self._output.muted) else None

    def on_wrong_device(self) -> bool:
        return self._device != self._wanted_device()

    def flow(self) -> Flow:
        assert self._stream
        now = time.monotonic()
        if (played := self._stream.buffers_played()) > self._buffers_played:
            if not self._buffers_played:
                # No sooner: each of the many messages of a start would wait for Python's lock.
                self._instance.log_set(self._log_callback, None)
            self._buffers_played = played
            self._buffers_rose_at = now
        first, latest = self._complaints or (0.0, -_CALM_AFTER_SECONDS)
        if now - self._buffers_rose_at > _LOST_AFTER_SECONDS or latest - first > _CALM_AFTER_SECONDS:
            return Flow.LOST
        if not self._buffers_played or now - latest < _CALM_AFTER_SECONDS:
            return Flow.UNSURE
        return Flow.LOST if self._player.audio_output_device_get() == _DUMMY_DEVICE else Flow.SOUNDING

    def _connect(self) -> None:
        self.disconnect()
        self._player = self._instance.media_player_new()
        # The sound server remembers a volume for each role, and our fades must not reach other programs.
        self._player.set_role(0)
        self._device = self._wanted_device()

    def close(self) -> None:
        self.disconnect()
        self._instance.release()

    def disconnect(self) -> None:
        """A libVLC player never finds a restarted sound server again, nor its way back to the default device."""
        self.close_stream()
        if self._player:
            self._player.release()
            self._player = None

    def _wanted_device(self) -> str:
        """One that is unplugged gives way to the default."""
        chosen = self._output.device
        device = devices_of(self._player).get(chosen) if chosen else None
        return device.id if device else ""

    def _set_volume(self) -> None:
        self._player.audio_set_volume(self._output.volume)
        self._player.audio_set_mute(self._output.muted)
        self._volume_set_at = time.monotonic()

    def _on_log(self, _: object, level: int, context: object, template: bytes, arguments: object) -> None:
        """libVLC plays on into a dead output, and only its log tells."""
        if level >= _ERROR or template.startswith(_STANDING_STILL):
            now = time.monotonic()
            first, latest = self._complaints or (now, now)
            self._complaints = (first if now - latest < _CALM_AFTER_SECONDS else now, now)

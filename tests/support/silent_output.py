"""An output for systems without PulseAudio: libVLC's dummy, or a clock where there is no libVLC, as under Wine."""

import time
from functools import cache

from playlistgen.audio.playback import libvlc, vlc_player
from playlistgen.audio.playback.speakers import Flow
from playlistgen.domain import AudioError


@cache
def has_libvlc():
    try:
        return bool(libvlc.libvlc_version())
    except AudioError:
        return False


class ClockStream:
    def __init__(self, rate, first):
        self._rate, self._frames, self._began = rate, len(first), time.monotonic()

    def write(self, samples):
        self._frames += len(samples)

    def seconds(self):
        return min(time.monotonic() - self._began, self._frames / self._rate)


class ClockSpeakers:
    """The real decoders and mixer feed it."""

    open = ClockStream

    def __init__(self, *options):
        pass

    def flow(self):
        return Flow.SOUNDING

    def _nothing(self, *arguments):
        return None

    fade = close_stream = set_output = changed_in_mixer = on_wrong_device = close = disconnect = _nothing


def use_silent_output(monkeypatch):
    if has_libvlc():
        monkeypatch.setattr(libvlc, "_OPTIONS", (*libvlc._OPTIONS, "--aout=adummy"))
    else:
        monkeypatch.setattr(vlc_player, "Speakers", ClockSpeakers)

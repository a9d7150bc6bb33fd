"""Joining voices into the samples of one stream, at one rate: levelling, fades, the equaliser and a limiter."""

import math

import numpy as np

from playlistgen.audio.playback.equaliser import Equaliser
from playlistgen.audio.playback.player import FADE_OUT_SECONDS, Hearing, Output
from playlistgen.audio.playback.source import SILENCE
from playlistgen.audio.playback.stream import StreamTimeline
from playlistgen.audio.playback.voices import Voice
from playlistgen.domain import Floats

_HOP_SECONDS = 0.005
_RECOVERY_A_SECOND = 0.5  # of full gain; slow enough not to follow the waves of a bass note

_FADE_IN_SECONDS = 0.015
# A crossfade brings the next song to the stream's rate, which must not dull it.
_LOWEST_RATE_TO_CONVERT_TO = 44_100
# The clock is not exact, and the stream must not be stopped before its last samples are out.
_END_MARGIN_SECONDS = 0.05


class Limiter:
    """It looks one hop ahead, so the last frames of a block come out with the next."""

    def __init__(self, rate: int) -> None:
        self._hop = round(rate * _HOP_SECONDS)
        self._waiting = np.empty((0, 2), np.float32)
        self._gain: float | None = None

    def process(self, block: Floats) -> Floats:
        samples: Floats = np.concatenate([self._waiting, block])
        hops = max(len(samples) // self._hop - 1, 0)
        due = samples[: hops * self._hop]
        self._waiting = samples[len(due) :]
        if not hops:
            return due
        peaks = np.abs(samples[: (hops + 1) * self._hop]).reshape(hops + 1, -1).max(axis=1)
        allowed = 1 / np.maximum(peaks, 1)
        # The gain at each border between hops must suit both of them.
        gains = np.concatenate([[self._gain or allowed[0]], np.minimum(allowed[:-1], allowed[1:])])
        recovery = np.arange(hops + 1) * _RECOVERY_A_SECOND * _HOP_SECONDS
        if gains.min() == 1:
            self._gain = 1.0
            return due
        gains = np.minimum(np.minimum.accumulate(gains - recovery) + recovery, 1)
        self._gain = float(gains[-1])
        envelope = np.interp(np.arange(len(due)) / self._hop, np.arange(hops + 1), gains)
        return np.asarray((due * envelope[:, None]).clip(-1, 1), np.float32)


def _rise(first: int, count: int, length: int) -> Floats:
    """Part of a quarter sine, as a column. It and its mirror image have constant power."""
    steps = np.minimum(np.arange(first, first + count, dtype=np.float32) / length, 1)
    return np.asarray(np.sin(steps * np.float32(np.pi / 2)))[:, None]


class Mixer:
    def __init__(self, voice: Voice, output: Output, fade_in: bool) -> None:
        self.rate = voice.source.rate
        self.timeline = StreamTimeline()
        self.silent_by: Hearing | float | None = None  # the end of a hearing, or a time of the stream
        self._levelling = output.levelling
        self._equaliser = Equaliser(output.equaliser, self.rate) if any(output.equaliser) else None
        self._limiter = Limiter(self.rate)
        self._frames = 0
        self._finished = False
        self._fading_away = SILENCE  # the rest of the voice before, during a crossfade
        self._loudness: float | None = None  # of the slow fade
        self._take_up(voice, round(_FADE_IN_SECONDS * self.rate) if fade_in else 0)

    @property
    def seconds(self) -> float:
        return self._frames / self.rate

    def mix(self, seconds: float) -> Floats:
        """Less than that while a decoder or a follower is awaited."""
        blocks = [SILENCE]
        until = self._frames + round(seconds * self.rate)
        while not self._finished and self._frames < until and len(block := self._next_block(until - self._frames)):
            blocks.append(self._fade_slowly(block))
            self._frames += len(block)
        return self._finish(np.concatenate(blocks))

    def pad(self, seconds: float) -> Floats:
        """Silence, for when waiting longer would let the stream run dry. After a voice's end nothing more joins."""
        if not self._finished and not self._left():
            self._finished = True
            self.timeline.add_end(self._voice.hearing, self.seconds + _END_MARGIN_SECONDS)
        count = round(seconds * self.rate)
        self._frames += count
        return self._finish(np.zeros((count, 2), np.float32))

    def _finish(self, block: Floats) -> Floats:
        return self._limiter.process(self._equaliser.process(block) if self._equaliser else block)

    def _take_up(self, voice: Voice, fade_in: int) -> None:
        voice.mixed = True
        self._voice = voice
        self._cursor = self._entered_at = round(voice.in_file * self.rate)
        self._fade_in = fade_in

    def _left(self) -> int:
        return max(self._voice.last_frame - self._cursor, 0)

    def _position(self) -> float:
        return self._cursor / self.rate - self._voice.hearing.track.start

    def _levelled(self, count: int) -> Floats:
        voice = self._voice
        decibels = dict(zip(("track", "album"), voice.hearing.track.gains, strict=True)).get(self._levelling, 0)
        return voice.source.take(self._cursor, count) * np.float32(10 ** (decibels / 20))

    def _next_block(self, count: int) -> Floats:
        while self._left() <= self._overlap() and self._join():
            pass
        before_join = self._left() - self._overlap()
        block = self._levelled(min(count, before_join if before_join > 0 else self._left()))
        if not len(block):
            return block
        if (entered := self._cursor - self._entered_at) < self._fade_in:
            block *= _rise(entered, len(block), self._fade_in)
        under, self._fading_away = np.split(self._fading_away, [len(block)])
        block[: len(under)] += under
        self.timeline.add_span(self._voice.hearing, self.seconds, len(block) / self.rate, self._position())
        self._cursor += len(block)
        return block

    def _overlap(self) -> int:
        """The frames by which the follower should start early. Neither gives up more than a third of itself."""
        voice = self._voice
        follower = voice.follower
        if not follower or not follower.crossfade or len(self._fading_away):
            return 0
        if self.rate >= _LOWEST_RATE_TO_CONVERT_TO:
            follower.source.convert_to(self.rate)
        lengths = (each.hearing.track.seconds or math.inf for each in (voice, follower))
        return round(min(follower.crossfade, min(lengths) / 3) * self.rate)

    def _join(self) -> bool:
        """Goes on with the follower, if that can be done now."""
        voice = self._voice
        follower = voice.follower
        if not follower or voice.broke_off or follower.source.rate != self.rate:
            return False
        if follower.source is not voice.source and not follower.ready:  # a CUE sheet's next track just reads on
            return False
        left = self._left()
        rest = self._levelled(left)
        if len(rest) < left:
            return False
        if left:
            self._fading_away = rest * _rise(0, left, left)[::-1]
        # The follower takes over half way, when it becomes the louder one.
        half = left / self.rate / 2
        self.timeline.add_span(voice.hearing, self.seconds, half, self._position())
        self.timeline.add_end(voice.hearing, self.seconds + half, half)
        self._take_up(follower, left)
        return True

    def _fade_slowly(self, block: Floats) -> Floats:
        if isinstance(self.silent_by, float):
            seconds_left = self.silent_by - self.seconds - len(block) / self.rate
        else:
            seconds_left = self._left() / self.rate if self.silent_by is self._voice.hearing else math.inf
        after = min(max(seconds_left / FADE_OUT_SECONDS, 0), 1) ** 2
        before = after if self._loudness is None else self._loudness
        self._loudness = after
        if before < 1 or after < 1:
            block *= np.linspace(before, after, len(block), dtype=np.float32)[:, None]
        return block

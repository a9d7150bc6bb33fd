"""One endless stream of samples that libVLC plays, and which part of which song lies where in it."""

import ctypes
import queue
import time
from collections import deque
from dataclasses import dataclass
from typing import Any

from playlistgen.audio.playback.player import Hearing
from playlistgen.domain import Floats

_FRAME_BYTES = 8
# libVLC's own time moves four times a second, in steps of 50 ms, so it only corrects ours when they are far apart.
_CLOCK_TOLERANCE_SECONDS = 0.07
_STARTING_SECONDS = 0.015


class Stream:
    """It is polled, since libVLC's events arrive on a thread where calling libVLC deadlocks."""

    def __init__(self, instance: Any, player: Any, rate: int, first: Floats) -> None:
        import vlc

        self._player = player
        self._rate = rate
        self._blocks: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unread = b""
        self._written = 0.0
        self._began: float | None = None
        self._reported = 0
        self._polled = time.monotonic()
        self._stats = vlc.MediaStats()
        # Without a way to seek, libVLC takes the stream for a broadcast, and reads it as fast as it comes.
        self._callbacks = (
            vlc.CallbackDecorators.MediaReadCb(self._read),
            vlc.CallbackDecorators.MediaSeekCb(lambda _, offset: -1),
        )
        self._media = instance.media_new_callbacks(None, *self._callbacks, None, None)
        for option in ("demux=rawaud", "rawaud-fourcc=f32l", "rawaud-channels=2", f"rawaud-samplerate={rate}"):
            self._media.add_option(f":{option}")
        self._media.add_option(f":prefetch-buffer-size={4 * rate * _FRAME_BYTES // 1024}")
        self.write(first)
        player.set_media(self._media)
        player.play()

    def write(self, samples: Floats) -> None:
        if len(samples):
            self._written += len(samples) / self._rate
            self._blocks.put(samples.tobytes())

    def seconds(self) -> float:
        """How much has been played."""
        now = time.monotonic()
        since_poll = now - self._polled
        self._polled = now
        if self._began is None:
            return 0.0
        played = now - self._began
        if (reported := self._player.get_time()) > self._reported:
            self._reported = reported
            least = reported / 1000 - _CLOCK_TOLERANCE_SECONDS
            played = min(max(played, least), least + 2 * _CLOCK_TOLERANCE_SECONDS + since_poll)
            self._began = now - played
        return min(max(played, 0.0), self._written)

    def buffers_played(self) -> int:
        """By the output. It rises four times a second."""
        self._media.get_stats(self._stats)
        return int(self._stats.played_abuffers)

    def close(self) -> None:
        self._blocks.put(None)
        self._player.set_media(None)  # `stop` would also close the output, and forget its device and volume
        self._media.release()
        del self._callbacks

    def _read(self, _: object, buffer: Any, size: int) -> int:
        """On a thread of libVLC, which waits here for more."""
        if not self._unread:
            if (block := self._blocks.get()) is None:
                self._blocks.put(None)
                return 0
            self._unread = block
        part, self._unread = self._unread[:size], self._unread[size:]
        ctypes.memmove(buffer, part, len(part))
        self._began = self._began or time.monotonic() + _STARTING_SECONDS
        return len(part)


@dataclass(frozen=True)
class _Span:
    hearing: Hearing
    start: float
    end: float
    position: float  # in the track, at `start`


class StreamTimeline:
    """Times are seconds from the stream's start."""

    def __init__(self) -> None:
        self.counted_until = 0.0
        self._spans: list[_Span] = []
        self._ends: deque[tuple[float, Hearing, float]] = deque()

    def add_span(self, hearing: Hearing, start: float, seconds: float, position: float) -> None:
        self._spans.append(_Span(hearing, start, start + seconds, position))

    def add_end(self, hearing: Hearing, at: float, fading_seconds: float = 0.0) -> None:
        """`fading_seconds` of it still sound under its follower, and count as heard."""
        self._ends.append((at, hearing, fading_seconds))

    @property
    def next_end(self) -> float | None:
        return self._ends[0][0] if self._ends else None

    def show_positions(self, now: float) -> None:
        for span in self._spans:
            if span.start <= now:
                span.hearing.position = span.position + min(now, span.end) - span.start

    def count(self, now: float, audible: bool) -> list[Hearing]:
        """Counts what was heard until `now`, and returns the hearings that have ended."""
        since = self.counted_until
        self.counted_until = now = max(now, since)
        for span in self._spans:
            if (seconds := min(span.end, now) - max(span.start, since)) > 0:
                span.hearing.heard += seconds * audible
                span.hearing.audible = audible
        self._spans = [span for span in self._spans if span.end >= now]
        ended = []
        while self._ends and self._ends[0][0] <= now:
            _, hearing, fading_seconds = self._ends.popleft()
            hearing.heard += fading_seconds * audible
            ended.append(hearing)
        return ended

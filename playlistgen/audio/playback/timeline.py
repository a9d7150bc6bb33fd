"""Which part of which hearing lies where in a stream, and so what has been heard by a given time of it."""

from collections import deque
from dataclasses import dataclass

from playlistgen.audio.playback.player import Hearing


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

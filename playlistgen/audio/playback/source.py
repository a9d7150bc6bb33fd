"""A moving window on a file's samples, which a thread keeps filled."""

import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np

from playlistgen.audio.playback.decoders import Decoder, DecoderError, Decoders
from playlistgen.domain import Floats

SILENCE = np.zeros((0, 2), np.float32)
_HIGHEST_RATE = 384_000  # libVLC's, and PulseAudio's
_CHUNK_SECONDS = 1


class Source:
    """Frames are counted from the file's start, at `rate`, which is 0 until the file is open."""

    def __init__(self, path: Path, decoders: Decoders, on_progress: Callable[[], None]) -> None:
        self.path = path
        self.rate = 0
        self.end: int | None = None  # known once the window has reached it, or a fault
        self.fault: DecoderError | None = None
        self._decoders = decoders
        self._decoder: Decoder | None = None
        self._on_progress = on_progress
        self._own_rate = 0
        self._changed = threading.Condition()
        self._chunks: deque[Floats] = deque()
        self._first = self._filled = 0
        self._wanted = (0.0, 0.0)
        self._closed = False
        threading.Thread(target=self._run, name="source", daemon=True).start()

    def want(self, start: float, seconds: float) -> None:
        """Moves the window."""
        with self._changed:
            self._wanted = (start, start + seconds)
            frame = round(start * self.rate)
            if not self._first <= frame <= self._filled + self.rate // 10:
                self._restart()
            # A second is kept behind, since a lost output goes back a little.
            while self._chunks and self._first + len(self._chunks[0]) < frame - self.rate:
                self._first += len(self._chunks.popleft())
            if self._has_work():
                self._changed.notify()

    def convert_to(self, rate: int | None) -> None:
        """None is the file's own rate."""
        with self._changed:
            if self.rate and self.rate != (rate or self._own_rate):
                self.rate = rate or self._own_rate
                self._restart()
                self._changed.notify()

    def holds(self, start: float, seconds: float) -> bool:
        """Whether as much of that stretch as there is can be taken."""
        return self.end is not None or 0 < round((start + seconds) * self.rate) <= self._filled

    def take(self, start: int, count: int) -> Floats:
        """As much as the window has."""
        parts = [SILENCE]
        with self._changed:
            offset = start - self._first
            for chunk in self._chunks:
                parts.append(chunk[max(offset, 0) : max(offset + count, 0)])
                offset -= len(chunk)
        return np.concatenate(parts)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _restart(self) -> None:
        self._chunks.clear()
        self._first = self._filled = round(self._wanted[0] * self.rate)
        self.end = self.fault = None

    def _has_work(self) -> bool:
        start, until = self._wanted
        return self._closed or (self.end is None and until > start and self._filled <= until * self.rate)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(self._has_work)
                if self._closed:
                    break
                start, rate = self._filled, self.rate
            self._fill(start, rate)
            self._on_progress()
            if self.end is not None:
                self._give_back()
        self._give_back()

    def _fill(self, start: int, rate: int) -> None:
        count = rate * _CHUNK_SECONDS
        fault = None
        try:
            own_rate, samples = self._read(start, count, rate)
        except DecoderError as error:
            own_rate, samples, fault = 0, SILENCE, error
        with self._changed:
            if (start, rate) != (self._filled, self.rate):
                return  # the window moved away meanwhile
            if not rate and not fault:
                while own_rate > _HIGHEST_RATE:
                    own_rate //= 2
                self.rate = self._own_rate = own_rate
                self._restart()
                return
            self._chunks.append(samples)
            self._filled += len(samples)
            self.fault = fault
            if fault or len(samples) < count:
                self.end = self._filled

    def _read(self, start: int, count: int, rate: int) -> tuple[int, Floats]:
        self._decoder = self._decoder or self._decoders.borrow()
        try:
            return self._decoder.read(self.path, start, count, rate)
        except DecoderError as error:
            if not error.crashed or self._closed:
                raise
        # Something else may have killed it, so the file is blamed only for a second crash.
        self._give_back()
        self._decoder = self._decoders.borrow(fresh=True)
        return self._decoder.read(self.path, start, count, rate)

    def _give_back(self) -> None:
        if decoder := self._decoder:
            self._decoder = None
            self._decoders.give_back(decoder)

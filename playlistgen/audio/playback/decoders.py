"""The decoding processes. Each serves one file at a time, so a file that hangs one holds up no other."""

import queue
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from playlistgen.audio.playback.player import Problem
from playlistgen.audio.processes import CrashError, Process, StartError, answer_requests
from playlistgen.domain import AudioError, Floats, one_line

TIME_LIMIT_SECONDS = 20.0
# The playing song, the next one, and the one after a skip.
_MOST_IDLE = 3
# Starting a process takes ten times as long, and one is often just being given back.
_WAIT_FOR_IDLE_SECONDS = 0.03


class DecoderError(Exception):
    def __init__(self, problem: Problem, reason: str, crashed: bool = False) -> None:
        super().__init__(reason)
        self.problem = problem
        self.crashed = crashed


class _Wanted(msgspec.Struct):
    path: Path | None  # None only closes the file
    start: int = 0
    count: int = 0
    rate: int = 0


class _Decoded(msgspec.Struct):
    rate: int = 0
    samples: bytes = b""
    problem: Problem | None = None
    reason: str = ""


class Decoder(Process[_Decoded]):
    def __init__(self) -> None:
        try:
            super().__init__(__name__, _Decoded)
        except StartError as error:
            raise DecoderError("no decoder", "the decoder could not be started") from error

    def read(self, path: Path | None, start: int = 0, count: int = 0, rate: int = 0) -> tuple[int, Floats]:
        """The file's own rate, and up to `count` frames at `rate`."""
        try:
            decoded = self.ask(_Wanted(path, start, count, rate), TIME_LIMIT_SECONDS)
        except CrashError as crash:
            if crash.overdue:
                raise DecoderError("unreachable", "it does not answer") from crash
            raise DecoderError("unplayable", "reading the file crashed the decoder", crashed=True) from crash
        if decoded.problem:
            raise DecoderError(decoded.problem, decoded.reason)
        return decoded.rate, np.frombuffer(decoded.samples, np.float32).reshape(-1, 2)


class Decoders:
    def __init__(self) -> None:
        self._idle: queue.LifoQueue[Decoder] = queue.LifoQueue(_MOST_IDLE)
        self._lent: set[Decoder] = set()
        self._closed = False

    def borrow(self, fresh: bool = False) -> Decoder:
        decoder = None
        if not fresh:
            with suppress(queue.Empty):
                decoder = self._idle.get(timeout=_WAIT_FOR_IDLE_SECONDS)
        decoder = decoder or Decoder()
        self._lent.add(decoder)
        return decoder

    def give_back(self, decoder: Decoder) -> None:
        self._lent.discard(decoder)
        with suppress(DecoderError, queue.Full):
            if decoder.alive and not self._closed:
                decoder.read(None)  # an open file would keep its drive from being ejected
                self._idle.put_nowait(decoder)
                return
        decoder.close()

    def close(self) -> None:
        self._closed = True
        for decoder in self._lent.copy():
            decoder.kill()
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().close()


def serve() -> None:
    from playlistgen.audio.samples import SampleReader

    reader: SampleReader | None = None

    def decode(wanted: _Wanted) -> _Decoded:
        nonlocal reader
        try:
            if reader and reader.path != wanted.path:
                reader.close()
                reader = None
            if not wanted.path:
                return _Decoded()
            reader = reader or SampleReader(wanted.path)
            samples = reader.read(wanted.start, wanted.count, wanted.rate).tobytes() if wanted.count else b""
            return _Decoded(reader.rate, samples)
        except AudioError as error:
            return _Decoded(problem="unplayable", reason=str(error))
        except OSError as error:
            return _Decoded(problem="unreachable", reason=one_line(error.strerror or str(error)).lower())
        except Exception as error:  # parsers of untrusted files raise anything
            return _Decoded(problem="unplayable", reason=one_line(f"the file could not be read ({error})"))

    answer_requests(_Wanted, decode)


if __name__ == "__main__":
    serve()

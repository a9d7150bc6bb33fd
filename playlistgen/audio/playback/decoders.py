"""The decoding processes. Each serves one file at a time, so a file that hangs one holds up no other."""

import json
import queue
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from playlistgen.audio.playback.player import Problem
from playlistgen.audio.processes import launch
from playlistgen.domain import Floats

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


class Decoder:
    def __init__(self) -> None:
        self._process = launch("playlistgen.audio.decoder")
        self._overdue = False
        assert self._process.stdout
        if not self._process.stdout.readline():
            self.close()
            raise DecoderError("no decoder", "the decoder could not be started")

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    def read(self, path: Path | str, start: int = 0, count: int = 0, rate: int = 0) -> tuple[int, Floats]:
        """The file's own rate, and up to `count` frames at `rate`."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers  # noqa: PT018
        watchdog = threading.Timer(TIME_LIMIT_SECONDS, self._give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            requests.write(json.dumps([str(path), start, count, rate]).encode() + b"\n")
            requests.flush()
            answer = json.loads(answers.readline())
            samples = np.frombuffer(answers.read(answer["bytes"]), np.float32, answer["bytes"] // 4)
        except (OSError, ValueError) as error:
            self.close()
            if self._overdue:
                raise DecoderError("unreachable", "it does not answer") from error
            raise DecoderError("unplayable", "reading the file crashed the decoder", crashed=True) from error
        finally:
            watchdog.cancel()
        if "problem" in answer:
            raise DecoderError(answer["problem"], answer["reason"])
        return answer.get("rate", 0), samples.reshape(-1, 2)

    def _give_up(self) -> None:
        self._overdue = True
        self._process.kill()

    def kill(self) -> None:
        """For any thread."""
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError, ValueError), self._process:  # leaving closes the pipes and waits
            self._process.kill()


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
                decoder.read("")  # an open file would keep its drive from being ejected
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

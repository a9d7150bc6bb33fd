"""Low-priority processes that read files. One that hangs or crashes is replaced, and costs one file."""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from playlistgen.audio.processes import launch
from playlistgen.domain import AudioError, Floats, Song, Tags
from playlistgen.files.text import USUAL_ENCODING

TIME_LIMIT_SECONDS = 90.0


@dataclass(frozen=True)
class Answer:
    """`unreachable` is trouble that may pass without the file changing, such as a missing permission."""

    trouble: Literal["failed", "unanalysable", "unreachable"] | None = None
    reason: str = ""
    fingerprint: str = ""
    tags: Sequence[Tags] = ()  # of each song in the file
    refusals: dict[str, str] = field(default_factory=dict)  # why CUE sheets were not used, by name
    is_video: bool = False
    sketch: bytes = b""
    likeness: float | None = None
    vectors: dict[str, Floats] = field(default_factory=dict)  # by the name of their source
    tempo: float | None = None
    loudness: float | None = None
    heard: Sequence[str] = ()
    energy: int | None = None
    model_problem: str = ""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._retired = False

    def ask(self, request: list[Any], time_limit: float) -> dict[str, Any]:
        if self._process is None or self._process.poll() is not None:
            self._start()
        assert self._process and self._process.stdin and self._process.stdout  # noqa: PT018
        process = self._process
        overdue = threading.Event()

        def give_up() -> None:
            overdue.set()
            process.kill()

        timer = threading.Timer(time_limit, give_up)
        timer.daemon = True
        timer.start()
        try:
            with suppress(OSError):  # a dead worker shows as an empty answer below
                self._process.stdin.write(json.dumps(request).encode() + b"\n")
                self._process.stdin.flush()
            line = self._process.stdout.readline()
        finally:
            timer.cancel()
        if line.endswith(b"\n"):
            return dict(json.loads(line))
        self.reap()
        cause = f"took more than {time_limit:.0f} seconds" if overdue.is_set() else "crashed the decoder"
        return {"trouble": "failed", "reason": f"reading the file {cause}"}

    def _start(self) -> None:
        self.reap()
        self._process = launch("playlistgen.files.worker", idle_priority=True)
        assert self._process.stdout
        if self._retired or not self._process.stdout.readline():
            self.reap()
            raise AudioError("The analyser could not be started. `playlistgen doctor` shows what is missing.")

    def retire(self) -> None:
        self._retired = True
        if process := self._process:
            process.kill()

    def reap(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:  # leaving closes the pipes and waits
                process.kill()


class WorkerPool:
    """Processes start when they are first needed."""

    def __init__(self, size: int, time_limit: float = TIME_LIMIT_SECONDS) -> None:
        self.size = size
        self._time_limit = time_limit
        self._workers = [_Worker() for _ in range(size)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size, "worker")

    def list_file(
        self, path: Path, identify: bool, sheets: Sequence[str] = (), encoding: str = USUAL_ENCODING
    ) -> Future[Answer]:
        """Tags, and the fingerprint if `identify`."""
        return self._threads.submit(self._ask, ["list", str(path), [identify, sheets, encoding]])

    def analyse(self, path: Path, start: float, end: float | None, model_folder: Path | None = None) -> Future[Answer]:
        arguments = [start, end, model_folder and str(model_folder)]
        return self._threads.submit(self._ask, ["analyse", str(path), arguments])

    def sketch(self, song: Song) -> Future[Answer]:
        return self._threads.submit(self._ask, ["sketch", str(song.path), [song.start, song.end]])

    def compare(self, song: Song, sketch: bytes) -> Future[Answer]:
        return self._threads.submit(self._ask, ["compare", str(song.path), [song.start, song.duration, sketch.hex()]])

    def _ask(self, request: list[Any]) -> Answer:
        worker = self._idle.get()
        try:
            fields = worker.ask(request, self._time_limit)
        finally:
            self._idle.put(worker)
        if fields.get("trouble") == "worker":
            raise AudioError(f"The analyser is not installed completely: {fields['reason']}")
        if "tags" in fields:
            fields["tags"] = [Tags(**tags) for tags in fields["tags"]]
        if "sketch" in fields:
            fields["sketch"] = bytes.fromhex(fields["sketch"])
        if "vectors" in fields:
            fields["vectors"] = {name: np.array(values, np.float32) for name, values in fields["vectors"].items()}
        return Answer(**fields)

    def abandon(self) -> None:
        """For any thread. The answers to the work in hand must not be used."""
        for worker in self._workers:
            worker.retire()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.abandon()
        self._threads.shutdown()
        for worker in self._workers:
            worker.reap()

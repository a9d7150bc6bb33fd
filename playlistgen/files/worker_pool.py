"""Low-priority processes that read files.

One that hangs or crashes is replaced, and costs one file.
"""

import os
import queue
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import msgspec
from cachetools.func import ttl_cache

from playlistgen.audio.processes import CrashError, Process, StartError
from playlistgen.domain import AudioError, Tags
from playlistgen.files.device_formats import Format
from playlistgen.files.text import USUAL_ENCODING

TIME_LIMIT_SECONDS = 90.0


class Job(msgspec.Struct, tag=True):
    path: Path


class ListJob(Job):
    identify: bool  # take the fingerprint too
    sheets: Sequence[Path] = ()
    encoding: str = USUAL_ENCODING


class AnalyseJob(Job):
    start: float = 0.0
    end: float | None = None
    model_folder: Path | None = None


class SketchJob(Job):
    fingerprint: str  # what the file must still hold
    start: float
    end: float | None


class CompareJob(Job):
    fingerprint: str
    start: float
    duration: float
    sketch: bytes


class ConvertJob(Job):
    target: Path  # without an ending
    format: Format
    start: float
    end: float | None
    tags: dict[str, str | int | None]  # these two by mediafile's names
    gains: dict[str, float] = msgspec.field(default_factory=dict)
    is_corrected: bool = False  # so that even a file that is not converted gets the tags


class Answer(msgspec.Struct):
    """`unreachable` is trouble that may pass without the file changing, such as a missing permission."""

    trouble: Literal["failed", "unanalysable", "unreachable", "not installed"] | None = None
    reason: str = ""
    fingerprint: str = ""
    tags: Sequence[Tags] = ()  # of each song in the file
    refusals: dict[Path, str] = msgspec.field(default_factory=dict)  # why CUE sheets were not used
    is_video: bool = False
    sketch: bytes = b""
    likeness: float | None = None
    vectors: dict[str, list[float]] = msgspec.field(default_factory=dict)  # by the name of their source
    tempo: float | None = None
    loudness: float | None = None
    heard: Sequence[str] = ()
    energy: int | None = None
    model_problem: str = ""
    copy: Path | None = None


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """Processes start when they are first needed."""

    def __init__(self, size: int, time_limit: float = TIME_LIMIT_SECONDS) -> None:
        self.size = size
        self._time_limit = time_limit
        self._workers: list[Process[Answer]] = []
        self._idle: queue.LifoQueue[Process[Answer] | None] = queue.LifoQueue()
        for _ in range(size):
            self._idle.put(None)
        self._abandoned = False
        self._threads = ThreadPoolExecutor(size, "worker")

    def submit(self, job: Job) -> Future[Answer]:
        return self._threads.submit(self._ask, job)

    def _ask(self, job: Job) -> Answer:
        worker = self._idle.get()
        try:
            if not ((worker and worker.alive) or self._abandoned):
                self._workers.append(worker := Process("playlistgen.files.worker", Answer, low_priority=True))
            if self._abandoned or not worker:
                raise StartError
            answer = worker.ask(job, self._time_limit)
        except CrashError as crash:
            cause = f"took more than {self._time_limit:.0f} seconds" if crash.overdue else "crashed the decoder"
            return Answer("failed", f"reading the file {cause}")
        finally:
            self._idle.put(worker)
        if answer.trouble == "not installed":
            raise AudioError(f"The analyser is not installed completely: {answer.reason}")
        return answer

    def abandon(self) -> None:
        """For any thread. The answers to the work in hand must not be used."""
        self._abandoned = True
        for worker in self._workers:
            worker.kill()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.abandon()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()


@ttl_cache(ttl=20)
def on_battery() -> bool:
    import psutil  # here, to keep the launch quick

    try:
        battery = psutil.sensors_battery()
    except (AttributeError, OSError, ValueError):  # a system that does not tell
        return False
    return battery is not None and battery.power_plugged is False

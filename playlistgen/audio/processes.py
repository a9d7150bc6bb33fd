"""Helper processes, such as those that read music files, so that one that hangs or crashes costs nothing else.

Each request and each answer is a MessagePack record, after its length.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

import msgspec

from playlistgen.domain import AudioError

Reply = TypeVar("Reply")

# One process for each core is faster than threads inside each.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc otherwise hands each excerpt's memory back to the system and faults it in again, a fifth of the work.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**27), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
_LENGTH_BYTES = 4


class StartError(AudioError):
    def __init__(self) -> None:
        super().__init__("The decoder could not be started. `playlistgen doctor` shows what is missing.")


class CrashError(Exception):
    """The process ended without an answer."""

    def __init__(self, overdue: bool) -> None:
        self.overdue = overdue


def _send(pipe: IO[bytes], message: object) -> None:
    record = msgspec.msgpack.encode(message, enc_hook=os.fsencode)  # a path need not be valid text
    pipe.write(len(record).to_bytes(_LENGTH_BYTES) + record)
    pipe.flush()


def _receive(pipe: IO[bytes], kind: Any) -> Any:
    """Raises msgspec.DecodeError once the other side has gone."""
    record = pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES)))
    return msgspec.msgpack.decode(record, type=kind, dec_hook=lambda _, name: Path(os.fsdecode(name)))


def _command(module: str) -> list[str]:
    """Not multiprocessing: spawning would run the caller's main script again in every process."""
    if getattr(sys, "frozen", False):  # see packaging/entry.py; on Windows this is the console program
        return [str(Path(sys.executable).with_stem("playlistgen")), "--serve", module]
    return [sys.executable, "-P", "-m", module]


class Process(Generic[Reply]):
    """Runs a module's `serve`. It serves one thread at a time, but any thread may kill it."""

    def __init__(self, module: str, reply: type[Reply], low_priority: bool = False) -> None:
        detached: dict[str, Any]
        if sys.platform == "win32":
            # Not the idle class, which a busy computer would starve past the time limit.
            priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if low_priority else 0
            detached = {"creationflags": priority | subprocess.CREATE_NO_WINDOW}
        else:
            detached = {"process_group": 0}  # so that Ctrl-C is not mistaken for a crashed decoder
        search_path = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        self._process = subprocess.Popen(
            _command(module),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | _KEEP_MEMORY | search_path,
            **detached,
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._reply = reply
        self._overdue = False
        if not self._replies.read(1):
            self.close()
            raise StartError

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: msgspec.Struct, time_limit: float) -> Reply:
        watchdog = threading.Timer(time_limit, self._give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            _send(self._requests, request)
            reply: Reply = _receive(self._replies, self._reply)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            self.close()
            raise CrashError(self._overdue) from error
        finally:
            watchdog.cancel()
        return reply

    def _give_up(self) -> None:
        self._overdue = True
        self.kill()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError, ValueError), self._process:  # leaving closes the pipes and waits
            self.kill()


def lower_priority() -> None:
    """Of this process. On Windows, whoever starts it does that."""
    if hasattr(os, "nice"):
        os.nice(15)


def answer_requests(kind: Any, answer: Callable[[Any], msgspec.Struct]) -> None:
    """The loop of such a process."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a decoder that prints must not corrupt the answers
    replies.write(b"!")
    replies.flush()
    with suppress(msgspec.DecodeError):
        while True:
            _send(replies, answer(_receive(sys.stdin.buffer, kind)))

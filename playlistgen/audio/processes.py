"""Starting the processes that read music files, so that a file that hangs or crashes one costs nothing else."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any, BinaryIO

# One process for each core is faster than threads inside each.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc otherwise hands each excerpt's memory back to the system and faults it in again, a fifth of the work.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**27), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


def _command(module: str) -> list[str]:
    """Not multiprocessing: spawning would run the caller's main script again in every process."""
    if getattr(sys, "frozen", False):  # see packaging/entry.py; on Windows this is the console program
        return [str(Path(sys.executable).with_stem("playlistgen")), "--serve", module]
    return [sys.executable, "-P", "-m", module]


def launch(module: str, idle_priority: bool = False) -> "subprocess.Popen[bytes]":
    """Runs the module's `serve`, with pipes to and from it."""
    detached: dict[str, Any]
    if sys.platform == "win32":
        priority = subprocess.IDLE_PRIORITY_CLASS if idle_priority else 0
        detached = {"creationflags": priority | subprocess.CREATE_NO_WINDOW}
    else:
        detached = {"process_group": 0}  # so that Ctrl-C is not mistaken for a crashed decoder
    return subprocess.Popen(
        _command(module),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ONE_THREAD | _KEEP_MEMORY | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        **detached,
    )


def claim_stdout() -> BinaryIO:
    """For the answers of such a process, which a decoder that prints must not corrupt."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return answers

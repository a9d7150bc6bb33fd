"""CPU time of a whole scan against another checkout's, in turns, and the most memory that a worker used.

Usage: python benchmarks/against_release.py FOLDER OTHER_CHECKOUT [ROUNDS]     (Linux only)
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def scan(checkout, folder):
    """CPU seconds of the command and its worker, and the peak megabytes of the larger."""
    with TemporaryDirectory() as data:
        command = [sys.executable, "-m", "playlistgen", "--library", data, "scan", "--jobs", "1", folder]
        process = subprocess.Popen(command, cwd=checkout, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The scan with {checkout} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(folder, other, rounds=2):
    folder = Path(folder).resolve()
    for _ in range(int(rounds)):
        their_cpu, their_memory = scan(other, folder)
        cpu, memory = scan(Path(__file__).parents[1], folder)
        print(f"{cpu:.1f} CPU s against {their_cpu:.1f}: {cpu / their_cpu:.2f} times", end="; ")
        print(f"{memory:.0f} MB against {their_memory:.0f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

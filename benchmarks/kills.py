"""Kills a process that labels, moves, files and saves playlists, and a scan beside it, at random moments.

Usage: python benchmarks/kills.py [KILLS]

After each kill the database must be sound and hold every change that was acknowledged, or the run fails.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import harness  # noqa: F401

from playlistgen import Library

from support import kills, music

if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 200
    with TemporaryDirectory() as folder:
        for n in range(20):
            music.write(Path(folder, "music", f"{n}.flac"), (music.calm, music.drums)[n % 2](n))
        with Library(Path(folder, "data")) as library:
            library.scan([Path(folder, "music")])
        print(f"{count} kills: none of {kills.kill_repeatedly(library.data_folder, count):,} changes was lost")

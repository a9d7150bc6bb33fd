"""CPU time of a whole scan against bliss's analysis of the same files, and the gain from all cores.

Usage: python benchmarks/analysis.py FOLDER     (needs the `peers` extra; POSIX only)
"""

import os
import sys
import time
from importlib.metadata import version
from tempfile import TemporaryDirectory

import bliss_audio

from playlistgen import Library
from playlistgen.audio.workers import core_count


def cpu_seconds():
    """Of this process and of its finished workers."""
    return sum(os.times()[:4])


def scan(folder, jobs):
    with TemporaryDirectory() as data, Library(data) as library:
        cpu, wall = cpu_seconds(), time.perf_counter()
        library.scan([folder], jobs=jobs)
        cpu, wall = cpu_seconds() - cpu, time.perf_counter() - wall
        return cpu, wall, [song.path for song in library.songs() if song.status == "ready"]


def bliss_per_song(paths):
    spent = []
    for path in paths:
        before = cpu_seconds()
        try:
            bliss_audio.Song(str(path))
        except KeyboardInterrupt:
            raise
        except BaseException:  # it refuses some files, older versions with a Rust panic; they are left out
            continue
        spent.append(cpu_seconds() - before)
    return sum(spent) / len(spent), len(spent)


def main(folder):
    one_cpu, one_wall, paths = scan(folder, 1)
    all_cpu, all_wall, _ = scan(folder, core_count())
    bliss, analysed = bliss_per_song(paths)
    print(f"bliss-audio {version('bliss-audio')}: {bliss:.3f} CPU s a song ({analysed} songs)")
    for jobs, cpu, wall in ((1, one_cpu, one_wall), (core_count(), all_cpu, all_wall)):
        each = cpu / len(paths)
        print(f"playlistgen, {jobs} jobs: {each:.3f} CPU s a song, 1/{bliss / each:.1f} of bliss; {wall:.1f} s in all")
    print(f"{len(paths)} songs; all cores are {one_wall / all_wall:.2f} times as fast as one")


if __name__ == "__main__":
    main(sys.argv[1])

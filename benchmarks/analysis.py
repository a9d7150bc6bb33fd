"""CPU time of a whole scan against bliss's analysis of the same files, and the gain from all cores.

Usage: python benchmarks/analysis.py FOLDER     (needs the `peers` extra and ffmpeg; POSIX only)

It is repeated on MP3, AAC and FLAC copies of every fourth song.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import bliss_audio

from playlistgen import Library

COPIES = {"mp3": "-b:a 192k -compression_level 7", "m4a": "-b:a 192k -aac_coder fast", "flac": "-sample_fmt s16"}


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
    return sum(spent) / len(spent)


def compare(name, folder):
    cpu, wall, paths = scan(folder, 1)
    two_wall = scan(folder, 2)[1]
    bliss, each = bliss_per_song(paths), cpu / len(paths)
    print(
        f"{name}, {len(paths)} songs: {each:.3f} CPU s a song; bliss {bliss:.3f}, {bliss / each:.1f} times that",
        end="; ",
    )
    print(f"two workers are {wall / two_wall:.2f} times as fast as one", flush=True)
    return paths


def main(folder):
    paths = sorted(compare("As they are", folder))[::4]
    for suffix, options in COPIES.items():
        with TemporaryDirectory() as copies, ThreadPoolExecutor(2) as pool:
            commands = [
                ["ffmpeg", "-v", "quiet", "-i", path, "-vn", "-ar", "44100", *options.split(), f"{copies}/{n}.{suffix}"]
                for n, path in enumerate(paths)
            ]
            for command, ran in zip(commands, pool.map(subprocess.run, commands), strict=True):
                if ran.returncode:  # FFmpeg refuses a few real songs
                    Path(command[-1]).unlink(missing_ok=True)
            compare(suffix, copies)


if __name__ == "__main__":
    main(sys.argv[1])

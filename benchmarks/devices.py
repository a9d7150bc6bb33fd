"""Syncing: its speed against the ffmpeg command, what other programs make of the copies, and kills.

Usage: python benchmarks/devices.py converting FOLDER | formats FOLDER | unchanged | kills     (needs ffmpeg)

`converting` makes FLAC files of some of the folder's songs first. `formats` takes a folder with a file of each format.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from playlistgen import Library
from playlistgen.app.devices.device import add_device, change_device
from playlistgen.app.devices.syncing import sync_device
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.audio.encoding import ENCODERS
from playlistgen.audio.generated import calm, encode
from playlistgen.files.device_formats import TARGETS
from playlistgen.files.worker_pool import core_count

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import kills
from support.music import retag

SONGS = 10


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def ffmpeg(jobs):
    with ThreadPoolExecutor(core_count()) as pool:
        list(pool.map(lambda job: subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", *job], check=True), jobs))


def device_with_all(library, folder, format):
    playlist = Playlist.create(library, format, library.song_ids())
    return add_device(library, format, folder, format=format, playlists=(playlist.id,))


def converting(library, work, folder):
    (music := work / "music").mkdir()
    sources = [path for path in sorted(Path(folder).rglob("*.ogg")) if 3e6 < path.stat().st_size < 5e6][:SONGS]
    ffmpeg([(path, "-vn", "-ar", "44100", "-sample_fmt", "s16", music / f"{n}.flac") for n, path in enumerate(sources)])
    library.new_scan([music]).run(analyse=False)
    for format, target in TARGETS.items():
        codec, suffix, options = ENCODERS[format]
        flags = [
            "-c:a",
            codec,
            "-b:a",
            str(target.bit_rate),
            *(word for key in options for word in (f"-{key}", options[key])),
        ]
        theirs = timed(ffmpeg, [(path, *flags, work / f"{path.stem}{suffix}") for path in music.iterdir()])
        ours = timed(sync_device, library, device_with_all(library, work / format, format))
        print(f"{format}: {ours:.1f} s, {ours / theirs:.2f} times ffmpeg's", flush=True)


def formats(library, work, folder):
    library.new_scan([Path(folder)]).run(analyse=False)
    for format in TARGETS:
        report = sync_device(library, device_with_all(library, work / format, format))
        copies = list((work / format).glob("*/*/*"))
        good = 0
        for path in copies:
            probe = ["ffprobe", "-v", "error", "-show_format", "-show_streams", "-of", "json", path]
            facts = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)
            tags = {key.lower() for part in (facts["format"], *facts["streams"]) for key in part.get("tags", ())}
            sound = subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-f", "s16le", "-"], capture_output=True)
            good += bool("title" in tags and sound.stdout and not sound.returncode) or bool(
                print("  Doubtful:", path.name, sound.stderr[:80])
            )
        print(f"{format}: ffmpeg decodes {good} of {len(copies)} copies and finds their titles. {report.copies}")
        for song, cause in report.copies.left_out:
            print(f"  {song.path.name}: {cause}")


def generated(library, work, songs, seconds):
    encode(first := work / "first.flac", calm(0, seconds))
    for number in range(songs):
        (path := work / f"music/{number // 10}/{number}.flac").parent.mkdir(parents=True, exist_ok=True)
        retag(shutil.copy(first, path), title=f"Song {number}", artist=f"Band {number // 30}", album=path.parent.name)
    library.new_scan([work / "music"]).run(analyse=False)


def unchanged(library, work):
    generated(library, work, 5000, 0.05)
    device = device_with_all(library, work / "device", "keep")
    change_device(library, device.id, megabytes=8000)
    print(sync_device(library, device).copies)
    command = [sys.executable, "-m", "playlistgen", "--library", library.data_folder, "device", "sync", "keep"]
    for _ in range(3):
        print(f"{timed(sync_device, library, device):.2f} s; the whole command {timed(subprocess.run, command):.2f} s")


def kill(library, work):
    generated(library, work, 24, 3)
    os.mkdir(work / "device")
    print(kills.kill_syncs(library, work / "device", times=100) or "100 kills: nothing lost, and nothing left behind")


if __name__ == "__main__":
    run = {"converting": converting, "formats": formats, "unchanged": unchanged, "kills": kill}[sys.argv[1]]
    with TemporaryDirectory() as work, Library(Path(work, "library")) as library:
        run(library, Path(work), *sys.argv[2:])

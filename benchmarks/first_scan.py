"""How well a station picks 20 seconds after a folder was chosen, and what a second worker gains.

Usage: python benchmarks/first_scan.py FOLDER     (its sub-folders are the labels)

It also tries a folder that holds FOLDER five times, where more must be listed and the copies are heard to be copies.
"""

import shutil
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from harness import timed

from playlistgen import Library, Station
from playlistgen.app.scanning.scan import ScanCancelledError

SECONDS, COPIES, PICKS, SEEDS = 20, 5, 10, 40


def skips(data_folder, seed_id):
    """By a simulated listener who wants the seed's label. Each has a library, since stations share what was heard."""
    with TemporaryDirectory() as folder, Library(shutil.copytree(data_folder, Path(folder, "copy"))) as library:
        library.clock = count(0, 10).__next__
        seed = library.song(seed_id)
        station = Station.create(library, "First", [seed])
        for _ in range(PICKS):
            (song,) = station.upcoming(1)
            skipped = song.path.parent.name != seed.path.parent.name
            station.record(song, "skipped" if skipped else "played")
            yield skipped


def first_seconds(music, data_folder):
    """Tags are in force only once a first scan has ended, so the picks go by sound."""
    with Library(data_folder) as library:
        scan = library.new_scan([music])
        threading.Timer(SECONDS, scan.cancel).start()
        with suppress(ScanCancelledError):
            scan.run()
        songs = sorted(library.songs(), key=lambda song: song.path.name)
    ready = [song.id for song in songs if song.status == "ready"]
    skipped = fmean(skip for seed_id in ready[:: max(len(ready) // SEEDS, 1)] for skip in skips(data_folder, seed_id))
    print(f"Of {len(songs):,} songs, {len(ready)} were analysed, and {skipped:.0%} of the first {PICKS} picks skipped")


def main(original, scratch):
    first_seconds(original, scratch / "once")
    for copy in range(COPIES):
        shutil.copytree(original, scratch / "music" / str(copy))
    first_seconds(scratch / "music", scratch / "copied")
    times = []
    for jobs in (1, 2):
        with Library(scratch / f"{jobs} jobs") as library:
            times.append(timed(lambda jobs=jobs: library.scan([original], jobs)))
    print(f"Two workers are {times[0] / times[1]:.2f} times as fast as one ({times[1]:.0f} s against {times[0]:.0f} s)")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))

"""How well a station picks some seconds after a folder of 2,000 songs was chosen, and what a second worker gains.

Usage: python benchmarks/first_scan.py FOLDER     (its sub-folders are the labels; it is copied until it is that large)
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
from playlistgen.files.walk import is_music

SONGS, PICKS, SEEDS = 2000, 10, 40
SECONDS = (10, 20)


def share_skipped(library):
    """By a simulated listener who wants the seed's label. Tags are in force only once a first scan has ended."""
    library.clock = count(0, 10).__next__
    ready = sorted((song for song in library.songs() if song.status == "ready"), key=lambda song: song.path.name)
    skips = []
    for number, seed in enumerate(ready[:: max(len(ready) // SEEDS, 1)]):
        station = Station.create(library, str(number), [seed])
        for _ in range(PICKS):
            (song,) = station.upcoming(1)
            skips.append(song.path.parent.name != seed.path.parent.name)
            station.record(song, "skipped" if skips[-1] else "played")
    return f"{len(ready)} songs analysed, {fmean(skips or [1]):.0%} of the first {PICKS} picks skipped"


def main(original, scratch):
    files = sum(is_music(path.name) for path in original.rglob("*"))
    for copy in range(-(-SONGS // files)):
        shutil.copytree(original, scratch / "music" / str(copy))
    for seconds in SECONDS:
        with Library(scratch / f"after {seconds}") as library:
            scan = library.new_scan([scratch / "music"])
            threading.Timer(seconds, scan.cancel).start()
            with suppress(ScanCancelledError):
                scan.run()
            print(f"After {seconds} s, of {len(library.song_ids()):,} listed: {share_skipped(library)}", flush=True)
    times = []
    for jobs in (1, 2):
        with Library(scratch / f"{jobs} jobs") as library:
            times.append(timed(lambda jobs=jobs: library.scan([original], jobs)))
    print(f"Two workers are {times[0] / times[1]:.2f} times as fast as one ({times[1]:.0f} s against {times[0]:.0f} s)")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))

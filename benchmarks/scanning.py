"""A rescan, and a worker's memory.

Usage: python benchmarks/scanning.py     (Linux)
"""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import megabytes, timed

from playlistgen import Library
from playlistgen.files.worker_pool import AnalyseJob, WorkerPool

from support import music

FILES, HOURS = 10_000, 3


def rescan(folder):
    content = music.write(folder / "one.flac", music.tone(440, 0.1)).read_bytes()
    for number in range(FILES):
        (album := folder / "many" / f"{number // 12}").mkdir(parents=True, exist_ok=True)
        (album / f"{number}.flac").write_bytes(content)
    with Library(folder / "many data") as library:
        library.scan([folder / "many"])
        print(f"Rescan of {FILES:,} unchanged files: {timed(library.scan):.2f} s")


def worker_memory(folder):
    long = music.write(folder / "long.flac", np.tile(music.drums(0, 60, 8000), 60 * HOURS), 8000)
    dense = music.write(folder / "dense.flac", np.tile(music.drums(0, 60, 192_000), (6, 1)), 192_000, "5.1")
    with closing(WorkerPool(1)) as pool:
        for path in (long, dense):
            assert pool.submit(AnalyseJob(path)).result().vectors
        peak = megabytes(pool._workers[0]._process.pid, "VmHWM")
    print(f"A worker's peak memory, after a song of {HOURS} hours and one in 5.1 at 192 kHz: {peak:.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for measure in (rescan, worker_memory):
            measure(Path(folder))

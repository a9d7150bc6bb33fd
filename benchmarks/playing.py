"""Skip to sound, an idle window, a rescan, and a worker's memory.

Usage: python benchmarks/playing.py FOLDER     (Linux, with PulseAudio installed and a display; Xvfb will do)

FOLDER is what the scan during the skips works on. The skipped songs are tones, timed as a null sink hears them.
"""

import os
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gap import stretches
from harness import megabytes, open_window, timed, wait
from PySide6.QtCore import QEventLoop, QTimer

from playlistgen import Library
from playlistgen.files.worker_pool import WorkerPool

from support import music, speakers

SKIPS, IDLE_SECONDS, FILES, HOURS = 10, 30, 10_000, 3
PITCHES = (1000, 3000)


def rest(seconds):
    until = time.monotonic() + seconds
    wait(lambda: time.monotonic() > until)


def skips(hub, song_ids):
    hub.jukebox.play_list("Tones", song_ids * SKIPS, 0)
    rest(1)
    asked = []
    with speakers.Recording() as recording:
        for _ in range(SKIPS):
            rest(0.7)
            asked.append(recording.seconds)
            hub.jukebox.skip()
        rest(0.7)
    starts = [np.array(stretches(recording.samples, hertz))[:, 0] for hertz in PITCHES[::-1]]
    delays = [1000 * (min(starts[n % 2][starts[n % 2] > at - 0.1]) - at) for n, at in enumerate(asked)]
    return f"median {np.median(delays):.0f} ms, slowest {max(delays):.0f} ms"


def playing(folder):
    suffixes = (".flac", ".mp3", ".m4a", ".ogg")
    for suffix in suffixes:
        for hertz in PITCHES:
            music.write(folder / "tones" / f"{hertz}{suffix}", music.tone(hertz, 20))
    with Library(folder / "data") as library:
        library.scan([folder / "tones"])
        with open_window(library) as window:
            hub = window.hub
            for suffix in suffixes:
                print(f"Skip to sound, {suffix}: {skips(hub, library.song_ids(suffix, 'title'))}")
            hub.scanner.scan([Path(sys.argv[1])])
            delays = skips(hub, library.song_ids("folder:tones .ogg", "title"))
            print(f"The same during a scan: {delays}{'' if hub.scanner.busy else ' (but the scan ended too soon)'}")
            wait(lambda: not hub.scanner.busy)
            hub.jukebox.pause(True)
            rest(3)
            before, loop = time.process_time(), QEventLoop()
            QTimer.singleShot(IDLE_SECONDS * 1000, loop.quit)
            loop.exec()
            print(f"Paused and idle: {(time.process_time() - before) / IDLE_SECONDS:.2%} of a core")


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
            assert pool.analyse(path, 0, None).result().vectors
        peak = megabytes(pool._workers[0]._process.pid, "VmHWM")
    print(f"A worker's peak memory, after a song of {HOURS} hours and one in 5.1 at 192 kHz: {peak:.0f} MB")


if __name__ == "__main__":
    with speakers.private_pulseaudio() as os.environ["PULSE_SERVER"], TemporaryDirectory() as folder:
        for measure in (playing, rescan, worker_memory):
            measure(Path(folder))

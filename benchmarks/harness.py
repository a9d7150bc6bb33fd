"""What the benchmarks share: a large library, the real window, and a watch on its thread."""

import gc
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from playlistgen import Library
from playlistgen.domain import Tags
from playlistgen.evaluation.libraries import ALBUM_SONGS, analyse_folder, blend, fill
from playlistgen.gui.hub import Hub
from playlistgen.gui.shell.window import Window

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for `support`


def megabytes(pid="self", field="VmRSS"):
    """A process's resident memory on Linux; VmHWM is its peak."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


@cache
def real_songs(folder):
    return analyse_folder(Path(folder), None, lambda _: None)


def large_library(folder, music_folder, size):
    data = blend(real_songs(music_folder), size)
    tags = []
    for number, label in enumerate(data.labels):
        album, track = divmod(number, ALBUM_SONGS)
        tags.append(Tags(f"Song {number}", 200, f"Artist {album // 4}", f"Album {album}", genre=label, track=track))
    fill(library := Library(folder), data.descriptors, data.facets, tags)
    return library


def _measure_alone(measure, folder):
    with Library(folder) as library:
        measure(library)


def for_each_size(*measures):
    """Takes FOLDER [SONGS...] from the command line. Each measure gets a fresh process."""
    for size in map(int, sys.argv[2:] or (10_000, 100_000)):
        print(f"{size:,} songs, synthesised from real descriptors", flush=True)
        with TemporaryDirectory() as folder:
            large_library(folder, sys.argv[1], size).close()
            for measure in measures:
                with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                    pool.submit(_measure_alone, measure, folder).result()


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


@contextmanager
def open_window(library):
    QApplication.instance() or QApplication([])
    with closing(Hub(library)) as hub, closing(Window(hub)) as window:
        window.resize(1280, 800)
        window.show()
        gc.freeze()  # as at launch
        wait(lambda: window.windowHandle().isExposed())
        yield window


def wait(condition):
    """Runs the event loop until then, and returns the seconds that it took."""
    began, loop, timer = time.perf_counter(), QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return time.perf_counter() - began


class Stalls:
    """The longest time for which the window's thread handled no event."""

    def __init__(self):
        self.longest, self._timer = 0.0, QTimer(interval=5)
        self._timer.timeout.connect(self._tick)

    def __enter__(self):
        self._last = time.perf_counter()
        self._timer.start()
        return self

    def __exit__(self, *error):
        self._timer.stop()

    def _tick(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


def rest(seconds):
    """Runs the event loop, at no cost of its own."""
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()

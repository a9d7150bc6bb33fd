"""What the benchmarks share: the real window, and a watch on its thread."""

import gc
import os
import shutil
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from playlistgen import Library
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.shell.window import Window

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for `support`
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # as `cli.main` does, for the processes that measure


def megabytes(pid="self", field="VmRSS"):
    """A process's resident memory on Linux; VmHWM is its peak."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


class PeakMemory:
    """Of the process's own, and apart from that of the files that it has mapped, which the system can take back."""

    def __init__(self):
        self._own = self._mapped = 0.0
        self._done = threading.Event()

    def _watch(self):
        while not self._done.wait(0.02):
            self._own = max(self._own, megabytes(field="RssAnon"))
            self._mapped = max(self._mapped, megabytes(field="RssFile"))

    def __enter__(self):
        threading.Thread(target=self._watch).start()
        return self

    def __exit__(self, *error):
        self._done.set()

    def __str__(self):
        return f"{self._own:.0f} MB, and {self._mapped:.0f} MB of mapped files"


def _measure_alone(measure, folder):
    with Library(folder) as library:
        measure(library)


def for_each_library(libraries, *measures):
    """`large.py` has made them. Each is copied, and each measure gets a process."""
    for original in libraries:
        with TemporaryDirectory() as folder:
            shutil.copytree(original, folder, dirs_exist_ok=True)
            with Library(folder) as library:
                print(f"{len(library.catalog().ids):,} songs", flush=True)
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

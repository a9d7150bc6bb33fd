"""What the listener waits for, and what the app holds, in a large library.

Usage: python benchmarks/speed.py FOLDER LIBRARY...     (Linux; needs a display, and Xvfb will do)

FOLDER is the music that keeps a scan busy, and each LIBRARY is one that `large.py` made.
"""

import compileall
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from harness import PeakMemory, Stalls, for_each_library, open_window, rest, timed, wait
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import playlistgen
from playlistgen import Station
from playlistgen.app.mixes.renewing import renew_mixes
from playlistgen.app.stations.outlook import UP_NEXT
from playlistgen.gui.songs.song_model import COLUMNS
from playlistgen.learn.similarity.metric import GAMMA

LABELS, REPEATS, LAUNCHES = 40, 20, 5
# Each prints a line once its window has been painted and its loop is free.
WATCH = """
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
class Watch(QObject):
    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: print(flush=True))
        return False
def show(window, show=QMainWindow.show, watch=Watch()):
    window.installEventFilter(watch)
    show(window)
QMainWindow.show = show
"""
BARE = "app = QApplication([]); window = QMainWindow(); window.resize(1240, 780); window.show(); app.exec()"
OURS = "from playlistgen.cli import main; main()"


def milliseconds(seconds):
    return f"median {1000 * np.median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms"


def learning(library):
    """The listener wants one genre, and errs one time in five, which makes for many support vectors."""
    from sklearn.svm import SVC  # here, so that the window's process loads only what the app does

    random, seed = np.random.default_rng(0), library.song(1)
    station, times = Station.my_mix(library), []
    began = time.perf_counter()
    (song,) = station.upcoming(1)
    print(f"  the first pick: {time.perf_counter() - began:.1f} s")
    for _ in range(LABELS + REPEATS):
        began = time.perf_counter()
        station.record(song, "played" if (song.genre == seed.genre) != (random.random() < 0.2) else "skipped")
        song = station.outlook(UP_NEXT).picks[0][0]
        times.append(time.perf_counter() - began)
    examples, vectors = station.picker().taste.examples, library.catalog().metric.vectors
    svm = SVC(C=library.parameters.cost, gamma=GAMMA).fit(
        vectors[examples.rows], examples.weights > 0, np.abs(examples.weights)
    )
    plain = timed(lambda: [svm.decision_function(part) for part in np.array_split(vectors, 10)])
    ratio = plain / np.median(times[LABELS:])
    print(f"  label to Up next: {milliseconds(times[LABELS:])}; a plain SVC {plain:.2f} s, {ratio:.0f} times that")


def launched(script, library):
    began = time.perf_counter()
    command = [sys.executable, "-c", WATCH + script, "--library", library.data_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        return time.perf_counter() - began


def first_use(library):
    """So that the other measures meet a library as a listener leaves it: indexed, laid out, and with an Up next."""
    with open_window(library) as window:
        wait(lambda: window.hub.state.lineup.later)
        window.hub.song_map.snapshot()
        renew_mixes(library)
        print(f"  indexing from nothing: {timed(lambda: library.index.refresh(library.index.stale())):.1f} s")


def launching(library):
    compileall.compile_dir(Path(playlistgen.__file__).parent, quiet=1)  # as an install does
    bare, ours = np.median([[launched(script, library) for script in (BARE, OURS)] for _ in range(LAUNCHES)], axis=0)
    print(f"  launch: {ours:.2f} s; a bare window {bare:.2f} s; {ours / bare:.1f} times that")


def until_shown(window, action):
    """Seconds until the table has its new songs and is painted."""
    began, shown = time.perf_counter(), []
    table = window.view.table
    table.show_songs = lambda *songs: shown.append(type(table).show_songs(table, *songs))
    action()
    wait(lambda: shown)
    table.repaint()
    return time.perf_counter() - began


def browsing(window, when):
    window.hub.go("library", "Songs")
    view = window.view
    header = view.table.horizontalHeader()
    song = window.hub.library.song(1000)
    search = f"{song.artist} year:1970-2020 {song.title}".lower()
    keys = [*search, *[Qt.Key.Key_Backspace] * len(search)]
    with Stalls() as stalls:
        typing = [until_shown(window, lambda key=key: QTest.keyClick(view.search, key)) for key in keys]
        sorts = [
            until_shown(window, lambda column=column, order=order: header.setSortIndicator(column, order))
            for column in range(len(COLUMNS))
            for order in Qt.SortOrder
            if not view.table.isColumnHidden(column)
        ]
    print(f"  {when}, a keystroke: {milliseconds(typing)}; a sort: {milliseconds(sorts)}", end="")
    print(f"; stall {1000 * stalls.longest:.0f} ms")


def visit(window, name, subject, shown):
    hub = window.hub
    with Stalls() as stalls:
        seconds = timed(lambda: (hub.go(name, subject), wait(lambda: shown(window.view))))
        rest(1)
    print(f"  {subject or name}: shown in {seconds:.2f} s, stall {1000 * stalls.longest:.0f} ms")


def in_the_window(library):
    with PeakMemory() as memory, open_window(library) as window:
        hub = window.hub
        visit(window, "home", None, lambda view: view.mixes.mixes and view.albums["added"].albums)
        visit(window, "now playing", None, lambda _: hub.state.lineup.later)
        visit(window, "library", "Songs", lambda view: view.table.ids)
        browsing(window, "at rest")
        visit(window, "library", "Albums", lambda view: view.grid.albums)
        visit(window, "library", "Artists", lambda view: view.artists.albums)
        for way in ("Genres", "Folders"):
            visit(window, "library", way, lambda view, way=way: view.groups[way].table.ids)
        visit(window, "artist", library.song(1).artist, lambda view: view.table.ids)
        visit(window, "map", None, lambda view: view.canvas.scene)
        visit(window, "shelves", None, lambda view: view.table.ids)
        print(f"  peak memory so far: {memory}")
        progress = []
        hub.scanner.progressed.connect(progress.append)
        hub.scanner.scan([Path(sys.argv[1])])
        wait(lambda: progress and not progress[-1].listing)
        browsing(window, "during a scan")
        visit(window, "map", None, lambda view: view.canvas.scene)
        print(f"  peak memory: {memory}{'' if hub.scanner.busy else ' (the scan had ended)'}")


if __name__ == "__main__":
    for_each_library(sys.argv[2:], learning, first_use, launching, in_the_window)

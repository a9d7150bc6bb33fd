"""What the listener waits for, and what the app holds, in a large library.

Usage: python benchmarks/speed.py FOLDER [SONGS...]     (Linux; needs a display, and Xvfb will do)
"""

import compileall
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from harness import Stalls, for_each_size, megabytes, open_window, timed, wait
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import playlistgen
from playlistgen import Station
from playlistgen.app.playback.play_queue import PlayQueue
from playlistgen.app.playback.resume import Resume, ResumePoint
from playlistgen.app.stations import UP_NEXT
from playlistgen.audio.playback import Output
from playlistgen.gui.songs import COLUMNS
from playlistgen.learn.similarity import GAMMA
from playlistgen.learn.stations.svm import COST

LABELS, REPEATS, LAUNCHES = 200, 20, 5
SEARCH = "song 12 artist"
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
    station, times = Station.create(library, "Measured", [seed]), []
    (song,) = station.upcoming(1)
    for _ in range(LABELS + REPEATS):
        began = time.perf_counter()
        station.record(song, "played" if (song.genre == seed.genre) != (random.random() < 0.2) else "skipped")
        song = station.outlook(UP_NEXT).picks[0][0]
        times.append(time.perf_counter() - began)
    examples, vectors = station.picker().taste.examples, library.catalog().metric.vectors
    svm = SVC(C=COST, gamma=GAMMA).fit(vectors[examples.rows], examples.weights > 0, np.abs(examples.weights))
    plain = timed(lambda: [svm.decision_function(part) for part in np.array_split(vectors, 10)])
    ratio = plain / np.median(times[LABELS:])
    print(f"  label to Up next: {milliseconds(times[LABELS:])}; a plain SVC {plain:.2f} s, {ratio:.0f} times that")
    Resume(library).save(ResumePoint(station.id), PlayQueue(), Output())  # the window opens on this station


def launched(script, library):
    began = time.perf_counter()
    command = [sys.executable, "-c", WATCH + script, "--library", library.data_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        return time.perf_counter() - began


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


def browsing(window):
    window.hub.go("library")
    view, stalls = window.view, Stalls()
    wait(lambda: view.table.ids)
    header = view.table.horizontalHeader()
    with stalls:
        keys = [*SEARCH, *[Qt.Key.Key_Backspace] * len(SEARCH)]
        typing = [until_shown(window, lambda key=key: QTest.keyClick(view.search, key)) for key in keys]
        sorts = [
            until_shown(window, lambda column=column, order=order: header.setSortIndicator(column, order))
            for column in range(len(COLUMNS))
            for order in Qt.SortOrder
        ]
    print(f"  a keystroke: {milliseconds(typing)}\n  a sort: {milliseconds(sorts)}")
    print(f"  longest stall of the window meanwhile: {1000 * stalls.longest:.0f} ms")


def in_the_window(library):
    with open_window(library) as window:
        window.hub.jukebox.wait()
        browsing(window)
        window.hub.go("map")
        wait(lambda: window.view.canvas.scene)
        QTest.qWait(3000)
        print(f"  memory with a station and the map: {megabytes():.0f} MB, at most {megabytes(field='VmHWM'):.0f} MB")


if __name__ == "__main__":
    for_each_size(learning, launching, in_the_window)

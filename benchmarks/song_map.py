"""Dropping songs onto shelves and onto the map's own cells, and panning, in the real window.

Usage: python benchmarks/song_map.py LIBRARY...     (as for `speed.py`)
"""

import sys
import time

import numpy as np
from harness import Stalls, for_each_library, open_window, rest, wait
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from playlistgen.gui.map.scene import Target
from playlistgen.learn.similarity.metric import squared_distances

DROPS, FRAMES = 15, 100


def next_move(snapshot, random):
    """Half go to one of the five nearest cells, as a careful listener's would, and half anywhere."""
    row = int(random.integers(len(snapshot.homes)))
    metric = snapshot.catalog.metric
    indices, prototypes = snapshot.layout.unshelved_prototypes()
    order = indices[squared_distances(metric.vectors[[row]], prototypes, metric.weights)[0].argsort()]
    others = order[order != snapshot.homes[row]]
    return int(snapshot.catalog.ids[row]), snapshot.cells[
        random.choice(others[:5] if random.random() < 0.5 else others)
    ]


def frame_rate(canvas):
    began = time.perf_counter()
    for frame in range(FRAMES):
        canvas.camera.pan(QPointF(8, 2) * (1 if FRAMES / 4 <= frame < FRAMES * 3 / 4 else -1))
        canvas.repaint()
        QApplication.processEvents()
    return FRAMES / (time.perf_counter() - began)


def measure_drops(name, canvas, choose):
    """`choose` gives a song and a cell."""
    shown, settled = [], []
    with Stalls() as stalls:
        for _ in range(DROPS):
            song_id, cell = choose((before := canvas.scene).snapshot)
            began = time.perf_counter()
            canvas.dropped.emit([song_id], Target(cell.place))
            canvas.repaint()
            shown.append(time.perf_counter() - began)
            wait(lambda before=before: canvas.scene is not before)
            settled.append(time.perf_counter() - began)
            wait(lambda: canvas.marks.glided == 1)
    print(
        f"  {name}: shown in {max(shown) * 1000:.0f} ms at most, settled in {np.median(settled):.2f} s "
        f"(slowest {max(settled):.2f} s), longest stall {stalls.longest * 1000:.0f} ms"
    )


def next_filing(snapshot, random):
    """A song goes to a shelf that it is not on."""
    row = int(random.integers(len(snapshot.homes)))
    others = np.flatnonzero((snapshot.shelves > 0) & (snapshot.shelves != snapshot.shelves[snapshot.homes[row]]))
    return int(snapshot.catalog.ids[row]), snapshot.cells[random.choice(others)]


def measure_window(window, library):
    random = np.random.default_rng(0)
    wait(lambda: window.hub.state.lineup.later)
    rest(3)
    with Stalls() as stalls:
        window.hub.go("map")
        canvas = window.view.canvas
        seconds = wait(lambda: canvas.scene)
    print(f"  shown in {seconds:.2f} s, {len(canvas.scene.sizes)} cells, stall {stalls.longest * 1000:.0f} ms")
    measure_drops("onto shelves", canvas, lambda snapshot: next_filing(snapshot, random))
    measure_drops("onto cells", canvas, lambda snapshot: next_move(snapshot, random))
    rates = []
    for _ in range(7):
        rates.append(frame_rate(canvas))
        canvas.camera.zoom(2, smoothly=False)
    print("  frames a second, from afar to closest:", *(f"{rate:.0f}" for rate in rates))


def measure(library):
    with open_window(library) as window:
        measure_window(window, library)


if __name__ == "__main__":
    for_each_library(sys.argv[1:], measure)

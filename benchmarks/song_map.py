"""Building the map, dropping a song with 200 pins in place, and panning, in the real window.

Usage: python benchmarks/song_map.py FOLDER [SONGS...]     (needs a display; Xvfb will do)
"""

import time

import numpy as np
from harness import Stalls, for_each_size, open_window, wait
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from playlistgen import SongMap
from playlistgen.gui.map.marks import Target
from playlistgen.learn.similarity import squared_distances

PINS, DROPS, FRAMES = 200, 15, 100


def next_move(snapshot, random):
    """Half go to one of the five nearest cells, as a careful listener's would, and half anywhere."""
    row = int(random.integers(len(snapshot.vectors)))
    order = squared_distances(snapshot.vectors[[row]], snapshot.prototypes, snapshot.weights)[0].argsort()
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


def measure_window(window, library):
    random = np.random.default_rng(0)
    with Stalls() as stalls:
        window.hub.go("map")
        canvas = window.view.canvas
        print(f"  first map, on screen: {wait(lambda: canvas.scene):.1f} s, {len(canvas.scene.snapshot.cells)} cells")
    song_map = SongMap(library)
    for _ in range(PINS):
        song_id, cell = next_move(song_map.snapshot(), random)
        song_map.move(library.song(song_id), cell.number)
    wait(lambda: len(canvas.scene.snapshot.pins) == len(song_map.snapshot().pins))
    drops = []
    with stalls:
        for _ in range(DROPS):
            song_id, cell = next_move((before := canvas.scene).snapshot, random)
            canvas.dropped.emit([song_id], Target(cell.place))
            drops.append(wait(lambda before=before: canvas.scene is not before))
            wait(lambda: canvas.marks.glided == 1)
    print(f"  drop to settled map: median {np.median(drops):.2f} s, slowest {max(drops):.2f} s")
    print(f"  longest stall of the window: {stalls.longest * 1000:.0f} ms")
    rates = []
    for _ in range(7):
        rates.append(frame_rate(canvas))
        canvas.camera.zoom(2, smoothly=False)
    print("  frames a second, from afar to closest:", *(f"{rate:.0f}" for rate in rates))


def measure(library):
    with open_window(library) as window:
        measure_window(window, library)


if __name__ == "__main__":
    for_each_size(measure)

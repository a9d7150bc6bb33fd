"""Suggestions for 50 shelves, and "Organise the rest", in the real window.

Usage: python benchmarks/shelves.py FOLDER [SONGS...]     (Linux; needs a display, and Xvfb will do)
"""

import numpy as np
from harness import Stalls, for_each_size, megabytes, open_window, wait

from playlistgen import Shelves
from playlistgen.gui.shelves.organising import OrganiseDialog

PARENTS, CHILDREN, FILED = 10, 4, 40


def measure(library):
    seeds = iter(library.songs_by_id(np.random.default_rng(0).choice(library.catalog().ids, 50, replace=False)))
    for parent in range(PARENTS):
        for path in (f"{parent}", *(f"{parent}/{child}" for child in range(CHILDREN))):
            Shelves(library).put(library.similar(next(seeds), FILED), path)
    with open_window(library) as window, Stalls() as stalls:
        window.hub.go("shelves")
        view = window.view
        print(f"  every song placed and shown: {wait(lambda: view.table.ids):.2f} s")
        before = view.songs.suggestions
        window.hub.edit(lambda: window.hub.shelves.put(library.song(view.table.ids[0]), "0"))
        print(f"  again after a correction: {wait(lambda: view.songs.suggestions is not before):.2f} s")
        (dialog := OrganiseDialog(view, window.hub)).open()
        print(f"  a proposal: {wait(lambda: not dialog.note.text().endswith('…')):.2f} s, {len(dialog.offers)} shelves")
    print(f"  peak memory: {megabytes(field='VmHWM'):.0f} MB; longest stall: {stalls.longest * 1000:.0f} ms")


if __name__ == "__main__":
    for_each_size(measure)

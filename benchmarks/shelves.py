"""Suggestions for the shelves, and "Organise the rest", in the real window.

Usage: python benchmarks/shelves.py LIBRARY...     (Linux; needs a display, and Xvfb will do)
"""

import sys

from harness import Stalls, for_each_library, megabytes, open_window, wait

from playlistgen.gui.shelves.organising import OrganiseDialog


def measure(library):
    with open_window(library) as window, Stalls() as stalls:
        window.hub.go("shelves")
        view = window.view
        print(f"  every song placed and shown: {wait(lambda: view.table.ids):.2f} s")
        before = view.suggestions
        window.hub.edit(lambda: window.hub.shelves.put(library.song(view.table.ids[0]), window.hub.shelves.paths()[0]))
        print(f"  again after a correction: {wait(lambda: view.suggestions is not before):.2f} s")
        (dialog := OrganiseDialog(view, window.hub)).open()
        print(f"  a proposal: {wait(lambda: not dialog.note.text().endswith('…')):.2f} s, {len(dialog.offers)} shelves")
    print(f"  peak memory: {megabytes(field='VmHWM'):.0f} MB; longest stall: {stalls.longest * 1000:.0f} ms")


if __name__ == "__main__":
    for_each_library(sys.argv[1:], measure)

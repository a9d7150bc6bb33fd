"""What imported stars do for My mix, how well shaped playlists follow their curves, and a large import.

Usage: python benchmarks/moving_in.py FOLDER     (Linux; its sub-folders are the labels)
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from harness import megabytes, timed
from scipy.stats import spearmanr

from playlistgen import Library, Station
from playlistgen.app.playlists.generate import shaped_playlist
from playlistgen.app.playlists.recipes import CURVES, Shape
from playlistgen.cli import main
from playlistgen.domain import Tags
from playlistgen.evaluation.libraries import analyse_folder, library_from_vectors
from playlistgen.learn.shaping import targets

from support.other_players import write_itunes

PICKS, DRAWS, IMPORTED = 20, 10, 100_000
# The share of the songs that each simulated listener has rated, of those wanted and of the others.
HABITS = {"no stars": (0, 0), "rated a fifth": (0.2, 0.2), "starred a fifth of the wanted only": (0.2, 0)}
SLIPS = 0.1


def skips(real, label, habit, draw):
    random = Random(draw)
    with library_from_vectors(real.descriptors, real.facets, random_seed=draw) as library:
        library.clock = count(0, 10).__next__
        for song_id, own in enumerate(real.labels, 1):
            if random.random() < habit[own != label]:
                fond = (own == label) != (random.random() < SLIPS)
                library.opinions.rate([song_id], random.choice((4, 5) if fond else (1, 2, 3)))
        station = Station.my_mix(library)
        unwanted = 0
        for _ in range(PICKS):
            (song,) = station.upcoming(1)
            wanted = real.labels[song.id - 1] == label
            station.record(song, "played" if wanted else "skipped")
            unwanted += not wanted
    return unwanted


def first_picks(folder):
    real = analyse_folder(folder, None, lambda _: None)
    labels = [label for label, size in Counter(real.labels).items() if size >= 25]
    for name, habit in HABITS.items():
        counts = [skips(real, label, habit, draw) for label in labels for draw in range(DRAWS)]
        interval = 1.96 * np.std(counts) / len(counts) ** 0.5
        print(f"Skips of the first {PICKS}, {name}: {np.mean(counts):.1f} ± {interval:.1f}", flush=True)


def shapes(folder):
    with TemporaryDirectory() as data, Library(data) as library:
        library.scan([folder])
        for measure in ("energy", "tempo"):
            for name, curve in CURVES.items():
                correlations, errors = [], []
                for draw, minutes in enumerate((20, 30, 45, 60, 90)):
                    _, songs = shaped_playlist(library, Shape(curve, minutes, measure), draw)
                    durations = np.array([song.duration for song in songs])
                    values = [getattr(song, measure) for song in songs]
                    correlations.append(spearmanr(values, targets(np.array(curve), durations))[0])
                    errors.append(abs(durations.sum() - 60 * minutes))
                print(f"{name} by {measure}: correlation from {min(correlations):.2f}, at most {max(errors):.0f} s off")


def timed_command(*words):
    return timed(lambda: main(list(words))), megabytes(field="VmHWM")


def large_import(folder):
    tracks = []
    with Library(folder / "data") as library, library.batch():
        store = library.store
        root = store.files.add_folder(folder / "music")
        for number in range(IMPORTED):
            tags = Tags(f"Song {number}", 200, f"Artist {number // 48}", f"Album {number // 12}")
            name = f"{tags.artist}/{tags.album}/{number % 12:02} {tags.title}.mp3"
            store.tags.save(None, store.files.save(None, root.id, name, 0, 0, ""), root.path / name, name, tags)
            track = {"Name": tags.title, "Artist": tags.artist, "Album": tags.album, "Total Time": 200_000}
            track |= {"Rating": 20 * (number % 6), "Play Count": number % 30, "Date Added": datetime(2015, 1, 1)}
            track |= {f"Other field {field}": field for field in range(20)}
            tracks.append(track | {"Location": f"file://localhost/D:/Music/{name.replace(' ', '%20')}"})
    lists = [(f"List {number}", range(number, IMPORTED, 200), {}) for number in range(200)]
    path = write_itunes(folder / "Library.xml", tracks, lists)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        seconds, peak = pool.submit(timed_command, "--library", str(folder / "data"), "import", str(path)).result()
    print(f"{path.stat().st_size / 1e6:.0f} MB of XML in {seconds:.1f} s, with at most {peak:.0f} MB of memory")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        large_import(Path(scratch))
    first_picks(Path(sys.argv[1]))
    shapes(Path(sys.argv[1]))

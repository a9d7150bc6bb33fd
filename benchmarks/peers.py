"""playlistgen, bliss and Musly on the same files, for the same simulated listeners.

Usage: python benchmarks/peers.py FOLDER [--other-artists]     (needs the `peers` extra, and ffmpeg for Musly)

The peers' stations follow Pampalk, Pohle and Widmer (2005): of the songs nearer to an accepted song than to a
skipped one, play the one nearest to an accepted song; if there is none, the one with the best ratio of the two.
"""

import sys
from contextlib import suppress
from pathlib import Path

import bliss_audio
import numpy as np
import pymusly
from scipy.spatial.distance import cdist

from playlistgen.evaluation.libraries import LabelledSongs, analyse_folder
from playlistgen.evaluation.picks import (
    LISTENERS,
    NEIGHBOURS,
    OVERALL,
    Method,
    by_same_artist,
    measure_picks,
    product,
    shuffle,
)
from playlistgen.evaluation.results import lines


def by_distances(distances, artists):
    def similar(song):
        left_out = {song, *by_same_artist(artists, [song])}
        return [other for other in np.argsort(distances[song]).tolist() if other not in left_out][:NEIGHBOURS]

    def station(seeds):
        accepted, skipped = list(seeds), []
        left_out = by_same_artist(artists, seeds)
        while True:
            left = np.setdiff1d(np.arange(len(distances)), accepted + skipped + left_out)
            near, far = (distances[some][:, left].min(axis=0, initial=np.inf) for some in (accepted, skipped))
            song = int(
                left[(np.where(near < far, near, np.inf) if (near < far).any() else near / (far + 1e-9)).argmin()]
            )
            (accepted if (yield song) else skipped).append(song)

    return Method(similar, station)


def main(folder, other_artists):
    data, jukebox, analysed = analyse_folder(Path(folder), None, lambda _: None), pymusly.MuslyJukebox("timbre"), {}
    for row, song in enumerate(data.songs):
        with suppress(BaseException):  # bliss panics on some files, which are then left out for all
            analysed[row] = (
                bliss_audio.Song(str(song.path)).analysis,
                jukebox.track_from_audiofile(str(song.path), 30, -48),
            )
    vectors, tracks = map(list, zip(*analysed.values(), strict=True))
    jukebox.set_style(tracks)
    known = list(zip(jukebox.add_tracks(tracks), tracks, strict=True))
    labels = [data.labels[row] for row in analysed]
    artists = [data.songs[row].artist for row in analysed] if other_artists else []
    with product(LabelledSongs(data.descriptors[list(analysed)], data.facets, labels), 0, artists) as ours:
        methods = {
            "playlistgen": ours,
            "Musly": by_distances(np.array([jukebox.compute_similarity(seed, known) for seed in known]), artists),
            "bliss": by_distances(cdist(vectors, vectors), artists),
            "shuffle": shuffle(len(labels), 0, artists),
        }
        tables = {name: measure_picks(method, labels, 0, LISTENERS) for name, method in methods.items()}
    print(f"{len(labels)} of {len(data.labels)} songs", *lines({n: t[OVERALL] for n, t in tables.items()}), sep="\n")
    for column in ("P@5", "skips"):
        rows = [row for row, cells in tables["bliss"].items() if column in cells]
        print(f"\n{column}", *lines({row: {n: t[row][column] for n, t in tables.items()} for row in rows}), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], "--other-artists" in sys.argv)

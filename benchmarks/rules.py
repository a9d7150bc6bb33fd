"""What each rule of the stations earns: real and simulated listeners are served without it.

Usage: python benchmarks/rules.py HISTORIES FOLDER     (real listeners and labelled music, as for `evaluate`)
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

from playlistgen.evaluation.histories import history_files, read_history, replay
from playlistgen.evaluation.libraries import analyse_folder, library_from_vectors
from playlistgen.evaluation.listeners import Listener, listeners_for
from playlistgen.evaluation.results import Tally, lines
from playlistgen.evaluation.sittings import StationRadio, new_station
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.record import CIRCUMSTANCES, SIGNS

LATEST, FORETOLD, SEEDS = 2000, 500, 3
ALL = Parameters()


def zeroed(weights, names, *left_out):
    return tuple(0.0 if name in left_out else weight for name, weight in zip(names, weights, strict=True))


def without_signs(*names):
    return replace(ALL, record_weights=zeroed(ALL.record_weights, SIGNS, *names))


WITHOUT = {
    "the song's record": without_signs("song", "times chosen", "song just played"),
    "the artist's record": without_signs("artist", "artist in this sitting", "artist just heard"),
    "runs of skips": replace(
        ALL, circumstance_weights=zeroed(ALL.circumstance_weights, CIRCUMSTANCES, "last listens", "this sitting")
    ),
    "learned trust": replace(ALL, least_trust=1.0),
    "favourites": replace(ALL, most_favourites=0.0),
    "returns of liked songs": replace(ALL, tolerated_misses=1.0),
    "changes of mood": replace(ALL, mood_change=1e-9),
    "habits": replace(ALL, habit_odds=1e-9),
    "ruling out corners": replace(ALL, ruled_out_at=1e9),
    "fatigue": replace(ALL, fatigue=0.0, skipped_before=0.0),
    "doubting unattended plays": replace(ALL, trusted_run=10**9),
}


def latest(history):
    kept = {name: getattr(history, name)[-LATEST:] for name in ("songs", "times", "played", "chosen")}
    return replace(history, **kept)


def measure(histories, music, parameters):
    """Figures for each real listener, and the share of unwanted picks for each simulated one."""
    real = [replay(history, parameters, FORETOLD) for history in histories]
    unwanted = {}
    with library_from_vectors(music.descriptors, music.facets) as library:
        library.parameters = parameters
        for title, listen in listeners_for(len(music.labels)).items():
            shares = []
            for seed in range(SEEDS):
                with new_station(StationRadio, library, seed) as radio:
                    shares.append(listen(Listener(radio, music.labels, seed))["unwanted"])
            unwanted[title] = fmean(shares)
    return real, unwanted


def main(folder, music_folder):
    histories = [latest(read_history(path, 0)) for path in history_files(folder)]
    music = analyse_folder(music_folder, None, lambda progress: None)
    tally = Tally()
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        (usual_real, usual_unwanted), *others = pool.map(partial(measure, histories, music), [ALL, *WITHOUT.values()])
    for rule, (real, unwanted) in zip(WITHOUT, others, strict=True):
        for own, usual in zip(real, usual_real, strict=True):
            names = ("play over skip", "next in 50", "calibration error")
            tally.add(rule, {name: own[name] - usual[name] for name in names})
        rises = {title: share - usual_unwanted[title] for title, share in unwanted.items()}
        worst = max(rises, key=rises.get)
        print(f"Simulated, without {rule}: {fmean(rises.values()):+.3f} unwanted; {rises[worst]:+.3f} for “{worst}”")
    print("The change for real listeners, without:", *lines(tally.table()), sep="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""How well the day's mixes serve simulated and real listeners, and how long they take to make.

Usage: python benchmarks/mixes.py tastes FOLDER | histories FOLDER | speed LIBRARY

A simulated listener likes three of the folder's sub-folders. For a week they hear 40 songs a day from the mixes, with
the tags hidden, and skip those that they do not like.
Of real histories, one day in ten is foretold from those before it.
"""

import shutil
import sys
import time
from collections import Counter
from itertools import combinations, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from playlistgen import Library, Station
from playlistgen.app.mixes.renewing import renew_mixes, todays_mixes
from playlistgen.domain import Tags
from playlistgen.evaluation import libraries
from playlistgen.evaluation.histories import history_files, read_history

DAY, FIRST_DAY = 86_400, 1_700_000_000


def week(real, tastes, seed):
    random = np.random.default_rng(seed)
    labels = np.array(real.labels)
    with libraries.library_from_vectors(real.descriptors, real.facets, random_seed=seed) as library:
        station, days = Station.my_mix(library), []
        for day in range(8):
            library.clock = float(FIRST_DAY + day * DAY).__float__
            days.append({mix.name: mix.song_ids for mix in todays_mixes(library) if mix.kind == "daily"})
            for song in library.songs_by_id(random.permutation(np.concatenate(list(days[-1].values())))[:40]):
                station.record(song, "played" if labels[song.id - 1] in tastes else "skipped")
    before, last = days[-2:]
    purities = {taste: max(np.mean(labels[np.array(ids) - 1] == taste) for ids in last.values()) for taste in tastes}
    changes = [1 - len(set(ids) & set(before[name])) / len(ids) for name, ids in last.items() if name in before]
    return purities, min(changes), len(changes) / len(last), np.mean([len(ids) for ids in last.values()])


def tastes(folder):
    real = libraries.analyse_folder(folder, None, lambda progress: None)
    largest = [label for label, _ in Counter(real.labels).most_common(4)]
    runs = [week(real, three, seed) for three in combinations(largest, 3) for seed in range(3)]
    for taste in largest:
        own = [purities[taste] for purities, *_ in runs if taste in purities]
        print(
            f"{taste}: {np.mean(own):.0%} of its best mix; at least 70% in {np.mean(np.array(own) >= 0.7):.0%} of runs"
        )
    _, changes, names, sizes = zip(*runs, strict=True)
    print(f"Least change {min(changes):.0%}; names kept {np.mean(names):.0%}; songs {np.mean(sizes):.0f}")


def foretold(history):
    tags = [Tags(str(song), 200.0, f"artist {code}") for song, code in enumerate(history.artists.tolist())]
    plays, hits = np.zeros(len(tags)), np.zeros(3)
    with libraries.library_from_vectors(history.descriptors, history.facets, tags) as library:
        station, songs = Station.my_mix(library), library.songs_by_id(range(1, len(tags) + 1))
        days = groupby(range(len(history.times)), lambda place: history.times[place] // DAY)
        for number, (_, places) in enumerate(days):
            places = list(places)
            if number >= 20 and number % 10 == 0:
                library.clock = float(history.times[places[0]]).__float__
                ours = list({id_ - 1 for mix in todays_mixes(library) for id_ in mix.song_ids})
                played = np.unique(history.songs[places][history.played[places]])
                hits += [
                    np.isin(played, ours).sum(),
                    np.isin(played, np.argsort(-plays)[: len(ours)]).sum(),
                    len(played),
                ]
            with library.batch():
                for place in places:
                    library.clock = float(history.times[place]).__float__
                    station.record(songs[history.songs[place]], "played" if history.played[place] else "skipped")
                    plays[history.songs[place]] += history.played[place]
    return hits[:2] / max(hits[2], 1)


def histories(folder):
    shares = []
    for path in history_files(folder):
        shares.append(foretold(read_history(path, 0)))
        print(f"{path.stem}: mixes {shares[-1][0]:.3f}, all-time favourites {shares[-1][1]:.3f}", flush=True)
    print("Mean: mixes {:.3f}, all-time favourites {:.3f}".format(*np.mean(shares, axis=0)))


def speed(folder):
    with TemporaryDirectory() as copy, Library(shutil.copytree(folder, copy, dirs_exist_ok=True)) as library:
        Station.my_mix(library).upcoming(1)  # as the window has by then
        for day in range(4):
            library.clock = (time.time() + (day + 1) * DAY).__float__
            began = time.perf_counter()
            renew_mixes(library)
            print(f"Renewing: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    {"tastes": tastes, "histories": histories, "speed": speed}[sys.argv[1]](Path(sys.argv[2]).resolve())

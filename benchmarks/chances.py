"""Fits the coefficients of `learn/shelves/membership.py`, and shows how true they are for music left out of the fit.

Usage: python benchmarks/chances.py FOLDER...     (sub-folders are the labels)

Simulated listeners file 1, 3, 10 or 30 songs on one shelf or two. Some go on to accept and refuse suggestions. The
folders are also taken together as one library. One with an `emotions.csv` gives a calm and a lively group too.
"""

import csv
import sys
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from playlistgen import Shelves
from playlistgen.evaluation.groups import EXAMPLES, beside_the_labels, labels_with, undone
from playlistgen.evaluation.libraries import LabelledSongs, analyse_folder, library_from_vectors
from playlistgen.evaluation.results import Tally, lines

DRAWS, ROUNDS, OTHERS = 80, 4, 10
FIRST_SEED = 1000  # `evaluate` checks with others


def calm_and_lively(folder, data):
    """The thirds at the ends of what people felt."""
    with (folder / "emotions.csv").open() as file:
        felt = {row["clip"]: row for row in csv.DictReader(file)}
    rows = [felt["/".join(song.path.parts[-2:])] for song in data.songs]
    signs = {"calmness": 1, "tenderness": 1, "power": -1, "joyful_activation": -1}
    calm = np.array([sum(sign * float(row[name]) for name, sign in signs.items()) for row in rows])
    return {"calm": calm > np.quantile(calm, 2 / 3), "lively": calm < np.quantile(calm, 1 / 3)}


def shortlist(shelves, group):
    """The signs of the songs that the shelf considers and of some others, whether each belongs, and their rows."""
    suggestions = shelves.suggestions()
    node = suggestions.node_of[suggestions.tree.find("Mine")]
    rows = suggestions.shortlists[node].rows[: 4 * suggestions.filings.sizes[node] + 2]
    unfiled = np.setdiff1d(np.flatnonzero(suggestions.filed == 0), [*rows, *suggestions.filings.refused_rows])
    rows = np.append(rows, np.random.default_rng(len(rows)).choice(unfiled, OTHERS))
    return suggestions.model(node).signs(suggestions.catalog.metric.vectors[rows]), group[rows], rows


def trial(shelves, mine, other, count, seed):
    random = np.random.default_rng(seed)
    filed = {("Mine",): mine, ("Other",): other} if seed % 3 else {("Mine",): mine}
    shelves.file({path: (random.permutation(np.flatnonzero(own))[:count] + 1).tolist() for path, own in filed.items()})
    for turn in range(1 + ROUNDS * (count == 3 and seed % 4 == 0)):
        signs, right, rows = shortlist(shelves, mine)
        yield "reviewed" if turn else count, signs, right
        if count == 3:
            shelves.add(shelves.library.songs_by_id(rows[:10][right[:10]] + 1), "Mine")
            shelves.reject(shelves.library.songs_by_id(rows[:10][~right[:10]] + 1), "Mine")


def trials(data, groups, draws=DRAWS):
    with library_from_vectors(data.descriptors, data.facets) as library:
        shelves = Shelves(library)
        for count, seed in product(EXAMPLES, range(FIRST_SEED, FIRST_SEED + draws)):
            if len(large := [group for group in groups if group.sum() >= count + 5]) > 1:
                mine, other = (large[n] for n in np.random.default_rng([seed, count]).permutation(len(large))[:2])
                with undone(shelves, seed):
                    yield from trial(shelves, mine, other, count, seed)


def fit(runs):
    """The best songs of a shortlist count most, since they are the ones that are shown."""
    weights = [1 / (10 + np.arange(len(right))) for _, _, right in runs]
    return LogisticRegression(C=300, fit_intercept=False, max_iter=5000).fit(
        np.vstack([signs for _, signs, _ in runs]),
        np.concatenate([right for _, _, right in runs]),
        np.concatenate([own / own.sum() for own in weights]),
    )


def main(folders):
    sets = {folder: analyse_folder(folder, None, lambda _: None) for folder in folders}
    runs = {folder.name: list(trials(data, labels_with(data, 1))) for folder, data in sets.items()}
    together = LabelledSongs(
        np.vstack([data.descriptors for data in sets.values()]),
        sets[folders[0]].facets,
        [label for data in sets.values() for label in data.labels],
    )
    runs["together"] = list(trials(together, labels_with(together, 1), DRAWS // 2))
    beside = Tally()
    for folder, data in sets.items():
        if (folder / "emotions.csv").exists():
            moods = calm_and_lively(folder, data)
            runs["moods"] = list(trials(data, moods.values(), DRAWS // 2))
            for seed in range(20):
                for name, claim in beside_the_labels(data, moods, seed):
                    beside.add(name, claim)
    print("Coefficients:", fit([run for own in runs.values() for run in own]).coef_[0].round(2).tolist())
    gaps = Tally()
    for name, own in runs.items():
        model = fit([run for other, others in runs.items() if other != name for run in others])
        for kind, signs, right in own:
            if (likely := (chances := model.predict_proba(signs)[:, 1]) > 0.5).any():
                gaps.add(name, {str(kind): chances[likely].mean() - right[likely].mean()})
    print("Stated less true, by a fit without that set:", *lines(gaps.table()), sep="\n")
    print("Beside a shelf for each label:", *lines(beside.table()), sep="\n")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])

"""The paper's Table 3: each representation in an RBF kernel, for N-way accuracy and precision at 20."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.svm import SVC

from playlistgen.app.catalog import weight_vector
from playlistgen.audio.features.mfcc import read_mfccs
from playlistgen.domain import InputError, Ints, Mask
from playlistgen.evaluation.libraries import LabelledSongs
from playlistgen.evaluation.representations import Doubles, all_distances
from playlistgen.evaluation.results import Report, Tally
from playlistgen.learn.similarity import fit_scaling, project, squared_distances

DRAWS, TOP = 20, 20
SMALLEST_LABEL, MOST_SONGS = 8, 600
_COST = 10.0
_GAMMAS = (0.25, 0.5, 1, 2, 4)  # over the median squared distance


def split(labels: Ints, albums: Sequence[str], random: np.random.Generator) -> Mask:
    """About half of each label, for training. Albums stay whole, unless one holds most of its label."""
    training = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        groups = np.unique([albums[song] or f"\n{song}" for song in own.tolist()], return_inverse=True)[1]
        if np.bincount(groups).max() > 0.75 * len(own):
            groups = np.arange(len(own))
        order = random.permutation(groups.max() + 1)
        taken = np.abs(np.cumsum(np.bincount(groups)[order])[:-1] - len(own) / 2).argmin() + 1
        training[own] = np.isin(groups, order[:taken])
    return training


def dag_svm(kernel: Doubles, labels: Ints, training: Mask, asked: Mask) -> Ints:
    """Platt, Cristianini and Shawe-Taylor: the first and last of the remaining classes meet, and the loser leaves."""
    svm = SVC(C=_COST, kernel="precomputed", decision_function_shape="ovo")
    svm.fit(kernel[np.ix_(training, training)], labels[training])
    values = svm.decision_function(kernel[np.ix_(asked, training)])
    count = len(svm.classes_)
    first_wins = values > 0 if count > 2 else values[:, None] < 0  # scikit-learn flips the sign for two classes
    column = {pair: place for place, pair in enumerate(combinations(range(count), 2))}
    first = np.zeros(len(values), int)
    last = np.full(len(values), count - 1)
    for _ in range(count - 1):
        won = first_wins[np.arange(len(values)), [column[pair] for pair in zip(first, last, strict=True)]]
        first = first + ~won
        last = last - won
    return np.asarray(svm.classes_[first])


def _kernel(distances: Doubles, labels: Ints, training: Mask) -> Doubles:
    """With the width that does best in three-fold cross-validation within the training songs."""
    folds = np.zeros(len(labels), int)
    folds[np.lexsort((labels, training))] = np.arange(len(labels)) % 3

    def hits(kernel: Doubles) -> int:
        parts = [training & (folds == fold) for fold in range(3)]
        return sum(int((dag_svm(kernel, labels, training & ~part, part) == labels[part]).sum()) for part in parts)

    usual = np.median(distances[np.ix_(training, training)])
    return max((np.exp(-gamma * distances / usual) for gamma in _GAMMAS), key=hits)


def _precision(kernel: Doubles, wanted: Mask, training: Mask) -> float:
    svm = SVC(C=_COST, kernel="precomputed").fit(kernel[np.ix_(training, training)], wanted[training])
    return float(
        wanted[~training][np.argsort(-svm.decision_function(kernel[np.ix_(~training, training)]))[:TOP]].mean()
    )


def compare_representations(data: LabelledSongs, seeds: Sequence[int]) -> Report:
    sizes = Counter(data.labels)
    rows = [row for row, label in enumerate(data.labels) if sizes[label] >= SMALLEST_LABEL]
    if not data.songs or len({data.labels[row] for row in rows}) < 2 or len(rows) > MOST_SONGS:
        raise InputError(
            f"This needs a folder of at most {MOST_SONGS} songs, with two sub-folders of {SMALLEST_LABEL} or more."
        )
    labels = np.unique(data.labels, return_inverse=True)[1][rows]
    songs = [data.songs[row] for row in rows]
    vectors = project(data.descriptors[rows], *fit_scaling(data.descriptors), [facet.size for facet in data.facets])
    tables = all_distances([read_mfccs(song.path, song.start, song.end).astype(float) for song in songs], seeds[0])
    tables["playlistgen"] = squared_distances(vectors, vectors, weight_vector({}, data.facets)).astype(float)
    tally = Tally()
    kinds = np.unique(labels)
    for seed in seeds:
        training = split(labels, [song.album for song in songs], np.random.default_rng(seed))
        for name, distances in tables.items():
            kernel = _kernel(distances, labels, training)
            accuracy = (dag_svm(kernel, labels, training, ~training) == labels[~training]).mean()
            precision = np.mean([_precision(kernel, labels == kind, training) for kind in kinds])
            tally.add(name, {"accuracy": accuracy, "P@20": float(precision)})
        counts = np.bincount(labels[~training])[kinds]
        tally.add("best possible", {"accuracy": 1, "P@20": counts.clip(max=TOP).mean() / min(TOP, counts.sum())})
    return {f"{len(kinds)} labels": tally.table()}

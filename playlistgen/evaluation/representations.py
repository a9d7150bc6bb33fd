"""The six song representations of Mandel, Poliner and Ellis, and their Table 3: each in an RBF kernel.

A song is (frames, 13) MFCCs, 100 a second. None of this is used by the app.
"""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC

from playlistgen.app.catalog.snapshot import weight_vector
from playlistgen.audio.features.mfcc import read_mfccs
from playlistgen.domain import InputError, Ints, Mask
from playlistgen.evaluation.libraries import LabelledSongs
from playlistgen.evaluation.results import Report, Tally
from playlistgen.learn.similarity.metric import squared_distances
from playlistgen.learn.similarity.scaling import fit_scaling, project

Doubles = NDArray[np.float64]

_SONG_GAUSSIANS, _GLOBAL_GAUSSIANS, _GLOBAL_FRAMES = 20, 50, 60_000
_DRAWN = 2500

DRAWS, TOP = 20, 20
SMALLEST_LABEL, MOST_SONGS = 8, 600
_COST = 10.0
_GAMMAS = (0.25, 0.5, 1, 2, 4)  # over the median squared distance


class Mixture(NamedTuple):
    """Gaussians with diagonal covariances."""

    weights: Doubles
    means: Doubles
    variances: Doubles

    @classmethod
    def fit(cls, frames: Doubles, count: int, seed: int) -> "Mixture":
        model = GaussianMixture(count, covariance_type="diag", reg_covar=1e-2, tol=1e-2, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(frames)
        return cls(model.weights_, model.means_, model.covariances_)

    def log_joint(self, frames: Doubles) -> Doubles:
        """(Gaussians, frames): log P(k) + log p(frame | k)."""
        fixed = (np.log(2 * np.pi * self.variances) + self.means**2 / self.variances).sum(axis=1)
        varying = (self.means / self.variances) @ frames.T - (0.5 / self.variances) @ frames.T**2
        return np.asarray(varying + (np.log(self.weights) - fixed / 2)[:, None])

    def log_density(self, frames: Doubles) -> Doubles:
        joint = self.log_joint(frames)
        top = joint.max(axis=0)
        return np.asarray(top + np.log(np.exp(np.maximum(joint - top, -60), dtype=np.float32).sum(axis=0)))

    def log_posteriors(self, frames: Doubles) -> Doubles:
        return self.log_joint(frames) - self.log_density(frames)

    def draw(self, count: int, random: np.random.Generator) -> Doubles:
        chosen = random.choice(len(self.weights), count, p=self.weights)
        return random.normal(self.means[chosen], np.sqrt(self.variances[chosen]))


def _euclidean(vectors: Sequence[Doubles] | Doubles) -> Doubles:
    return np.asarray(cdist(vectors, vectors, "sqeuclidean"))


def statistics(songs: Sequence[Doubles]) -> Doubles:
    """The mean and the covariance, 104 values, under a Mahalanobis distance with a diagonal covariance."""
    values = np.array([[*song.mean(axis=0), *np.cov(song.T)[np.triu_indices(song.shape[1])]] for song in songs])
    return _euclidean(values / (values.std(axis=0) + 1e-12))


def gaussian_kl(songs: Sequence[Doubles]) -> Doubles:
    """KL(p‖q) + KL(q‖p) between single Gaussians with full covariances, in which the determinants cancel."""
    means = np.array([song.mean(axis=0) for song in songs])
    size = songs[0].shape[1]
    covariances = np.array([np.cov(song.T) + 1e-6 * np.eye(size) for song in songs])
    inverses = np.linalg.inv(covariances)
    gaps = means[:, None] - means
    one_way = np.einsum("qij,pij->qp", inverses, covariances) + ((gaps @ inverses) * gaps).sum(axis=2) - size
    return np.asarray((one_way + one_way.T) / 2)


def mixture_kl(mixtures: Sequence[Mixture], random: np.random.Generator, drawn: int = _DRAWN) -> Doubles:
    """The same sum by Monte Carlo."""
    samples = [mixture.draw(drawn, random) for mixture in mixtures]
    likelihoods = np.array([[mixture.log_density(own).mean() for mixture in mixtures] for own in samples])
    one_way = likelihoods.diagonal()[:, None] - likelihoods
    return np.asarray(np.maximum(one_way + one_way.T, 0))


def fisher_vector(mixture: Mixture, frames: Doubles) -> Doubles:
    """(Gaussians, 13): the derivative of the mean log-likelihood by each mean."""
    posteriors = np.exp(mixture.log_posteriors(frames))
    return np.asarray(
        (posteriors @ frames - posteriors.sum(axis=1)[:, None] * mixture.means) / mixture.variances / len(frames)
    )


def all_distances(songs: Sequence[Doubles], seed: int) -> dict[str, Doubles]:
    random = np.random.default_rng(seed)
    pooled = np.vstack([random.permutation(song)[: _GLOBAL_FRAMES // len(songs)] for song in songs])
    world = Mixture.fit(pooled, _GLOBAL_GAUSSIANS, seed)  # it sees no label
    gradients = np.array([fisher_vector(world, song) for song in songs])
    return {
        "MFCC statistics": statistics(songs),
        "KL, one Gaussian": gaussian_kl(songs),
        "KL, 20 Gaussians": mixture_kl([Mixture.fit(song, _SONG_GAUSSIANS, seed) for song in songs], random),
        "GMM posteriors": _euclidean([world.log_posteriors(song).mean(axis=1) for song in songs]),
        "Fisher kernel": _euclidean(gradients.reshape(len(songs), -1)),
        "Fisher magnitude": _euclidean(np.linalg.norm(gradients, axis=2)),
    }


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

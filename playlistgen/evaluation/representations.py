"""The six song representations of Mandel, Poliner and Ellis, each as a table of squared distances.

A song is (frames, 13) MFCCs, 100 a second. None of this is used by the app.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

Doubles = NDArray[np.float64]

_SONG_GAUSSIANS, _GLOBAL_GAUSSIANS, _GLOBAL_FRAMES = 20, 50, 60_000
_DRAWN = 2500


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

"""A station's model: an RBF SVM on its labels (Mandel, Poliner and Ellis, sections 2 and 6)."""

from dataclasses import dataclass

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.metric import GAMMA, Metric
from playlistgen.learn.stations.parameters import Parameters

TOLERANCE = 1e-5
BACKGROUND_SONGS = 60


@dataclass(frozen=True)
class Examples:
    """Labelled rows. A weight's sign is the label, and its size how much the label counts."""

    rows: Ints
    weights: Floats

    @classmethod
    def none(cls) -> "Examples":
        return cls(np.empty(0, np.int64), np.empty(0, np.float32))

    @classmethod
    def alike(cls, rows: Ints, weight: float) -> "Examples":
        return cls(rows, np.full(len(rows), weight, np.float32))

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(np.concatenate([self.rows, other.rows]), np.concatenate([self.weights, other.weights]))

    def __getitem__(self, which: slice | Ints | Mask) -> "Examples":
        return Examples(self.rows[which], self.weights[which])

    def scaled(self, factors: Floats) -> "Examples":
        return Examples(self.rows, np.asarray(self.weights * factors, np.float32))

    @property
    def accepted(self) -> Ints:
        return self.rows[self.weights > 0]

    @property
    def rejected(self) -> Ints:
        return self.rows[self.weights < 0]


def condense(metric: Metric, examples: Examples, most: int) -> Examples:
    """At most `most` examples with the same total weight: each one left out joins the nearest of its sign."""
    if len(examples.rows) <= most:
        return examples
    rows = []
    weights = []
    for side in (examples.weights > 0, examples.weights < 0):
        if count := int(side.sum()):
            share = min(count, max(1, (most - 1) * count // len(side)))
            kept = examples.rows[side][np.linspace(0, count - 1, share).astype(int)]
            owner = metric.between(examples.rows[side], kept).argmin(axis=1)
            rows.append(kept)
            weights.append(np.bincount(owner, examples.weights[side], share))
    merged = np.concatenate(weights).astype(np.float32)
    return Examples(np.concatenate(rows)[merged != 0], merged[merged != 0])


def decision_values(metric: Metric, examples: Examples, background: Ints, parameters: Parameters) -> Floats:
    """For every song, how far it lies on the wanted side of the boundary.

    `background` are random unlabelled songs. They stand in, faintly, for the missing class: as negatives,
    because most of a library is not what a station wants, or as positives when everything so far was skipped.
    """
    key = (examples.rows.tobytes(), examples.weights.tobytes(), background.tobytes(), parameters)
    return metric.cached(key, lambda: _fit_and_score(metric, examples, background, parameters))


def _fit_and_score(metric: Metric, examples: Examples, background: Ints, parameters: Parameters) -> Floats:
    from sklearn.svm import SVC  # takes over a second to import

    stand_in = parameters.background_weight * (-1 if len(examples.accepted) else 1)
    everything = examples + Examples.alike(background, stand_in)
    rows, weights = everything.rows, everything.weights
    if (weights > 0).all() or (weights < 0).all():  # every song is labelled, and all alike
        return metric.kernel_sum(rows, weights)
    svm = SVC(C=parameters.cost, kernel="precomputed", tol=TOLERANCE)
    svm.fit(np.exp(-GAMMA * metric.between(rows, rows)), weights > 0, sample_weight=np.abs(weights))
    support = rows[svm.support_]
    coefficients = svm.dual_coef_[0].astype(np.float32)
    values = metric.kernel_sum(support, coefficients) + np.float32(svm.intercept_[0])
    # Being drawn for the background is no evidence about that song itself.
    drawn = svm.support_ >= len(examples.rows)
    values[support[drawn]] -= coefficients[drawn]
    values.flags.writeable = False
    return np.asarray(values, np.float32)

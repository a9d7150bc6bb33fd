"""For each song, the probability that it belongs on each node of a hierarchy."""

from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity import GAMMA, squared_distances

_RIDGE = 0.1
_FEW = 3
_BACKGROUND_RIDGE = 10.0
# The decision value of "none of these", for which the root stands, if there is one shelf. The more
# shelves there are, the less of the music lies outside them all.
_NOWHERE = 0.2
_USUAL_SHARPNESS = 10.0
_SHARPNESSES = _USUAL_SHARPNESS * np.geomspace(0.3, 4, 24)
_TRUST_IN_USUAL = 4.0


class HeldOut(NamedTuple):
    """Probabilities for filed songs, each from a model that had not seen it."""

    probabilities: Floats  # (songs, nodes)
    nodes: Ints


def _kernel(left: Floats, right: Floats) -> Floats:
    values = squared_distances(left, right, np.full(left.shape[1], GAMMA, np.float32))
    return np.exp(np.negative(values, out=values), out=values)


def _softmax(values: Floats) -> Floats:
    odds = np.exp(values - values.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


class CalibratedSvm:
    """One least-squares RBF SVM for each node against the rest, and a softmax fitted to held-out decision values.

    Least squares (Suykens and Vandewalle, 1999), because one matrix inverse then trains every node and gives
    every held-out value exactly, however small a shelf is. `background` are unfiled songs, which count faintly
    against every node, so that a single shelf does not claim everything. The songs of one of `groups` are held
    out together.
    """

    def __init__(self, vectors: Floats, nodes: Ints, groups: Ints, background: Floats, node_count: int) -> None:
        sizes = np.bincount(nodes, minlength=node_count)
        self._used = np.flatnonzero(sizes)
        self._node_count = node_count
        self._support = np.vstack([vectors, background])
        # A full shelf has some song near everything, and would otherwise draw the songs of the small ones.
        usual = max(np.quantile(sizes[self._used], 0.5, method="lower"), _FEW)
        heights = np.sqrt(usual / sizes[self._used].clip(_FEW)).clip(max=1.5)
        targets = (np.append(nodes, np.zeros(len(background)))[:, None] == self._used) * heights
        faintness = max(_BACKGROUND_RIDGE, len(background) / len(nodes))  # or it would drown a single filed song
        ridge = np.append(np.full(len(nodes), _RIDGE), np.full(len(background), faintness))
        inverse = np.linalg.inv(_kernel(self._support, self._support) + np.diag(ridge))
        coefficients = inverse @ targets
        self._coefficients = coefficients.astype(np.float32)
        values = targets[: len(nodes)].astype(np.float32)
        for group in np.unique(groups):
            out = np.flatnonzero(groups == group)
            values[out] -= np.linalg.solve(inverse[np.ix_(out, out)], coefficients[out])
        telling = sizes[nodes] > 1  # without its only song, a shelf cannot be found
        self._sharpness = self._fitted_sharpness(values[telling], nodes[telling])
        self.held_out = HeldOut(self._calibrated(values[telling], self._sharpness), nodes[telling])

    def _calibrated(self, values: Floats, sharpness: float) -> Floats:
        probabilities = np.zeros((len(values), self._node_count), np.float32)
        with_nowhere = np.hstack([np.full((len(values), 1), _NOWHERE / len(self._used), np.float32), values])
        probabilities[:, [0, *self._used]] = _softmax(with_nowhere * np.float32(sharpness))
        return probabilities

    def _fitted_sharpness(self, values: Floats, nodes: Ints) -> float:
        """The most likely one, drawn towards the usual while there is little to go by."""

        def surprise(sharpness: float) -> float:
            right = self._calibrated(values, sharpness)[np.arange(len(nodes)), nodes]
            return float(-np.log(right + 1e-3).sum() + _TRUST_IN_USUAL * np.log(sharpness / _USUAL_SHARPNESS) ** 2)

        return float(min(_SHARPNESSES, key=surprise))

    def probabilities(self, vectors: Floats) -> Floats:
        return self._calibrated(_kernel(vectors, self._support) @ self._coefficients, self._sharpness)

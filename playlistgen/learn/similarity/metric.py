"""The one similarity: a weighted squared distance, and the RBF kernel on it."""

import threading
from collections import OrderedDict

import numpy as np

from playlistgen.domain import Floats, Ints

# Unit vectors lie a squared distance of 2 apart on average, so this is scikit-learn's "scale".
GAMMA = 1.0
_CACHED_ROWS = 450
_CHUNK = 64


def weighted_norms(vectors: Floats, weights: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij,j->i", vectors, vectors, weights), np.float32)


def squared_distances(left: Floats, right: Floats, weights: Floats, right_norms: Floats | None = None) -> Floats:
    """(left, right): the sum over values of weight × difference²."""
    distances = (left * (-2 * weights)) @ right.T
    distances += weighted_norms(left, weights)[:, None]
    distances += weighted_norms(right, weights) if right_norms is None else right_norms
    return np.maximum(distances, 0, out=distances)


class Metric:
    """Distances among the rows of `vectors`. Neither argument may change afterwards."""

    def __init__(self, vectors: Floats, weights: Floats) -> None:
        self.vectors = vectors
        self.weights = weights
        self._norms = weighted_norms(vectors, weights)
        self._kernel_rows: OrderedDict[int, Floats] = OrderedDict()
        self._lock = threading.Lock()

    def to_all(self, rows: Ints) -> Floats:
        """(rows, songs) squared distances."""
        return squared_distances(self.vectors[rows], self.vectors, self.weights, self._norms)

    def between(self, rows: Ints, columns: Ints) -> Floats:
        return squared_distances(self.vectors[rows], self.vectors[columns], self.weights, self._norms[columns])

    def stretched(self, rows: Ints) -> Floats:
        """Vectors whose plain Euclidean distance is this one."""
        return self.vectors[rows] * np.sqrt(self.weights)

    def kernel_sum(self, rows: Ints, coefficients: Floats) -> Floats:
        """For every song, the sum of coefficient × kernel. Rows are cached, so a new label costs one."""
        with self._lock:
            cache = self._kernel_rows
            missing = np.array([row for row in dict.fromkeys(rows.tolist()) if row not in cache], np.int64)
            for start in range(0, len(missing), _CHUNK):
                chunk = missing[start : start + _CHUNK]
                for row, distances in zip(chunk.tolist(), self.to_all(chunk), strict=True):
                    cache[row] = np.exp(-GAMMA * distances)
            total = np.zeros(len(self.vectors), np.float32)
            for row, coefficient in zip(rows.tolist(), coefficients.tolist(), strict=True):
                total += coefficient * cache[row]
                cache.move_to_end(row)
            while len(cache) > _CACHED_ROWS:
                cache.popitem(last=False)
            return total

"""The one similarity: a weighted squared distance, and the RBF kernel on it."""

import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import numpy as np
from cachetools import LRUCache

from playlistgen.domain import Floats, Ints
from playlistgen.learn.sampling import stable_random

# Vectors of about unit length lie a squared distance of 2 apart on average, so this is scikit-learn's "scale".
GAMMA = 1.0
_CACHED_ROWS = 450
_CACHED_RESULTS = 10
_CHUNK = 64
_BLOCK = 128
_UNKNOWN_COLUMNS = 32

Result = TypeVar("Result")


def weighted_norms(vectors: Floats, weights: Floats) -> Floats:
    blocks = range(0, max(len(vectors), 1), _BLOCK)  # that fit the processor's cache
    return np.concatenate([np.square(vectors[start : start + _BLOCK]) @ weights for start in blocks], dtype=np.float32)


def squared_distances(left: Floats, right: Floats, weights: Floats, right_norms: Floats | None = None) -> Floats:
    """(left, right): the sum over values of weight × difference²."""
    distances = (left * (-2 * weights)) @ right.T
    distances += weighted_norms(left, weights)[:, None]
    distances += weighted_norms(right, weights) if right_norms is None else right_norms
    return np.maximum(distances, 0, out=distances)


class Metric:
    """Distances among the rows of `vectors`. No argument may change afterwards.

    A song that lacks a facet has zeros there, and `unknown` gives the squared length that those values would
    usually have. It is added to the song's distances, so that what is missing is neither near nor far.
    """

    def __init__(self, vectors: Floats, weights: Floats, unknown: Floats | None = None) -> None:
        self.vectors = vectors
        self.weights = weights
        self.unknown = np.zeros(len(vectors), np.float32) if unknown is None else unknown
        self._norms = weighted_norms(vectors, weights) + self.unknown
        self._kernel_rows = LRUCache[int, Floats](_CACHED_ROWS)
        self._results = LRUCache[Hashable, object](_CACHED_RESULTS)
        self._lock = threading.RLock()

    def to_all(self, rows: Ints) -> Floats:
        """(rows, songs) squared distances."""
        distances = squared_distances(self.vectors[rows], self.vectors, self.weights, self._norms)
        distances += self.unknown[rows, None]
        distances[np.arange(len(rows)), rows] = 0
        return distances

    def between(self, rows: Ints, columns: Ints) -> Floats:
        distances = squared_distances(self.vectors[rows], self.vectors[columns], self.weights, self._norms[columns])
        distances += self.unknown[rows, None]
        distances[rows[:, None] == columns] = 0
        return distances

    def stretched(self, rows: Ints) -> Floats:
        """Vectors whose plain Euclidean distance is about this one.

        What a song lacks becomes a random direction of its own, in some further columns.
        """
        vectors = self.vectors[rows]
        vectors *= np.sqrt(self.weights)
        if not self.unknown.any():
            return vectors
        signs = np.sign(stable_random(rows[:, None] * _UNKNOWN_COLUMNS + np.arange(_UNKNOWN_COLUMNS), 0) - 0.5)
        return np.hstack([vectors, signs * np.sqrt(self.unknown[rows, None] / _UNKNOWN_COLUMNS)])

    def kernel_sum(self, rows: Ints, coefficients: Floats) -> Floats:
        """For every song, the sum of coefficient × kernel. Rows are cached, so a new label costs one."""
        with self._lock:
            kernel_rows = {row: self._kernel_rows[row] for row in rows.tolist() if row in self._kernel_rows}
            missing = np.array([row for row in dict.fromkeys(rows.tolist()) if row not in kernel_rows], np.int64)
            for start in range(0, len(missing), _CHUNK):
                chunk = missing[start : start + _CHUNK]
                for row, distances in zip(chunk.tolist(), self.to_all(chunk), strict=True):
                    kernel_rows[row] = self._kernel_rows[row] = np.exp(-GAMMA * distances)
            total = np.zeros(len(self.vectors), np.float32)
            for row, coefficient in zip(rows.tolist(), coefficients.tolist(), strict=True):
                total += coefficient * kernel_rows[row]
            return total

    def cached(self, key: Hashable, work_out: Callable[[], Result]) -> Result:
        """What follows from this metric and the key, worked out once however many views ask. Nobody may change it."""
        with self._lock:
            if key not in self._results:
                self._results[key] = work_out()
            return cast(Result, self._results[key])

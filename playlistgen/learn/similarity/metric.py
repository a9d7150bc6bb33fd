"""The one similarity: a weighted squared distance, and the RBF kernel on it, whose rows are kept."""

import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import numpy as np
from cachetools import LRUCache

from playlistgen.domain import Floats, Ints
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity.packed import Factors, PackedVectors, in_chunks

_MOST_ROWS = 300
_FULL = 255
_NEGLIGIBLE = 0.004  # of the largest coefficient

# For some rows, a function from a run of songs to their (rows, songs) kernel values.
Kernel = Callable[[Ints], Callable[[slice], Floats]]

# Vectors of about unit length lie a squared distance of 2 apart on average, so this is scikit-learn's "scale".
GAMMA = 1.0
_CACHED_RESULTS = 10
_RESCORED = 1000  # the best songs get their exact sums
_BLOCK = 128
_UNKNOWN_COLUMNS = 32

Result = TypeVar("Result")


class KernelRows:
    """At a byte for each value. Of too many rows, the faintest are left out.

    Retraining moves most coefficients hardly at all, so the sum is kept too, and only the others are added again.
    """

    def __init__(self, songs: int) -> None:
        self._values = np.zeros((_MOST_ROWS, songs), np.uint8)  # memory is taken as slots are filled
        self._slots: dict[int, int] = {}  # by row, the least lately used first
        self._total = np.zeros(songs, np.float32)
        self._in_total = np.zeros(_MOST_ROWS, np.float32)  # the coefficient of each slot

    def _make_room(self, wanted: list[int]) -> list[int]:
        """Returns the rows whose slots are yet to be filled."""
        missing = [row for row in wanted if row not in self._slots]
        self._slots |= {row: self._slots.pop(row) for row in wanted if row in self._slots}
        for row in missing:
            is_full = len(self._slots) == _MOST_ROWS
            self._slots[row] = self._slots.pop(next(iter(self._slots))) if is_full else len(self._slots)
        return missing

    def _add(self, slots: Ints, coefficients: Floats, songs: slice) -> None:
        self._total[songs] += np.einsum("i,ij->j", coefficients / _FULL, self._values[slots, songs].astype(np.float32))

    def weighted_sum(self, kernel: Kernel, rows: Ints, coefficients: Floats) -> Floats:
        rows, owners = np.unique(rows, return_inverse=True)
        totals = np.bincount(owners, coefficients, len(rows))
        # A row that is here already is worth a somewhat heavier one that would have to be worked out.
        is_here = np.array([row in self._slots for row in rows.tolist()], bool)
        kept = np.argsort(-np.abs(totals) * (1 + is_here))[:_MOST_ROWS]
        missing = self._make_room(rows[kept].tolist())
        new_slots = np.array([self._slots[row] for row in missing], np.int64)
        new_values = kernel(np.array(missing, np.int64)) if missing else None
        vacated = new_slots[self._in_total[new_slots] != 0]
        leaving = -self._in_total[vacated]
        self._in_total[vacated] = 0
        changes = -self._in_total
        changes[[self._slots[row] for row in rows[kept].tolist()]] += totals[kept]
        moved = np.flatnonzero(np.abs(changes) > _NEGLIGIBLE * np.abs(totals).max(initial=0))
        self._in_total[moved] += changes[moved]

        def update(songs: slice) -> None:
            if new_values:
                self._add(vacated, leaving, songs)
                self._values[new_slots, songs] = new_values(songs) * _FULL + 0.5
            self._add(moved, changes[moved], songs)

        in_chunks(update, len(self._total))
        return self._total.copy()


def weighted_norms(vectors: Floats, weights: Floats) -> Floats:
    blocks = range(0, max(len(vectors), 1), _BLOCK)  # that fit the processor's cache
    return np.concatenate([np.square(vectors[start : start + _BLOCK]) @ weights for start in blocks], dtype=np.float32)


def squared_distances(left: Floats, right: Floats, weights: Floats) -> Floats:
    """(left, right): the sum over values of weight × difference²."""
    distances = (left * (-2 * weights)) @ right.T
    distances += weighted_norms(left, weights)[:, None]
    distances += weighted_norms(right, weights)
    return np.maximum(distances, 0, out=distances)


class Metric:
    """Distances among the rows of `vectors`. No argument may change afterwards.

    A song that lacks a facet has zeros there, and `unknown` gives the squared length that those values would
    usually have. It is added to the song's distances, so that what is missing is neither near nor far.

    Distances to all songs or to many are a little less exact than those `between` a few.
    """

    def __init__(self, vectors: PackedVectors, weights: Floats, unknown: Floats | None = None) -> None:
        self.vectors = vectors
        self.weights = weights
        self.unknown = np.zeros(len(vectors), np.float32) if unknown is None else unknown
        self._kernel_rows = KernelRows(len(vectors))
        self._results = LRUCache[Hashable, object](_CACHED_RESULTS)
        self._lock = threading.RLock()
        self._norms_lock = threading.Lock()
        self._known_norms: Floats | None = None

    def _norms(self) -> Floats:
        with self._norms_lock:
            if self._known_norms is None:
                self._known_norms = self.vectors.weighted_norms(self.weights) + self.unknown
            return self._known_norms

    def _from_points(self, points: Floats, unknown: Floats) -> Callable[[Ints | slice], Floats]:
        vectors = self.vectors
        norms = self._norms()
        pull = points * (-2 * self.weights)
        own_norms = weighted_norms(points, self.weights) + unknown
        factors = Factors(pull, vectors.steps)

        def to_songs(songs: Ints | slice) -> Floats:
            distances = vectors.products(songs, factors).T
            distances += own_norms[:, None]
            distances += norms[songs]
            return np.maximum(distances, 0, out=distances)

        return to_songs

    def from_rows(self, rows: Ints) -> Callable[[Ints | slice], Floats]:
        """A function from many songs to their (rows, songs) squared distances."""
        return self._from_points(self.vectors[rows], self.unknown[rows])

    def from_point(self, point: Floats) -> Floats:
        """The squared distance to each song."""
        to_songs = self._from_points(point[None], np.zeros(1, np.float32))
        return np.asarray(np.hstack(in_chunks(to_songs, len(self.vectors)))[0] - self.unknown)

    def to_all(self, rows: Ints) -> Floats:
        """(rows, songs) squared distances."""
        distances = np.hstack(in_chunks(self.from_rows(rows), len(self.vectors)))
        distances[np.arange(len(rows)), rows] = 0
        return distances

    def between(self, rows: Ints, columns: Ints) -> Floats:
        distances = squared_distances(self.vectors[rows], self.vectors[columns], self.weights)
        distances += self.unknown[rows, None]
        distances += self.unknown[columns]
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

    def _kernel(self, rows: Ints) -> Callable[[slice], Floats]:
        to_songs = self.from_rows(rows)

        def values(songs: slice) -> Floats:
            distances = to_songs(songs)
            first, last, _ = songs.indices(len(self.vectors))
            own = np.flatnonzero((first <= rows) & (rows < last))
            distances[own, rows[own] - first] = 0
            distances *= -GAMMA
            return np.exp(distances, out=distances)

        return values

    def kernel_sum(self, rows: Ints, coefficients: Floats) -> Floats:
        """For every song, the sum of coefficient × kernel. Rows are cached, so a new label costs one."""
        with self._lock:
            total = self._kernel_rows.weighted_sum(self._kernel, rows, coefficients)
        best = smallest(-total, _RESCORED)
        exact = coefficients @ np.exp(-GAMMA * self.between(rows, best))
        total += np.mean(exact - total[best])  # for the rows that were left out
        total[best] = exact
        return total

    def cached(self, key: Hashable, work_out: Callable[[], Result]) -> Result:
        """What follows from this metric and the key, worked out once however many views ask. Nobody may change it."""
        with self._lock:
            if key not in self._results:
                self._results[key] = work_out()
            return cast(Result, self._results[key])

"""Kernel rows that are kept, so that a new label costs one pass over the songs and not one for each example."""

from collections.abc import Callable

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity.packed import in_chunks

_MOST_ROWS = 300
_FULL = 255
_NEGLIGIBLE = 0.004  # of the largest coefficient

# For some rows, a function from a run of songs to their (rows, songs) kernel values.
Kernel = Callable[[Ints], Callable[[slice], Floats]]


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
        kept = np.argsort(-np.abs(totals))[:_MOST_ROWS]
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

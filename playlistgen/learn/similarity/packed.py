"""The vectors of a library at a byte for each value, and quick passes over all of them.

A quarter of the memory is also a quarter of the traffic, and processors multiply bytes several times as fast.
"""

import os
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from playlistgen.audio.inference import open_session
from playlistgen.domain import Floats, Ints, Mask

Bytes = NDArray[np.uint8]
Result = TypeVar("Result")

ZERO = 128
_CHUNK = 2048
_REMEMBERED = 4
# Seven bits, since without VNNI a processor adds pairs of products in 16.
_LARGEST_FACTOR = 63
_FEW_FACTORS = 128  # these get seven bits more, at twice the multiplications
_REACH = 4.5  # standard deviations
# The ONNX model c = MatMulInteger(a: uint8, b: int8). NumPy has no quick product of integers.
_PRODUCT_MODEL = (
    b'\x08\x08:>\n\x18\n\x01a\n\x01b\x12\x01c"\rMatMulInteger\x12\x01gZ\t\n\x01a\x12\x04\n\x02\x08\x02'
    b"Z\t\n\x01b\x12\x04\n\x02\x08\x03b\t\n\x01c\x12\x04\n\x02\x08\x06B\x04\n\x00\x10\r"
)
_THREADS = min(os.cpu_count() or 1, 4)


def in_chunks(work: Callable[[slice], Result], count: int) -> list[Result]:
    """On several cores."""
    parts = [slice(start, start + _CHUNK) for start in range(0, max(count, 1), _CHUNK)]
    if len(parts) <= _THREADS:
        return list(map(work, parts))
    shares = [parts[len(parts) * n // _THREADS : len(parts) * (n + 1) // _THREADS] for n in range(_THREADS)]
    with ThreadPoolExecutor(_THREADS, "vectors") as threads:
        return [result for own in threads.map(lambda share: list(map(work, share)), shares) for result in own]


@cache
def _multiplier() -> Callable[[Bytes, NDArray[np.int8]], NDArray[np.int32]]:
    session = open_session(_PRODUCT_MODEL)
    return lambda codes, factors: session.run(None, {"a": codes, "b": factors})[0]


def steps_for(facet_sizes: Sequence[int]) -> Floats:
    """What a unit is worth in each column. Large facets get coarser ones, which leaves more bits for their factors."""
    sizes = np.repeat(facet_sizes, facet_sizes)
    deviations = 1 / np.sqrt(sizes * len(facet_sizes))
    return np.asarray(_REACH * deviations * np.maximum(sizes / 16, 1) ** 0.4 / (ZERO - 1), np.float32)


def pack(vectors: Floats, steps: Floats) -> Bytes:
    """Only 0 becomes 0, since it stands for a value that is lacking."""
    units = np.copysign(np.rint(np.abs(vectors / steps)).clip(1, ZERO - 1), vectors)
    return np.asarray(units * (vectors != 0) + ZERO, np.uint8)


class Factors:
    """(points, values) to multiply packed vectors by. Products are in `unit`s, and too high by `excess` of them."""

    def __init__(self, points: Floats, steps: Floats) -> None:
        exact = (points * steps).T
        self.unit = np.float32(max(np.abs(exact).max(initial=0), 1e-20) / _LARGEST_FACTOR)
        digits = np.rint(exact / self.unit)
        self._has_second_digit = len(points) <= _FEW_FACTORS
        if self._has_second_digit:
            digits = np.hstack([digits, np.rint((exact / self.unit - digits) * _LARGEST_FACTOR)])
            self.unit /= _LARGEST_FACTOR
        self._digits = np.ascontiguousarray(digits, np.int8)
        self.excess = self.times(np.full((1, len(steps)), ZERO, np.uint8))[0]

    def times(self, codes: Bytes) -> NDArray[np.int32]:
        products = _multiplier()(codes, self._digits)
        if not self._has_second_digit:
            return products
        first, second = np.hsplit(products, 2)
        return np.asarray(first * _LARGEST_FACTOR + second, np.int32)


class PackedVectors:
    """Rows that are taken out come as floats. `sources` are the runs of columns that a song has or lacks together."""

    def __init__(self, codes: Bytes, steps: Floats, sources: Sequence[slice], has_source: Mask) -> None:
        self.codes = codes
        self.steps = steps
        self.shape = codes.shape
        self._sources = sources
        self._has_source = has_source
        self._remembered = LRUCache[Hashable, Floats](_REMEMBERED)
        self._lock = threading.Lock()

    @classmethod
    def of(cls, vectors: Floats) -> "PackedVectors":
        """Of one source, with steps that fit their largest values."""
        steps = np.maximum(np.abs(vectors).max(axis=0, initial=0), 1e-12) / np.float32(ZERO - 1)
        return cls(pack(vectors, steps), steps, [slice(None)], np.ones((len(vectors), 1), bool))

    def remembered(self, key: Hashable, work_out: Callable[[], Floats]) -> Floats:
        """What follows from the vectors and the key alone. Nobody may change it."""
        with self._lock:
            if key not in self._remembered:
                self._remembered[key] = work_out()
            return self._remembered[key]

    def take(self, rows: Ints) -> "PackedVectors":
        return PackedVectors(self.codes[rows], self.steps, self._sources, self._has_source[rows])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Any) -> Floats:
        values: Floats = self.codes[index].astype(np.float32)
        values -= ZERO
        values *= self.steps[index[1]] if isinstance(index, tuple) else self.steps
        return values

    def mean(self, rows: Ints) -> Floats:
        """Zeros for no rows."""
        units = self.codes[rows].sum(axis=0, dtype=np.int32) - ZERO * len(rows)
        return np.asarray(units * self.steps / max(len(rows), 1), np.float32)

    def weighted_norms(self, weights: Floats) -> Floats:
        scales = weights * self.steps**2

        def of_chunk(rows: slice) -> Floats:
            norms = []
            for block in np.array_split(self.codes[rows], 16):  # that fit the processor's cache
                values = (block ^ ZERO).view(np.int8).astype(np.float32)
                norms.append(np.square(values, out=values) @ scales)
            return np.concatenate(norms)

        return np.concatenate(in_chunks(of_chunk, len(self)))

    def squared_lengths(self, columns: slice) -> Floats:
        """Of each song's values in these columns, which must share one step."""

        def of_chunk(rows: slice) -> Floats:
            values = (self.codes[rows, columns] ^ ZERO).view(np.int8).astype(np.float32)
            return np.asarray(np.einsum("ij,ij->i", values, values), np.float32)

        return np.asarray(np.concatenate(in_chunks(of_chunk, len(self))) * self.steps[columns][0] ** 2, np.float32)

    def products(self, rows: Ints | slice, factors: Factors) -> Floats:
        """(rows, points)"""
        units = factors.times(self.codes[rows])
        units -= factors.excess
        return np.multiply(units, factors.unit, dtype=np.float32)

    def products_with_all(self, directions: Floats) -> Floats:
        """(directions, songs)"""
        units = np.abs(directions).max(axis=1, keepdims=True).clip(1e-20)  # so that each gets all the bits
        factors = Factors(directions / units, self.steps)
        products = np.empty((len(directions), len(self)), np.float32)

        def fill(rows: slice) -> None:
            products[:, rows] = self.products(rows, factors).T * units

        in_chunks(fill, len(self))
        return products

    def nearest(self, rows: Ints, points: Floats, weights: Floats) -> Ints:
        """For each row, the index of the nearest point by the values that it has."""
        # What all points have in common decides nothing, and would use up bits.
        factors = Factors((points - points.mean(axis=0)) * weights, self.steps)
        halves = np.array([np.square(points[:, part]) @ weights[part] / 2 for part in self._sources])
        halves = ((halves - halves.mean(axis=1, keepdims=True)) / factors.unit).clip(-(2**27), 2**27)

        def of_chunk(part: slice) -> Ints:
            closeness = factors.times(self.codes[rows[part]])
            has_source = self._has_source[rows[part]]
            offsets = (has_source[:1] if (has_source == has_source[:1]).all() else has_source) @ halves
            closeness -= offsets.astype(np.int32) + factors.excess
            return np.asarray(closeness.argmax(axis=1), np.int64)

        return np.concatenate(in_chunks(of_chunk, len(rows)))

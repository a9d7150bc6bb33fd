from typing import NamedTuple

import numpy as np
import pytest

from playlistgen.learn.map.som import best_cells
from playlistgen.learn.similarity.metric import Metric, squared_distances
from playlistgen.learn.similarity.packed import PackedVectors, pack, steps_for
from playlistgen.learn.similarity.scaling import project

SIZES = [40, 183, 1, 6, 32]
SOURCES = [slice(0, 230), slice(230, 262)]
SONGS = 9000


class Exact(NamedTuple):
    vectors: np.ndarray
    weights: np.ndarray
    unknown: np.ndarray

    def to_all(self, rows):
        distances = squared_distances(self.vectors[rows], self.vectors, self.weights)
        return (distances + self.unknown[rows, None] + self.unknown) * (rows[:, None] != np.arange(SONGS))

    def kernel_sum(self, rows, coefficients):
        return coefficients @ np.exp(-self.to_all(rows))


@pytest.fixture(scope="module")
def both():
    """The same songs, exact and packed. A third lack the second source."""
    random = np.random.default_rng(0)
    raw = (random.normal(size=(SONGS, 12)) @ random.normal(size=(12, sum(SIZES)))).astype(np.float32)
    vectors = project(raw, raw.mean(axis=0), raw.std(axis=0), SIZES)
    has_source = np.stack([np.ones(SONGS, bool), np.arange(SONGS) % 3 > 0], axis=1)
    vectors[~has_source[:, 1], SOURCES[1]] = 0
    steps = steps_for(SIZES)
    weights = np.repeat([1, 0.5, 0.3, 2, 1.2], SIZES).astype(np.float32)
    unknown = np.float32(0.24) * ~has_source[:, 1]
    packed = PackedVectors(pack(vectors, steps), steps, SOURCES, has_source)
    return Exact(vectors, weights, unknown), Metric(packed, weights, unknown)


def test_packing_keeps_distances_and_what_is_lacking(both):
    exact, packed = both
    assert ((packed.vectors[:] == 0) == (exact.vectors == 0)).all()
    for rows in (np.array([5]), np.arange(20)):
        np.testing.assert_allclose(packed.to_all(rows), exact.to_all(rows), atol=0.12)
        assert np.abs(packed.to_all(rows) - exact.to_all(rows)).mean() < 0.02


@pytest.mark.parametrize(("cell_count", "least_agreement"), [(100, 0.98), (200, 0.9)])
def test_songs_keep_their_cells_but_for_near_ties(both, cell_count, least_agreement):
    exact, packed = both
    prototypes = exact.vectors[:600].reshape(cell_count, -1, sum(SIZES)).mean(axis=1)
    cells = packed.vectors.nearest(np.arange(SONGS), prototypes, exact.weights)
    assert (cells == best_cells(exact.vectors, prototypes, exact.weights)).mean() > least_agreement


def test_kernel_sums_stay_right_while_examples_come_and_go(both):
    exact, packed = both
    random = np.random.default_rng(1)
    for first in range(0, 600, 60):
        rows = np.arange(first, first + 250)
        coefficients = random.normal(size=len(rows)).astype(np.float32)
        wanted, found = (metric.kernel_sum(rows, coefficients) for metric in (exact, packed))
        assert np.corrcoef(wanted, found)[0, 1] > 0.998
        assert found.argmax() in np.argsort(-wanted)[:3]

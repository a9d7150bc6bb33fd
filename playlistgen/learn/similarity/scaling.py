"""Scaling descriptors so that every facet has the same say."""

from collections.abc import Sequence

import numpy as np

from playlistgen.domain import Floats

CLIP = 4.0


def fit_scaling(descriptors: Floats) -> tuple[Floats, Floats]:
    """(mean, spread) of each column of (songs, values). A constant column gets spread 1."""
    mean = descriptors.mean(axis=0, dtype=np.float64)
    spread = descriptors.std(axis=0, dtype=np.float64)
    return mean.astype(np.float32), np.where(spread > 1e-6 * np.abs(mean) + 1e-12, spread, 1).astype(np.float32)


def project(descriptors: Floats, mean: Floats, spread: Floats, facet_sizes: Sequence[int]) -> Floats:
    """Standardised and clipped, each facet divided by the root of its size, each song of unit length."""
    vectors = np.clip((descriptors - mean) / spread, -CLIP, CLIP)
    vectors /= np.repeat(np.sqrt(facet_sizes), facet_sizes).astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return np.asarray(vectors, np.float32)


def facet_sums(values: Floats, facet_sizes: Sequence[int]) -> Floats:
    """(..., values) to (..., facets)."""
    return np.add.reduceat(values, np.cumsum([0, *facet_sizes[:-1]]), axis=-1)

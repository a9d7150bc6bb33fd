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


def standardise(descriptors: Floats, mean: Floats, spread: Floats, facet_sizes: Sequence[int]) -> Floats:
    """Standard scores, clipped, and divided so that each facet's squared length averages 1."""
    vectors = np.clip((descriptors - mean) / spread, -CLIP, CLIP)
    vectors /= np.repeat(np.sqrt(facet_sizes), facet_sizes).astype(np.float32)
    return np.asarray(vectors, np.float32)


def project(
    descriptors: Floats, mean: Floats, spread: Floats, facet_sizes: Sequence[int], facet_count: int | None = None
) -> Floats:
    """(songs, values) vectors, which have about unit length once all `facet_count` facets are side by side.

    Each facet is divided by the root of its own length, or average songs would lie near everything. No facet's
    values depend on another's, so a facet of weight 0 has no effect.
    """
    vectors = standardise(descriptors, mean, spread, facet_sizes)
    lengths = np.sqrt(facet_sums(vectors**2, facet_sizes))
    divisors = np.sqrt(np.maximum(lengths, 1e-6) * np.float32(facet_count or len(facet_sizes)))
    vectors /= np.repeat(divisors, facet_sizes, axis=1)
    return vectors


def facet_sums(values: Floats, facet_sizes: Sequence[int]) -> Floats:
    """(..., values) to (..., facets)."""
    return np.add.reduceat(values, np.cumsum([0, *facet_sizes[:-1]]), axis=-1)

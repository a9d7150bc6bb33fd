"""Weights as they are stored, by facet name, and as they are used, in one vector."""

from collections.abc import Sequence

import numpy as np

from playlistgen.domain import Facet, FacetWeights, Floats, facet_slices


def weight_vector(weights: FacetWeights, facets: Sequence[Facet]) -> Floats:
    """A facet that is new counts 1. One whose size has changed keeps its mean. The facets' means average 1."""
    parts = []
    for facet in facets:
        stored = weights.get(facet.name) or [1.0]
        parts.append(np.array(stored) if len(stored) == facet.size else np.full(facet.size, np.mean(stored)))
    vector = np.concatenate([[], *parts]).astype(np.float32)
    if weights.keys() - {facet.name for facet in facets} and parts:  # a facet that had a share is gone
        mean = np.mean([part.mean() for part in parts])
        return vector / np.float32(mean) if mean else np.ones_like(vector)
    return vector


def weights_by_name(vector: Floats, facets: Sequence[Facet]) -> FacetWeights:
    return {name: vector[values].tolist() for name, values in facet_slices(facets).items()}

"""Weights as they are stored, by facet name, and as they are used, in one vector."""

from collections.abc import Sequence

import numpy as np

from playlistgen.domain import Facet, FacetWeights, Floats, facet_slices


def weight_vector(weights: FacetWeights, facets: Sequence[Facet]) -> Floats:
    """The facets' means average 1. A new facet has its usual share, and the others keep their proportions."""
    known = [facet for facet in facets if weights.get(facet.name)]
    known_total = sum(np.mean(weights[facet.name]) for facet in known)
    unit = known_total / sum(facet.usual for facet in known) if known_total else 1.0
    parts = []
    for facet in facets:
        stored = weights.get(facet.name) or [facet.usual * unit]
        parts.append(np.array(stored) if len(stored) == facet.size else np.full(facet.size, np.mean(stored)))
    vector = np.concatenate([[], *parts]).astype(np.float32)
    if not parts or weights.keys() == {facet.name for facet in facets}:
        return vector
    mean = np.mean([part.mean() for part in parts])
    return vector / np.float32(mean) if mean else weight_vector({}, facets)


def weights_by_name(vector: Floats, facets: Sequence[Facet]) -> FacetWeights:
    return {name: vector[values].tolist() for name, values in facet_slices(facets).items()}

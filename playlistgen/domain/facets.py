"""The parts of a song's vector, and the kinds of NumPy array that are passed around."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A weight for each value of each facet, by the facet's name.
FacetWeights = dict[str, list[float]]

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Facet:
    """A named run of values, which the listener sees as one weight."""

    name: str
    size: int
    meaning: str = ""
    usual: float = 1.0  # its weight until the listener teaches another; a library keeps it until its next refit
    from_tags: bool = False


@dataclass(frozen=True)
class FeatureSource:
    """One way of describing songs. Each is computed, versioned and scaled apart from the others."""

    name: str
    version: int
    facets: tuple[Facet, ...]

    @property
    def size(self) -> int:
        return sum(facet.size for facet in self.facets)

    @property
    def from_tags(self) -> bool:
        """A song may lack such a source for good."""
        return self.facets[0].from_tags


def facet_slices(facets: Sequence[Facet]) -> dict[str, slice]:
    """Where each facet's values lie in a vector of these facets."""
    slices = {}
    start = 0
    for facet in facets:
        slices[facet.name] = slice(start, start + facet.size)
        start += facet.size
    return slices

"""Regions: the groups of neighbouring cells that the map proposes."""

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.hexagons import centres

_MOST_REGIONS = 14
# Regions whose middles have a higher cosine than this are one group to the ear.
_ALIKE = 0.85
SMALLEST_REGION = 5  # songs
_SMALLEST_SHARE = 0.3  # of the mean region


def _touching(places: Ints) -> Mask:
    grid = centres(places)
    return np.asarray(((grid[:, None] - grid) ** 2).sum(axis=2) < 1.5)


def find_regions(prototypes: Floats, weights: Floats, places: Ints) -> Ints:
    """A region number for each cell: Ward's clustering, joining only cells that touch."""
    from sklearn.cluster import AgglomerativeClustering  # slow to import

    count = min(round(1.15 * len(places) ** 0.5), _MOST_REGIONS)
    if count >= len(places):
        return np.arange(len(places))
    clustering = AgglomerativeClustering(count, connectivity=_touching(places))
    return np.asarray(clustering.fit_predict(prototypes * np.sqrt(weights)), np.int64)


def without_splinters(regions: Ints, places: Ints, stretched: Floats, homes: Ints) -> Ints:
    """A region with few songs, or one much like a neighbour, joins the neighbour that is most like it.

    `stretched` are the songs with the weights applied, and `homes` their cells.
    """
    members = (regions[homes] == np.arange(regions.max() + 1)[:, None]).astype(np.float32)
    sums = members @ stretched
    sizes = members.sum(axis=1)
    smallest = max(_SMALLEST_SHARE * sizes.mean(), min(SMALLEST_REGION, len(homes) / 4))
    first, second = np.nonzero(_touching(places))
    while (border := regions[first] != regions[second]).any():
        one, other = regions[first[border]], regions[second[border]]
        directions = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
        likeness = (directions @ directions.T)[one, other]
        due = (likeness > _ALIKE) | (sizes[one] < smallest)
        if not due.any():
            break
        pair = np.where(due, likeness, -np.inf).argmax()
        sums[other[pair]] += sums[one[pair]]
        sizes[other[pair]] += sizes[one[pair]]
        regions = np.where(regions == one[pair], other[pair], regions)
    return np.unique(regions, return_inverse=True)[1]


def split_region(prototypes: Floats, weights: Floats, count: int) -> Ints:
    """A part number for each of its cells, by Ward's clustering."""
    from sklearn.cluster import AgglomerativeClustering  # slow to import

    return np.asarray(AgglomerativeClustering(count).fit_predict(prototypes * np.sqrt(weights)), np.int64)

"""Dividing a taste into sides that last from day to day."""

import warnings
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity.metric import squared_distances

_STARTS, _DRAWS, _STEPS = 5, 4, 15
_WORTH_A_CHANGE = 0.97  # of the squared error that the old sides leave
_SAME_SIDE = 0.35  # of the usual squared distance from a song to its side's centre


def _distances(left: Floats, right: Floats) -> Floats:
    return squared_distances(left, right, np.ones(left.shape[1], np.float32))


class _Division(NamedTuple):
    error: float  # the mean squared distance from a point to its centre
    centres: Floats
    labels: Ints


def _divided(points: Floats, start: Floats) -> _Division:
    """By SciPy's k-means. That of scikit-learn starts a program to count the cores, and complains if there is none."""
    from scipy.cluster.vq import kmeans2  # slow to import

    with warnings.catch_warnings(action="ignore"):  # of songs that are all alike
        centres, labels = kmeans2(points, start.astype(points.dtype), _STEPS, minit="matrix")
    return _Division(float(np.square(points - centres[labels]).sum(axis=1).mean()), centres, labels)


def _spread_out(points: Floats, count: int, seed: int) -> Floats:
    """Starting centres: each is the best of a few that are drawn far from the earlier ones (greedy k-means++)."""
    random = np.random.default_rng(seed)
    between = _distances(points, points).astype(float) + 1e-9
    chosen = [int(random.integers(len(points)))]
    while len(chosen) < count:
        nearest = between[chosen].min(axis=0)
        drawn = random.choice(len(points), _DRAWS, p=nearest / nearest.sum())
        chosen.append(int(drawn[np.minimum(between[drawn], nearest).sum(axis=1).argmin()]))
    return points[chosen]


def find_sides(points: Floats, count: int, old_centres: Floats) -> tuple[Ints, dict[int, int]]:
    """Each point's side, and for the sides that go on from old ones, which. The latest old ones come first."""
    from scipy.optimize import linear_sum_assignment

    sides = min(
        (_divided(points, _spread_out(points, count, seed)) for seed in range(_STARTS)), key=lambda own: own.error
    )
    if len(old_centres) >= count:
        going_on = _divided(points, old_centres[:count])
        sides = going_on if _WORTH_A_CHANGE * going_on.error <= sides.error else sides
    if not len(old_centres):
        return sides.labels, {}
    moves = _distances(sides.centres, old_centres)
    pairs = zip(*linear_sum_assignment(moves), strict=True)
    # The centres of few points are far apart by chance alone.
    slack = sides.error * (_SAME_SIDE + 1 / np.maximum(np.bincount(sides.labels, minlength=count), 1))
    return sides.labels, {int(new): int(old) for new, old in pairs if moves[new, old] <= slack[new]}

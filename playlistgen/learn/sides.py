"""Dividing a taste into sides that last from day to day."""

import warnings

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity.metric import squared_distances

_WORTH_A_CHANGE = 0.97  # of the squared error that the old sides leave
_SAME_SIDE = 0.35  # of the usual squared distance from a song to its side's centre


def _distances(left: Floats, right: Floats) -> Floats:
    return squared_distances(left, right, np.ones(left.shape[1], np.float32))


def find_sides(points: Floats, count: int, old_centres: Floats) -> tuple[Ints, dict[int, int]]:
    """Each point's side, and for the sides that go on from old ones, which. The latest old ones come first."""
    from scipy.optimize import linear_sum_assignment
    from sklearn.cluster import KMeans  # slow to import

    with warnings.catch_warnings(action="ignore"):  # of songs that are all alike
        sides = KMeans(count, n_init=5, random_state=0).fit(points)
        if len(old_centres) >= count:
            going_on = KMeans(count, init=old_centres[:count], n_init=1).fit(points)
            sides = going_on if _WORTH_A_CHANGE * going_on.inertia_ <= sides.inertia_ else sides
    if not len(old_centres):
        return sides.labels_, {}
    moves = _distances(sides.cluster_centers_.astype(np.float32), old_centres)
    pairs = zip(*linear_sum_assignment(moves), strict=True)
    spread = sides.inertia_ / len(points)
    # The centres of few points are far apart by chance alone.
    slack = spread * (_SAME_SIDE + 1 / np.maximum(np.bincount(sides.labels_, minlength=count), 1))
    return sides.labels_, {int(new): int(old) for new, old in pairs if moves[new, old] <= slack[new]}

"""Orders of songs in which neighbours sound alike."""

from collections.abc import Sequence

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import Metric, squared_distances

_JOURNEY_CANDIDATES = 600
_UNEVENNESS_COST = 10.0
_SPACING, _SPACING_ROUNDS = 2, 8  # stops within which an artist or album should not return
_FLOW_BLOCK = 1000
_MOST_PASSES = 8
# The squared distance between two songs taken at random.
_SAME_ARTIST_COST = 2.0


def _cheapest_path(steps: Floats, stops: Floats) -> Ints:
    """From the first node to the last by (nodes, nodes) costs of steps, and (stops, nodes) costs of each stop."""
    best = steps[0]
    came_from = []
    for stop in stops:
        totals = (best + stop)[:, None] + steps
        came_from.append(totals.argmin(axis=0))
        best = totals.min(axis=0)
    path = [len(steps) - 1]
    for step in reversed(came_from):
        path.append(int(step[path[-1]]))
    return np.array(path[:0:-1])


def journey_stops(
    metric: Metric, start: int, goal: int, candidates: Ints, stops: int, kin: Sequence[Ints] = ()
) -> Ints:
    """Up to `stops` candidates to play between two rows. Each of `kin` has a code for every row, such as its artist.

    Every stop is farther along the line from start to goal than the one before, and near its even share of the way.
    Steps cost their distance to the fourth power, which avoids any single leap. Songs with one code are kept apart.
    """
    stops = min(stops, len(candidates))
    if not stops:
        return candidates[:0]
    from_start, from_goal = metric.to_all(np.array([start, goal]))
    progress = (from_start - from_goal) / (2 * from_start[goal] + 1e-9) + 0.5
    # Up to a constant, the distance to the point `share` of the way along is this mix of the two.
    each = _JOURNEY_CANDIDATES // stops + 1
    near = np.zeros(len(candidates), bool)
    for share in np.linspace(0, 1, stops + 2):
        mixed = (1 - share) * from_start[candidates] + share * from_goal[candidates]
        near[smallest(np.where(near, np.inf, mixed), each)] = True
    ordered = candidates[near][np.argsort(progress[candidates[near]], kind="stable")]
    rows = np.concatenate([[start], ordered, [goal]])
    # The ends stand out from all other songs, so the even shares are taken of the stretch that songs cover.
    low, high = progress[ordered[[0, -1]]].clip(0, 1)
    shares = np.linspace(low, high, 2 * stops + 1)[1::2]
    distances = metric.between(rows, rows) ** 2
    unit = np.median(distances)
    stop_costs = unit * _UNEVENNESS_COST * ((progress[rows] - shares[:, None]) / max(high - low, 1e-3)) ** 2
    same = np.zeros(distances.shape, bool)
    for codes in kin:
        same |= (codes[rows, None] == codes[rows]) & (codes[rows] >= 0)
    steps = np.where(np.tri(len(rows), dtype=bool), np.inf, distances + unit * same)
    tried: list[tuple[int, int, Ints]] = []
    for _ in range(_SPACING_ROUNDS):
        path = np.concatenate([[0], _cheapest_path(steps, stop_costs), [len(rows) - 1]])
        close = np.tril(np.triu(same[np.ix_(path, path)], 2), _SPACING)
        tried.append((int(close.sum()), len(tried), path))
        if not close.any():
            break
        for earlier, later in np.argwhere(close):
            moving, staying = (later, earlier) if later <= stops else (earlier, later)
            stop_costs[moving - 1] += unit * same[path[staying]]
    return np.asarray(rows[min(tried)[2][1:-1]])


def _short_tour(cost: Floats) -> Ints:
    """An open path from 0: nearest neighbour first, then reversals that shorten it (2-opt)."""
    size = len(cost)
    cost = np.pad(cost, (0, 1))  # a free last stop lets the end of the path move too
    order = [0]
    left = np.arange(1, size)
    while len(left):
        order.append(int(left[cost[order[-1], left].argmin()]))
        left = left[left != order[-1]]
    tour = np.array([*order, size])
    for _ in range(_MOST_PASSES):
        improved = False
        for first in range(1, size - 1):
            before = tour[first - 1]
            ends = tour[first + 1 : -1]
            afters = tour[first + 2 :]
            gain = cost[before, tour[first]] + cost[ends, afters] - cost[before, ends] - cost[tour[first], afters]
            if gain.max() > 1e-6:
                stop = first + 2 + int(gain.argmax())
                tour[first:stop] = tour[first:stop][::-1].copy()
                improved = True
        if not improved:
            break
    return tour[:-1]


def flowing_order(vectors: Floats, artists: Ints) -> Ints:
    """An order that keeps the first song first, and one artist's songs (codes from 0 up) apart where it can."""
    order = np.arange(len(vectors))
    weights = np.ones(vectors.shape[1], np.float32)
    # In overlapping blocks, so that the cost grows in step with the length.
    for start in range(0, len(order) - 1, _FLOW_BLOCK):
        block = order[start : start + _FLOW_BLOCK + 1]
        same = (artists[block, None] == artists[block]) & (artists[block] >= 0)
        cost = squared_distances(vectors[block], vectors[block], weights) + np.float32(_SAME_ARTIST_COST) * same
        block[:] = block[_short_tour(cost)]
    return order

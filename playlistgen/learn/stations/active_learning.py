"""Which songs to ask about: Brinker's angle diversity, as in Mandel, Poliner and Ellis."""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import GAMMA, Metric

DIVERSITY = 0.5
_SHORTLIST = 500


def most_informative(
    metric: Metric, scores: Floats, candidates: Ints, count: int, diversity: float = DIVERSITY
) -> Ints:
    """Near the boundary and unlike each other. An RBF kernel's value is itself the cosine between two songs."""
    rows = candidates[smallest(np.abs(scores[candidates]), max(_SHORTLIST, count))]
    cosine = np.zeros(len(rows), np.float32)
    chosen = list[int]()
    for _ in range(min(count, len(rows))):
        cost = (1 - diversity) * np.abs(scores[rows]) + diversity * cosine
        cost[chosen] = np.inf
        chosen.append(int(cost.argmin()))
        cosine = np.maximum(cosine, np.exp(-GAMMA * metric.between(rows[chosen[-1:]], rows)[0]))
    return rows[chosen]

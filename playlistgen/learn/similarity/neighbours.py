"""Nearest songs, corrected for hubs: songs that lie near everything and so resemble nothing."""

import numpy as np

from playlistgen.domain import Ints
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import Metric

_SHORTLIST = 500
# Fewer songs than this say little about how far apart songs usually are.
_SMALLEST_SAMPLE = 30


def nearest(metric: Metric, row: int, candidates: Ints, sample: Ints) -> Ints:
    """All candidates, nearest first.

    The closest are ordered by mutual proximity (Schnitzer et al., 2012): the chance that a random song lies
    farther from both of a pair than they lie from each other, with each song's distances taken as Gaussian
    and estimated on `sample`.
    """
    from scipy.special import log_ndtr  # slow to import

    distances = np.sqrt(metric.to_all(np.array([row]))[0, candidates])
    order = smallest(distances, len(candidates))
    if len(sample) >= _SMALLEST_SAMPLE:
        close = order[:_SHORTLIST]
        usual = np.sqrt(metric.between(np.append(candidates[close], row), sample))
        mean = usual.mean(axis=1)
        spread = usual.std(axis=1) + 1e-6
        proximity = log_ndtr((mean[:-1] - distances[close]) / spread[:-1])
        proximity += log_ndtr((mean[-1] - distances[close]) / spread[-1])
        order[:_SHORTLIST] = close[np.argsort(-proximity, kind="stable")]
    return candidates[order]

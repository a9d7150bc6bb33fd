"""Nearest songs, corrected for hubs: songs that lie near everything and so resemble nothing."""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import Metric

_SHORTLIST = 500
# Fewer songs than this say little about how far apart songs usually are.
_SMALLEST_SAMPLE = 30
_COMPANIONS = 3


def _by_mutual_proximity(distances: Floats, own_usual: Floats, usual: Floats) -> Ints:
    """An order of songs, from squared distances: theirs to the query, the query's to a sample, and theirs to it.

    Mutual proximity (Schnitzer et al., 2012) is the chance that a random song lies farther from both of a pair than
    they lie from each other, with each song's distances taken as Gaussian.
    """
    from scipy.special import log_ndtr  # slow to import

    proximity = np.zeros(len(distances))
    for to_sample in (np.sqrt(usual), np.sqrt(own_usual)[None]):
        proximity += log_ndtr((to_sample.mean(axis=1) - np.sqrt(distances)) / (to_sample.std(axis=1) + 1e-6))
    return np.argsort(-proximity, kind="stable")


def nearest(metric: Metric, row: int, candidates: Ints, sample: Ints) -> Ints:
    """All candidates, nearest first.

    The closest are ordered half by their distance to the song and half by that to its three nearest.
    This query expansion evens out what is peculiar to the few seconds of it that were heard.
    """
    distances = metric.to_all(np.array([row]))[0, candidates]
    ordered = candidates[smallest(distances, len(candidates))]
    if len(sample) < _SMALLEST_SAMPLE or len(candidates) <= _COMPANIONS:
        return ordered
    close = ordered[:_SHORTLIST]
    usual = metric.between(close, sample)

    def order_from(rows: Ints, shares: Floats) -> Ints:
        to_close, to_sample = (shares @ metric.between(rows, columns) for columns in (close, sample))
        return close[_by_mutual_proximity(to_close, to_sample, usual)]

    companions = order_from(np.array([row]), np.ones(1, np.float32))[:_COMPANIONS]
    shares = np.array([0.5, *[0.5 / _COMPANIONS] * _COMPANIONS], np.float32)
    ordered[:_SHORTLIST] = order_from(np.append(row, companions), shares)
    return ordered

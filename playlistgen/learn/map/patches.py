"""A self-organising map within one patch of cells, which goes on from where the songs were."""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.hexagons import centres
from playlistgen.learn.map.som import best_cells, train_map
from playlistgen.learn.similarity import weighted_norms

_REACHES = (0.65, 0.45)
# In units of how much a song's distances to the cells vary.
_STICKINESS, _SOFTNESS = 1.0, 0.05
_EMPTIEST, _FULLEST = 0.6, 1.5  # of the mean
_BALANCING_ROUNDS, _NEAR_ENOUGH = 60, 0.02


def _balanced(costs: Floats) -> Ints:
    """The cheapest cell of each song, with cells that would be too full or empty made dearer or cheaper (Sinkhorn)."""
    odds = np.exp((costs.min(axis=1, keepdims=True) - costs).clip(-60))
    mean = len(costs) / costs.shape[1]
    pull = np.ones(costs.shape[1], np.float32)
    for _ in range(_BALANCING_ROUNDS):
        counts = pull * ((1 / (odds @ pull)) @ odds)
        factors = counts.clip(_EMPTIEST * mean, _FULLEST * mean) / counts
        if np.abs(factors - 1).max() < _NEAR_ENOUGH:
            break
        pull *= factors
    return np.asarray((odds * pull).argmax(axis=1))


def arrange(vectors: Floats, weights: Floats, places: Ints, earlier: Ints) -> Ints:
    """The index of each vector's place. `earlier` gives the one that it had, or -1."""
    if len(places) == 1 or len(vectors) < 2:
        return earlier.clip(0)
    homes = earlier
    if 2 * len(np.unique(earlier[earlier >= 0])) <= min(len(places), len(vectors)):  # too little to go on from
        homes = best_cells(vectors, train_map(vectors, weights, places, 0), weights)
        earlier = np.full_like(earlier, -1)
    grid = centres(places).astype(np.float64)
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2)
    was_there = earlier[:, None] == np.arange(len(places))
    for reach in _REACHES:
        members = (homes == np.arange(len(places))[:, None]).astype(np.float32)
        influence = np.exp(-apart / (2 * reach**2)) + 1e-30
        influence /= (influence @ members.sum(axis=1))[:, None]
        prototypes = (influence @ (members @ vectors)).astype(np.float32)
        # Less the song's own length, which is the same for every cell.
        distances = weighted_norms(prototypes, weights) - vectors @ (2 * prototypes * weights).T
        spread = distances.std(axis=1).mean() + 1e-6
        homes = _balanced((distances / spread - np.float32(_STICKINESS) * was_there) / _SOFTNESS)
    return homes

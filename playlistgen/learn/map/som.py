"""The self-organising map: training it whole or within one patch, finding a song's cell, and splitting a full one."""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.hexagons import centres
from playlistgen.learn.similarity.metric import weighted_norms

TRAINING_SONGS = 20_000
_EPOCHS = 24
_FINAL_REACH = 0.42  # in cells; a neighbour then pulls on a prototype with a seventeenth of its own songs' force
_CHUNK = 4096

_REACHES = (0.65, 0.45)
# In units of how much a song's distances to the cells vary.
_STICKINESS, _SOFTNESS = 1.0, 0.05
_EMPTIEST, _FULLEST = 0.6, 1.5  # of the mean
_BALANCING_ROUNDS, _NEAR_ENOUGH = 60, 0.02


def cells_for(songs: int) -> int:
    """39 for 225 songs, 191 for 10,000, 503 for 100,000: few enough to take in, and to assign quickly."""
    return max(min(songs, 3), min(songs // 4, int(4 * songs**0.42)))


def best_cells(vectors: Floats, prototypes: Floats, weights: Floats) -> Ints:
    """For each vector, the index of the nearest prototype. Zeros are values that it lacks, and do not count."""
    pull = (prototypes * weights).T.copy()
    offset = weighted_norms(prototypes, weights) / 2
    best = np.empty(len(vectors), np.int64)
    for start in range(0, len(vectors), _CHUNK):
        chunk = vectors[start : start + _CHUNK]
        closeness = chunk @ pull
        closeness -= offset
        lacking = chunk == 0
        if (columns := lacking.any(axis=0)).any():
            closeness += lacking[:, columns].astype(np.float32) @ (pull[columns] * prototypes.T[columns] / 2)
        best[start : start + _CHUNK] = closeness.argmax(axis=1)
    return best


def _flat_start(vectors: Floats, weights: Floats, grid: Floats, random: np.random.Generator) -> Floats:
    """The grid laid in the plane of the two main directions, so that it starts untwisted."""
    mean = vectors.mean(axis=0)
    stretched = (vectors - mean) * np.sqrt(weights)
    along = stretched @ np.linalg.eigh(stretched.T @ stretched)[1][:, ::-1][:, :2]
    along /= along.std(axis=0) + 1e-9
    axes = along.T @ (vectors - mean) / len(vectors)
    spread = ((grid - grid.mean(axis=0)) / (grid.std(axis=0) + 1e-9))[:, : len(axes)]
    jitter = random.normal(0, 0.1, (len(grid), vectors.shape[1])) * vectors.std(axis=0)
    return np.asarray(mean + spread @ axes + jitter, np.float32)


def train_map(vectors: Floats, weights: Floats, places: Ints, seed: int) -> Floats:
    """(cells, values) prototypes, by Kohonen's batch algorithm with a shrinking Gaussian neighbourhood."""
    random = np.random.default_rng(seed)
    grid = centres(places)
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2).astype(np.float64)
    prototypes = _flat_start(vectors, weights, grid, random)
    for reach in np.geomspace(max(np.sqrt(apart.max()) / 4, _FINAL_REACH), _FINAL_REACH, _EPOCHS):
        best = best_cells(vectors, prototypes, weights)
        sums = np.array([vectors[best == cell].sum(axis=0) for cell in range(len(places))])
        influence = np.exp(-apart / (2 * reach**2)) + 1e-30
        counts = influence @ np.bincount(best, minlength=len(places))
        prototypes = (influence @ sums / counts[:, None]).astype(np.float32)
    return prototypes


def offshoot(vectors: Floats, prototype: Floats, weights: Floats) -> Floats:
    """A second prototype for some of a cell's songs: two-means, with the first prototype held still."""
    farthest = vectors[weighted_norms(vectors - prototype, weights).argmax()]
    lean = (vectors - prototype) @ ((farthest - prototype) * weights)
    shoot = vectors[lean >= np.median(lean)].mean(axis=0)
    for _ in range(5):
        if (taken := best_cells(vectors, np.stack([prototype, shoot]), weights) == 1).any():
            shoot = vectors[taken].mean(axis=0)
    return np.asarray(shoot, np.float32)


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

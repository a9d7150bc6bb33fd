"""The self-organising map: training it, finding a song's cell, and splitting a full one."""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.hexagons import centres
from playlistgen.learn.similarity.metric import squared_distances, weighted_norms

TRAINING_SONGS = 20_000
_EPOCHS = 24
_FINAL_REACH = 0.42  # in cells; a neighbour then pulls on a prototype with a seventeenth of its own songs' force
_CHUNK = 4096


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


def smoothed(means: Floats, counts: Ints, places: Ints, patches: Ints) -> Floats:
    """Prototypes from the cells' means, as the last epoch of training gives them. Only cells of one patch pull."""
    grid = centres(places)
    touching = (squared_distances(grid, grid, np.ones(2, np.float32)) < 1.5) & (patches[:, None] == patches)
    influence = touching * np.float32(np.exp(-1 / (2 * _FINAL_REACH**2)))
    np.fill_diagonal(influence, 1)
    influence *= counts
    return np.asarray(influence @ means / influence.sum(axis=1, keepdims=True).clip(1e-9), np.float32)


def main_direction(vectors: Floats, weights: Floats) -> Floats:
    """The one in which they differ most, to take products with."""
    centred = vectors - vectors.mean(axis=0)
    shares = np.linalg.eigh((centred * weights) @ centred.T)[1][:, -1]
    return np.asarray(shares @ centred * weights, np.float32)

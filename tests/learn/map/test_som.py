import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn import hexagons
from playlistgen.learn.map.regions import find_regions
from playlistgen.learn.map.som import best_cells, train_map

from support.metrics import random_metric, seeds


def test_a_flat_sheet_of_songs_is_laid_out_untwisted():
    random = np.random.default_rng(0)
    plane = random.uniform(-1, 1, (2000, 2)) * [1.2, 1]
    vectors = (plane @ np.linalg.qr(random.normal(size=(10, 2)))[0].T).astype(np.float32)
    places = hexagons.island(40)
    prototypes = train_map(vectors, np.ones(10, np.float32), places, seed=0)
    on_grid, in_sound = (np.linalg.norm(p[:, None] - p, axis=2).ravel() for p in (hexagons.centres(places), prototypes))
    assert np.corrcoef(on_grid, in_sound)[0, 1] > 0.95
    assert np.bincount(best_cells(vectors, prototypes, np.ones(10, np.float32)), minlength=40).min() > 15


def test_training_follows_the_weights():
    random = np.random.default_rng(0)
    kinds = np.arange(400) % 2
    vectors = np.column_stack([0.1 * kinds, random.normal(size=(400, 5))]).astype(np.float32)
    weights = np.array([1, 0, 0, 0, 0, 0], np.float32)
    homes = best_cells(vectors, train_map(vectors, weights, hexagons.island(7), seed=0), weights)
    assert not set(homes[kinds == 0]) & set(homes[kinds == 1])


@given(seeds)
def test_the_best_cell_is_the_nearest(seed):
    metric, _ = random_metric(seed)
    distances = metric.to_all(np.arange(10)).T
    best = best_cells(metric.vectors, metric.vectors[:10], metric.weights)
    np.testing.assert_allclose(distances[np.arange(80), best], distances.min(axis=1), atol=1e-3)


@given(seeds, st.integers(1, 60))
def test_regions_are_connected(seed, cells):
    metric, _ = random_metric(seed)
    places = hexagons.island(cells)
    regions = find_regions(metric.vectors[:cells], metric.weights, places)
    for region in set(regions):
        left = set(map(tuple, places[regions == region].tolist()))
        reached = {left.pop()}
        while touching := left & hexagons.rim(reached):
            reached |= touching
            left -= touching
        assert not left

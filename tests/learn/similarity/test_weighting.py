import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn.map.som import best_cells
from playlistgen.learn.similarity import weighting
from playlistgen.learn.similarity.weighting import JudgedPoints, facet_means, fit_weights

from support.metrics import seeds

SIZES = [3, 5, 4]
EVEN = np.ones(12, np.float32)
FLOOR = EVEN / 20


def judged_by(hearing, seed, count):
    """Songs put in the cell that is nearest by the weights `hearing`."""
    random = np.random.default_rng(seed)
    prototypes, songs = (random.normal(0, 12**-0.5, (rows, 12)).astype(np.float32) for rows in (8, count))
    targets = best_cells(songs, prototypes, hearing)
    return JudgedPoints(songs, targets, np.arange(8) != targets[:, None]), prototypes


@pytest.mark.parametrize("facet", range(3))
def test_the_facet_that_the_listener_hears_is_found(facet):
    judged, prototypes = judged_by(np.repeat(np.arange(3) == facet, SIZES).astype(np.float32), facet, 30)
    weights = fit_weights(judged, prototypes, SIZES, EVEN, FLOOR)
    assert facet_means(weights, SIZES)[facet] > 2.4
    assert (best_cells(judged.points, prototypes, weights) == judged.targets).mean() > 0.9


@given(seeds, st.integers(1, 60))
def test_contradictory_judgements_still_give_valid_weights(seed, count):
    judged, prototypes = judged_by(EVEN, seed, count)
    targets = np.random.default_rng(seed).integers(8, size=count)
    weights = fit_weights(
        JudgedPoints(judged.points, targets, np.arange(8) != targets[:, None]), prototypes, SIZES, EVEN, FLOOR
    )
    assert weights.min() >= 0.0499
    assert facet_means(weights, SIZES).sum() == pytest.approx(3, abs=1e-4)


def test_judgements_that_hold_already_change_nothing():
    _, prototypes = judged_by(EVEN, 0, 1)
    judged = JudgedPoints(prototypes, np.arange(8), ~np.eye(8, dtype=bool))
    np.testing.assert_allclose(fit_weights(judged, prototypes, SIZES, EVEN, FLOOR), EVEN, atol=1e-5)


def test_a_failure_of_the_solver_is_logged_and_the_weights_stay(monkeypatch, caplog):
    monkeypatch.setattr(weighting.daqp, "solve", lambda *_, **__: (None, None, -1, {}))
    judged, prototypes = judged_by(np.repeat([1, 0, 0], SIZES).astype(np.float32), 0, 10)
    np.testing.assert_allclose(fit_weights(judged, prototypes, SIZES, EVEN, FLOOR), EVEN)
    assert caplog.record_tuples[0][1:] == (logging.WARNING, "The weight solver failed on 10 judgements.")

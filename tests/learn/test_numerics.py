import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import GAMMA, Metric, facet_sums, fit_scaling, nearest, project
from playlistgen.learn.stations import is_adventure, svm

seeds = st.integers(0, 10**6)


def random_metric(seed, songs=80, values=12):
    random = np.random.default_rng(seed)
    vectors = random.normal(0, values**-0.5, (songs, values)).astype(np.float32)
    return Metric(vectors, random.uniform(0, 2, values).astype(np.float32)), random


@given(seeds, st.integers(2, 50))
def test_projection_is_unit_length_and_ignores_units(seed, songs):
    random = np.random.default_rng(seed)
    raw = random.normal(size=(songs, 9)).astype(np.float32)
    raw[:, 0] = 7  # a constant must not divide by zero
    rescaled = (raw * random.uniform(0.1, 100, 9)).astype(np.float32)
    vectors = project(raw, *fit_scaling(raw), [2, 7])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(project(rescaled, *fit_scaling(rescaled), [2, 7]), vectors, atol=1e-3)


def test_a_large_facet_has_no_more_say_than_a_small_one():
    raw = np.random.default_rng(0).normal(size=(4000, 220)).astype(np.float32)
    shares = facet_sums(project(raw, *fit_scaling(raw), [20, 200]) ** 2, [20, 200]).mean(axis=0)
    assert shares == pytest.approx([0.5, 0.5], abs=0.02)


@given(seeds)
def test_distances_match_the_definition(seed):
    metric, _ = random_metric(seed)
    literal = ((metric.vectors[:5, None] - metric.vectors) ** 2 * metric.weights).sum(axis=2)
    np.testing.assert_allclose(metric.to_all(np.arange(5)), literal, atol=1e-5)


@given(seeds)
def test_cached_kernel_rows_give_scikit_learns_own_decision_values(seed):
    metric, random = random_metric(seed)
    for count in (6, 12):  # the second round reuses rows of the first
        weights = (random.uniform(0.2, 3, count) * np.resize([1, -1], count)).astype(np.float32)
        ours = svm.decision_values(metric, svm.Examples(np.arange(count), weights), np.arange(0))
        stretched = metric.stretched(np.arange(80))
        model = SVC(C=svm.COST, gamma=GAMMA).fit(stretched[:count], weights > 0, np.abs(weights))
        np.testing.assert_allclose(ours, model.decision_function(stretched), atol=1e-4)


@given(seeds, st.integers(2, 30))
def test_condensing_keeps_the_weight_of_each_side(seed, most):
    metric, random = random_metric(seed)
    weights = random.choice(np.array([3, -3], np.float32), 70)
    few = svm.condense(metric, svm.Examples(np.arange(70), weights), most)
    assert len(few.rows) <= most
    for side in (np.maximum, np.minimum):
        assert side(few.weights, 0).sum() == side(weights, 0).sum()


def test_mutual_proximity_demotes_a_hub():
    vectors = np.random.default_rng(0).normal(size=(200, 60)).astype(np.float32)
    vectors[0] *= 0.5  # near the centre, and so near everything
    metric, everyone = Metric(vectors, np.ones(60, np.float32)), np.arange(200)

    def lists_with_the_hub(sample):
        return sum(0 in nearest(metric, row, everyone[everyone != row], sample)[:5] for row in range(1, 200))

    assert lists_with_the_hub(everyone) < lists_with_the_hub(everyone[:0]) / 2


@given(seeds)
def test_lottery_tickets_do_not_depend_on_other_songs(seed):
    tickets = stable_random(np.arange(2000), seed)
    assert (stable_random(np.arange(500, 600), seed) == tickets[500:600]).all()
    assert tickets.mean() == pytest.approx(0.5, abs=0.04)


@given(st.lists(st.integers(-50, 50), max_size=30), st.integers(0, 40))
def test_smallest(values, count):
    array = np.array(values, np.float32)
    assert array[smallest(array, count)].tolist() == sorted(values)[:count]


@given(st.floats(0, 1))
def test_adventures_come_at_their_share(share):
    assert sum(is_adventure(turn, share) for turn in range(100)) == pytest.approx(100 * share, abs=1)

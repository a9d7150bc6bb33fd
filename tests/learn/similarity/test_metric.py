import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.neighbours import nearest
from playlistgen.learn.similarity.packed import PackedVectors
from playlistgen.learn.similarity.scaling import facet_sums, fit_scaling, project

from support.metrics import random_metric, seeds


@given(seeds, st.integers(2, 50))
def test_projection_ignores_units_and_no_facet_depends_on_another(seed, songs):
    random = np.random.default_rng(seed)
    raw = random.normal(size=(songs, 9)).astype(np.float32)
    raw[:, :2] = 7  # a constant facet must not divide by zero
    rescaled = (raw * random.uniform(0.1, 100, 9)).astype(np.float32)
    vectors = project(raw, *fit_scaling(raw), [2, 3, 4])
    assert not vectors[:, :2].any()
    np.testing.assert_allclose(project(rescaled, *fit_scaling(rescaled), [2, 3, 4]), vectors, atol=2e-3)
    raw[:, 5:] = random.normal(size=(songs, 4))
    assert (project(raw, *fit_scaling(raw), [2, 3, 4])[:, :5] == vectors[:, :5]).all()


def test_a_large_facet_has_no_more_say_than_a_small_one():
    raw = np.random.default_rng(0).normal(size=(4000, 220)).astype(np.float32)
    shares = facet_sums(project(raw, *fit_scaling(raw), [20, 200]) ** 2, [20, 200]).mean(axis=0)
    assert shares == pytest.approx([0.5, 0.5], abs=0.02)


@given(seeds)
def test_distances_match_the_definition(seed):
    metric, _ = random_metric(seed)
    literal = ((metric.vectors[:5][:, None] - metric.vectors[:]) ** 2 * metric.weights).sum(axis=2)
    np.testing.assert_allclose(metric.between(np.arange(5), np.arange(80)), literal, atol=1e-5)
    np.testing.assert_allclose(metric.to_all(np.arange(5)), literal, atol=3e-3)


def test_mutual_proximity_demotes_a_hub():
    vectors = np.random.default_rng(0).normal(size=(200, 60)).astype(np.float32)
    vectors[0] *= 0.5  # near the centre, and so near everything
    metric, everyone = Metric(PackedVectors.of(vectors), np.ones(60, np.float32)), np.arange(200)

    def lists_with_the_hub(sample):
        return sum(0 in nearest(metric, row, everyone[everyone != row], sample)[:5] for row in range(1, 200))

    assert lists_with_the_hub(everyone) < lists_with_the_hub(everyone[:0]) / 2

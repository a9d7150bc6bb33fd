import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from playlistgen.learn.similarity.metric import GAMMA
from playlistgen.learn.stations import svm
from playlistgen.learn.stations.parameters import Parameters

from support.metrics import random_metric, seeds


@given(seeds)
def test_cached_kernel_rows_give_scikit_learns_own_decision_values(seed):
    metric, random = random_metric(seed)
    for count in (6, 12):  # the second round reuses rows of the first
        weights = (random.uniform(0.2, 3, count) * np.resize([1, -1], count)).astype(np.float32)
        ours = svm.decision_values(metric, svm.Examples(np.arange(count), weights), np.arange(0), Parameters())
        stretched = metric.stretched(np.arange(80))
        model = SVC(C=Parameters().cost, gamma=GAMMA, tol=svm.TOLERANCE).fit(
            stretched[:count], weights > 0, np.abs(weights)
        )
        np.testing.assert_allclose(ours, model.decision_function(stretched), atol=1e-4)


@given(seeds, st.integers(2, 30))
def test_condensing_keeps_the_weight_of_each_side(seed, most):
    metric, random = random_metric(seed)
    weights = random.choice(np.array([3, -3], np.float32), 70)
    few = svm.condense(metric, svm.Examples(np.arange(70), weights), most)
    assert len(few.rows) <= most
    for side in (np.maximum, np.minimum):
        assert side(few.weights, 0).sum() == side(weights, 0).sum()

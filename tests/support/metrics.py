"""Random metrics for property tests."""

import numpy as np
from hypothesis import strategies as st

from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.packed import PackedVectors

seeds = st.integers(0, 10**6)


def random_metric(seed, songs=80, values=12):
    random = np.random.default_rng(seed)
    vectors = random.normal(0, values**-0.5, (songs, values)).astype(np.float32)
    return Metric(PackedVectors.of(vectors), random.uniform(0, 2, values).astype(np.float32)), random

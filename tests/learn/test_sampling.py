import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn.sampling import smallest, stable_random

from support.metrics import seeds


@given(seeds)
def test_stable_random_numbers_do_not_depend_on_other_songs(seed):
    tickets = stable_random(np.arange(2000), seed)
    assert (stable_random(np.arange(500, 600), seed) == tickets[500:600]).all()
    assert tickets.mean() == pytest.approx(0.5, abs=0.04)


@given(st.lists(st.integers(-50, 50), max_size=30), st.integers(0, 40))
def test_smallest(values, count):
    array = np.array(values, np.float32)
    assert array[smallest(array, count)].tolist() == sorted(values)[:count]

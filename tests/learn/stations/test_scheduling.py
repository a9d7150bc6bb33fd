import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn.stations.scheduling import Turn, falls_due, plan_turns

TOLERATED_MISSES = 0.12


@given(st.floats(0, 1), st.integers(0, 10**6))
def test_turns_fall_due_at_their_share(share, first):
    assert sum(falls_due(first + turn, share) for turn in range(100)) == pytest.approx(100 * share, abs=1.01)


@given(st.floats(0, 1), st.integers(0, 10**6))
def test_liked_songs_return_as_often_as_keeps_the_skips_down(misses, first):
    new_share = plan_turns(first, [misses] * 100, 0, 0, False, TOLERATED_MISSES).count(Turn.NEW) / 100
    assert new_share * misses <= TOLERATED_MISSES + 0.011
    assert new_share >= min(0.9, TOLERATED_MISSES / max(misses, 0.01)) - 0.011


def test_a_liked_song_comes_first_when_the_mood_is_in_doubt():
    assert plan_turns(0, [0.0] * 3, 0, 0, True, TOLERATED_MISSES) == [Turn.RETURN, Turn.NEW, Turn.NEW]


@given(st.floats(0, 0.7), st.floats(0, 0.6), st.integers(0, 10**6))
def test_favourites_take_their_share_and_leave_adventure_its_own(favourites, adventure, first):
    turns = plan_turns(first, [0.0] * 200, favourites, adventure, False, TOLERATED_MISSES)
    assert turns.count(Turn.FAVOURITE) == pytest.approx(200 * favourites, abs=1.01)
    assert turns.count(Turn.ADVENTURE) == pytest.approx(200 * (1 - favourites) * adventure, abs=2)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.packed import PackedVectors
from playlistgen.learn.stations.following import Sitting, follow, next_corner
from playlistgen.learn.stations.habits import Occasions, opening_shares
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.svm import Examples

from support.metrics import random_metric, seeds
from support.planted import clusters

KINDS = 4
USUAL = Parameters()
NO_SEEDS = np.empty(0, np.int64)


@pytest.fixture
def metric():
    vectors = clusters(KINDS, 50)
    vectors = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0) / vectors.shape[1] ** 0.5
    return Metric(PackedVectors.of(vectors), np.ones(vectors.shape[1], np.float32))


def sitting(labels):
    """`labels` are like "0+ 1-": a play of the first kind, then a skip of the second. Each is another song."""
    rows = [KINDS * number + int(label[0]) for number, label in enumerate(labels.split())]
    weights = [1 if label[1] == "+" else -1 for label in labels.split()]
    return Sitting(Examples(np.array(rows, np.int64), np.array(weights, np.float32)))


TWO_MOODS = [sitting("1- 0+ 0+ 0+ 1- 0+"), sitting("0- 0- 1+ 1+ 1+ 1+"), sitting("1- 0+ 0+ 0+")]


@pytest.mark.parametrize(
    ("present", "wanted"),
    [("0+", 0), ("0-", 1), ("0+ 0+ 0+ 0- 0+", 0), ("0+ 0+ 0+ 0- 0- 1+", 1), ("0- 1- 2+", 2)],
)
def test_the_mood_is_read_from_the_latest_labels(metric, present, wanted):
    moment = follow(metric, TWO_MOODS, sitting(present), NO_SEEDS, USUAL)
    assert set(moment.moods.labels[moment.in_mood].accepted % KINDS) == {wanted}


def test_skipping_every_known_mood_starts_a_search(metric):
    assert [
        follow(metric, TWO_MOODS, sitting(skips), NO_SEEDS, USUAL).searching for skips in ("0-", "0- 1- 0- 1-")
    ] == [
        False,
        True,
    ]


def test_a_skip_in_another_mood_hardly_counts_in_the_lasting_taste(metric):
    moment = follow(metric, [*TWO_MOODS, sitting("0+ 3- 0+")], sitting(""), NO_SEEDS, USUAL)
    labels = moment.moods.labels
    relevances = moment.lasting_relevances()
    assert relevances[(labels.weights < 0) & (labels.rows % KINDS < 2)].max() < 0.2
    assert relevances[labels.rows % KINDS == 3].min() > 0.8


def test_each_corner_is_unlike_those_that_were_skipped(metric):
    skips = Examples.none()
    for _ in range(KINDS):
        skips += Examples.alike(next_corner(metric, np.arange(40), np.arange(40, 200), skips, USUAL.ruled_out_at), -1)
    assert set(skips.rows % KINDS) == set(range(KINDS))
    assert skips.rows.max() < 40


@given(seeds, st.lists(st.integers(0, 70), min_size=1, max_size=4))
def test_any_history_is_followed(seed, lengths):
    metric, random = random_metric(seed)
    *earlier, present = (
        Sitting(Examples(random.integers(80, size=length), random.uniform(-1, 1, length).astype(np.float32)))
        for length in lengths
    )
    moment = follow(metric, earlier, present, NO_SEEDS, USUAL)
    for relevances in (moment.relevances(random.random(sum(lengths)) < 0.3), moment.lasting_relevances()):
        assert len(relevances) == sum(lengths)
        assert ((relevances >= 0) & (relevances <= 1)).all()
    assert 0 <= moment.miss_rate() <= 1
    assert moment.in_mood[len(moment.in_mood) - len(moment.spell.rows) :].all()


@pytest.mark.parametrize("habit", ["hour", "weekend"])
@pytest.mark.parametrize("mood", [0, 1])
def test_a_habit_foretells_the_mood(habit, mood):
    random = np.random.default_rng(0)
    moods = np.append(random.integers(2, size=14), mood)
    other = random.integers(2, size=15)
    evenings, weekends = (moods, other) if habit == "hour" else (other, moods)
    assert opening_shares(Occasions(8.0 + 12 * evenings, weekends > 0), moods[:-1], 2, USUAL.habit_odds)[mood] > 0.8


def test_without_a_habit_the_usual_mood_leads():
    random = np.random.default_rng(0)
    leaders = [
        opening_shares(
            Occasions(random.uniform(0, 24, 31), random.random(31) < 0.3),
            (random.random(30) < 0.2).astype(int),
            2,
            USUAL.habit_odds,
        ).argmax()
        for _ in range(50)
    ]
    assert np.mean(leaders) <= 0.06

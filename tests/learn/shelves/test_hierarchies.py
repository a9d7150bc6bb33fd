from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.evaluation.clustering import (
    agglomerate,
    cosine_and_gradient,
    directions,
    learn_weights,
    members,
    sample_triples,
)
from playlistgen.learn.shelves import classifying
from playlistgen.learn.shelves.classifying import CalibratedSvm, HeldOut, ShelfExamples
from playlistgen.learn.shelves.hierarchies import Hierarchy, Utility, tuned
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.packed import PackedVectors

SEEDS = st.integers(0, 10**6)
# 1 and 2 are parents; 3 and 4 lie under 1, and 5 under 2.
TREE = Hierarchy(np.array([0, 0, 0, 1, 1, 2]))


def unit_vectors(random, count, size=6):
    return directions(random.normal(size=(count, size)).astype("f4"), np.ones(size, "f4"))


def random_tree(random, size):
    return Hierarchy(np.array([0, *(random.integers(node) for node in range(1, size))]))


def literal_ihac(vectors, triples):
    clusters, made = [{item} for item in range(len(vectors))], []

    def cost(pair):
        violated = sum(
            (z in second) and ((x in first) != (y in first)) and not {x, y} & second
            for first, second in (pair, pair[::-1])
            for x, y, z in triples.tolist()
        )
        return violated, -np.mean([vectors[a] @ vectors[b] for a in pair[0] for b in pair[1]])

    while len(clusters) > 1:
        first, second = min(combinations(clusters, 2), key=cost)
        clusters = [cluster for cluster in clusters if cluster not in (first, second)] + [first | second]
        made.append(first | second)
    return made


@given(SEEDS, st.integers(3, 11), st.integers(0, 25))
def test_fast_clustering_merges_as_the_literal_algorithm_does(seed, count, rules):
    random = np.random.default_rng(seed)
    vectors = unit_vectors(random, count)
    triples = np.array([random.permutation(count)[:3] for _ in range(rules)], np.int64).reshape(-1, 3)
    held = members(agglomerate(vectors, np.ones(count, np.int64), triples))[count:]
    assert [set(np.flatnonzero(cluster)) for cluster in held] == literal_ihac(vectors, triples)


@given(SEEDS)
def test_a_summary_merges_as_its_songs_would(seed):
    random = np.random.default_rng(seed)
    vectors, sizes, none = unit_vectors(random, 6), random.integers(1, 5, 6), np.empty((0, 3), np.int64)
    whole = members(agglomerate(np.repeat(vectors, sizes, axis=0), np.ones(sizes.sum(), np.int64), none))
    assert (np.repeat(members(agglomerate(vectors, sizes, none)), sizes, axis=1)[-5:] == whole[-5:]).all()


@given(SEEDS)
def test_every_triple_is_one_that_the_tree_implies(seed):
    random = np.random.default_rng(seed)
    tree = random_tree(random, 8)
    nodes = np.append(random.integers(1, 8, 20), [1, 1, 0])
    x, y, z = nodes[sample_triples(tree, nodes, 200, random).T]
    assert len(x)
    assert (tree.holds[:, x] & tree.holds[:, y] & ~tree.holds[:, z]).any(axis=0).all()


@given(SEEDS)
def test_the_gradient_of_the_weighted_cosine_is_the_numerical_one(seed):
    random = np.random.default_rng(seed)
    left, right, weights = *random.normal(size=(2, 6)), random.uniform(0.5, 2, 6)

    def cosine(w):
        return (left * right) @ w / np.sqrt((left**2 @ w) * (right**2 @ w))

    numerical = [(cosine(weights + step) - cosine(weights - step)) / 2e-5 for step in 1e-5 * np.eye(6)]
    (value,), (gradient,) = cosine_and_gradient(left[None], right[None], weights)
    assert [value, *gradient] == pytest.approx([cosine(weights), *numerical], abs=1e-5)


def test_weights_go_to_the_values_that_the_shelves_follow():
    random, nodes = np.random.default_rng(0), np.repeat([3, 4, 5], 20)
    vectors = random.normal(size=(60, 12)).astype("f4")
    vectors[np.arange(60), nodes - 3] += 2
    weights = learn_weights(vectors, sample_triples(TREE, nodes, 2000, random), random)
    assert (weights[:3].min() > weights[3:].max(), weights.min() >= 0, weights.mean()) == (True, True, pytest.approx(1))


@given(SEEDS, st.floats(0.05, 5), st.floats(-9, 0))
def test_the_decision_has_the_highest_expected_utility(seed, gamma, loss):
    random = np.random.default_rng(seed)
    tree, chances = random_tree(random, 7), random.dirichlet(np.full(7, 0.5))
    expected = np.full(7, loss)
    for true, chance in enumerate(chances):
        node, steps = true, 0
        while True:
            expected[node] += chance * (np.exp(-gamma * steps) - loss)
            if not node:
                break
            node = tree.parents[node]
            steps += 1 if node else 2
    assert expected[Utility(gamma, loss).decide(tree, chances[None])[0]] == pytest.approx(expected.max())


def test_a_song_in_doubt_goes_up_unless_the_listener_is_bold():
    chances = np.array([[0, 0, 0, 0.5, 0.45, 0.05], [0, 0, 0, 0.3, 0.3, 0.4], [0, 0, 0, 0.02, 0.02, 0.96]])
    assert [Utility.of_listener(bold).decide(TREE, chances).tolist() for bold in (0, 1)] == [[1, 0, 5], [3, 5, 5]]


def test_tuning_holds_back_an_overconfident_classifier_and_leaves_a_sound_one():
    listener, sure = Utility.of_listener(0.3), np.tile([0, 0, 0, 0.99, 0.01, 0], (200, 1))
    assert tuned(listener, TREE, HeldOut(sure, np.full(200, 3))) == listener
    assert tuned(listener, TREE, HeldOut(sure, np.tile([3, 4], 100))).decide(TREE, sure[:1]) == [1]


def test_held_out_probabilities_are_those_of_retraining_without_the_group(monkeypatch):
    monkeypatch.setattr(classifying, "_SHARPNESSES", [10])
    monkeypatch.setattr(classifying, "_SHELF_SIZES", (6, 15))  # so that both have the same kernel
    monkeypatch.setattr(classifying, "_FEW", 6)  # so that the smaller shelf is not raised
    monkeypatch.setattr(classifying, "_CENTRING", 0)  # which is taken from the whole model
    held_out = trained_on(np.arange(18)).held_out
    without = trained_on(np.arange(2, 18))
    np.testing.assert_allclose(held_out.probabilities[:2], without.probabilities(np.arange(2)), atol=1e-3)


def trained_on(filed):
    """Three shelves of six, held out in pairs, with twelve more songs as the background."""
    vectors = unit_vectors(np.random.default_rng(0), 30)
    nobody = filed[:0]
    examples = ShelfExamples(filed, 3 + filed // 6, filed // 2, nobody, np.zeros((0, 6), bool), np.arange(18, 30))
    return CalibratedSvm(
        Metric(PackedVectors.of(vectors), np.ones(vectors.shape[1], np.float32)), examples, np.arange(30) % 7, 0.2
    )


def test_fewer_support_vectors_say_the_same_of_themselves(monkeypatch):
    whole = trained_on(np.arange(18)).probabilities(np.arange(20))
    monkeypatch.setattr(classifying, "_MOST_KERNEL_VALUES", 0)
    monkeypatch.setattr(classifying, "_FEWEST_SUPPORTS", 20)
    monkeypatch.setattr(classifying, "_CENTRING", 0)
    reduced = trained_on(np.arange(18))
    assert len(reduced._support) == 20
    assert reduced.probabilities(np.arange(18)).argmax(axis=1).tolist() == whole[:18].argmax(axis=1).tolist()

"""Hierarchies: the node of highest expected utility, must-link-before triples, and clustering that heeds them.

Node 0 is the root, and every parent comes before its children.

A triple (x, y, z) says that x and y belong together at a lower level than either does with z.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.shelves.classifying import HeldOut

_PARENT_WORTHS = (1e-3, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# An overconfident classifier is held back only by an enormous loss.
_LOSSES = (0.0, -0.5, -2.0, -30.0, -1e3, -1e5)

TRIPLES = 20_000
_STEPS = 60
_BATCH = 512
_STEP_SIZE = 0.008

# More than two cosines can differ by.
_VIOLATION = 4.0


class Hierarchy:
    def __init__(self, parents: Ints) -> None:
        self.parents = parents
        self.holds: Mask = np.eye(len(parents), dtype=bool)  # [a, b]: a is b, or lies on b's path to the root
        for node in range(1, len(parents)):
            self.holds[:, node] |= self.holds[:, parents[node]]
        self.depths: Ints = self.holds.sum(axis=0) - 1

    def __len__(self) -> int:
        return len(self.parents)


class Utility(NamedTuple):
    """A place on the true node's path is worth exp(-gamma · steps above it), and any other is worth `loss`.

    The step up to the root counts twice, since a song on no shelf is sought among all the others there.
    """

    gamma: float
    loss: float

    @classmethod
    def of_listener(cls, boldness: float) -> "Utility":
        """From 0, for whom a parent shelf is nearly as good as the right one, to 1, for whom it is no use."""
        return cls(-math.log(np.interp(boldness, (0, 0.5, 1), (0.85, 0.6, _PARENT_WORTHS[0]))), 0.0)

    def of(self, tree: Hierarchy, placed: Ints, true: Ints) -> Floats:
        steps = np.abs(tree.depths[true] - tree.depths[placed]) + ((placed == 0) & (true != 0))
        return np.where(tree.holds[placed, true], np.exp(-self.gamma * steps), self.loss)

    def decider(self, tree: Hierarchy) -> Callable[[Floats], Ints]:
        """From (songs, nodes) to a node for each song. Less the loss, which changes no choice, the table is sparse."""
        from scipy.sparse import csr_array  # slow to import

        placed, true = np.nonzero(tree.holds)
        table = csr_array((self.of(tree, placed, true) - self.loss, (placed, true)), shape=tree.holds.shape)
        return lambda probabilities: np.asarray((table @ probabilities.T).argmax(axis=0), np.int64)

    def decide(self, tree: Hierarchy, probabilities: Floats) -> Ints:
        return self.decider(tree)(probabilities)


def tuned(listener: Utility, tree: Hierarchy, held_out: HeldOut) -> Utility:
    """The utility to decide by: the listener's, unless another serves them clearly better on held-out songs."""
    if len(held_out.nodes) < 2:
        return listener

    def served(deciding: Utility) -> Floats:
        return listener.of(tree, deciding.decide(tree, held_out.probabilities), held_out.nodes)

    baseline = served(listener)

    def sure_gain(deciding: Utility) -> float:
        gains = np.append(served(deciding) - baseline, -1)  # a few songs that all went well prove little
        return float(gains.mean() - 2 * gains.std(ddof=1) / len(gains) ** 0.5)

    others = (Utility(-math.log(worth), loss) for worth, loss in product(_PARENT_WORTHS, _LOSSES))
    best = max(sorted(others, key=lambda other: math.dist(other, listener)), key=sure_gain)
    return best if sure_gain(best) > 0 else listener


def sample_triples(tree: Hierarchy, nodes: Ints, count: int, random: np.random.Generator) -> Ints:
    """(triples, 3) positions in `nodes`: two from under a node, and one from as close outside it as there is any."""
    pools = []
    for node in range(1, len(tree)):
        inside = tree.holds[node, nodes]
        above = tree.parents[node]
        while not (outside := tree.holds[above, nodes] & ~inside).any() and above:
            above = tree.parents[above]
        if inside.sum() > 1 and outside.any():
            pools.append((np.flatnonzero(inside), np.flatnonzero(outside)))
    total = sum(len(inside) for inside, _ in pools)
    triples = [np.empty((0, 3), np.int64)]
    for inside, outside in pools:
        share = -(-count * len(inside) // total)
        first = random.integers(len(inside), size=share)
        second = (first + random.integers(1, len(inside), share)) % len(inside)
        pairs = np.sort(inside[np.stack([first, second], axis=1)], axis=1)
        triples.append(np.column_stack([pairs, random.choice(outside, share)]))
    return np.unique(np.concatenate(triples), axis=0)


def directions(vectors: Floats, weights: Floats, out: Floats | None = None) -> Floats:
    """Vectors whose dot product is the weighted cosine."""
    stretched = np.multiply(vectors, np.sqrt(weights), out=out)
    stretched /= np.sqrt(np.einsum("ij,ij->i", stretched, stretched) + 1e-24)[:, None]
    return np.asarray(stretched, np.float32)


def cosine_and_gradient(left: Floats, right: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """For pairs of rows: (pairs,) weighted cosines, and (pairs, values) their derivatives by the weights."""
    left, right = (np.asarray(v / np.sqrt(v**2 @ weights + 1e-12)[:, None], np.float32) for v in (left, right))
    cosines = (left * right) @ weights
    return cosines, left * right - cosines[:, None] * (left**2 + right**2) / 2


def learn_weights(vectors: Floats, triples: Ints, random: np.random.Generator) -> Floats:
    """Gradient steps on the violated triples of one batch after another. The weights stay ≥ 0 and average 1.

    There are few steps, because weights that satisfy every triple have only learned the filed songs by heart.
    """
    weights = np.ones(vectors.shape[1], np.float32)
    for _ in range(_STEPS if len(triples) else 0):
        batch = triples[random.integers(len(triples), size=_BATCH)]
        batch[::2, :2] = batch[::2, 1::-1]  # x and y have the same standing
        x, y, z = vectors[batch.T]
        together, pull = cosine_and_gradient(x, y, weights)
        apart, push = cosine_and_gradient(x, z, weights)
        gradient = (pull - push)[together <= apart].sum(axis=0)
        weights = np.maximum(weights + _STEP_SIZE * gradient / (gradient.std() + 1e-12), 0)
        weights /= weights.mean()
    return weights


def _count(violations: Ints, triples: Ints, sign: int) -> None:
    for linked in (triples[:, 0], triples[:, 1]):
        np.add.at(violations, (linked, triples[:, 2]), sign)
        np.add.at(violations, (triples[:, 2], linked), sign)


def agglomerate(means: Floats, sizes: Ints, triples: Ints) -> Ints:
    """(items - 1, 2) merges, of which the nth makes cluster `items + n`.

    An item is `size` unit vectors with this mean. A triple counts until two of its members meet.
    """
    count = len(means)
    sizes = sizes.astype(np.float64)
    likeness = means.astype(np.float64) @ means.T
    violations = np.zeros((count, count), np.int64)
    _count(violations, triples := triples.copy(), 1)
    costs = _VIOLATION * violations - likeness
    np.fill_diagonal(costs, np.inf)
    names = np.arange(count)
    gone = np.zeros(count, bool)
    merges = np.zeros((max(count - 1, 0), 2), np.int64)
    for step in range(count - 1):
        kept, other = divmod(int(costs.argmin()), count)
        merges[step] = names[[kept, other]]
        names[kept] = count + step
        gone[other] = True
        settled = (triples == kept).any(axis=1) & (triples == other).any(axis=1)
        _count(violations, triples[settled], -1)
        triples = triples[~settled]
        triples[triples == other] = kept
        violations[kept] = violations[:, kept] = violations[kept] + violations[other]
        likeness[kept] = likeness[:, kept] = np.average(likeness[[kept, other]], axis=0, weights=sizes[[kept, other]])
        sizes[kept] += sizes[other]
        costs[kept] = costs[:, kept] = np.where(gone, np.inf, _VIOLATION * violations[kept] - likeness[kept])
        costs[other] = costs[:, other] = costs[kept, kept] = np.inf
    return merges


def members(merges: Ints) -> Mask:
    """(clusters, items): what each cluster holds, from the single items up to the whole."""
    held = np.eye(2 * len(merges) + 1, len(merges) + 1, dtype=bool)
    for cluster, pair in enumerate(merges, len(merges) + 1):
        held[cluster] = held[pair].any(axis=0)
    return held

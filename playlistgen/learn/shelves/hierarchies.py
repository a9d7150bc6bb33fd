"""Hierarchies, and the node of highest expected utility.

Node 0 is the root, and every parent comes before its children.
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

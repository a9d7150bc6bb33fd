"""A tree as arrays. Node 0 is the root, and every parent comes before its children."""

import numpy as np

from playlistgen.domain import Ints, Mask


class Hierarchy:
    def __init__(self, parents: Ints) -> None:
        self.parents = parents
        self.holds: Mask = np.eye(len(parents), dtype=bool)  # [a, b]: a is b, or lies on b's path to the root
        for node in range(1, len(parents)):
            self.holds[:, node] |= self.holds[:, parents[node]]
        self.depths: Ints = self.holds.sum(axis=0) - 1

    def __len__(self) -> int:
        return len(self.parents)

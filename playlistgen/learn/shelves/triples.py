"""Must-link-before triples from a hierarchy, and the weights that they teach (mHAC; Bade and Nürnberger).

A triple (x, y, z) says that x and y belong together at a lower level than either does with z.
"""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.shelves.hierarchy import Hierarchy

TRIPLES = 20_000
_STEPS = 60
_BATCH = 512
_STEP_SIZE = 0.008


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

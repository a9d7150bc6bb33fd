"""The slides' clustering under must-link-before triples.

A triple (x, y, z) says that x and y belong together at a lower level than either does with z.
"""

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.shelves.hierarchies import Hierarchy

TRIPLES = 20_000
_STEPS = 60
_BATCH = 512
_STEP_SIZE = 0.008

# More than two cosines can differ by.
_VIOLATION = 4.0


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

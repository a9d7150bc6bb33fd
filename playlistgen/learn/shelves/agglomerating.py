"""Average-link clustering that takes the merge which violates the fewest triples, and then the closest (iHAC)."""

import numpy as np

from playlistgen.domain import Floats, Ints, Mask

# More than two cosines can differ by.
_VIOLATION = 4.0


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

"""The product's way of learning from moves on the map, and two baselines."""

from collections.abc import Callable, Sequence

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.map import best_cells, place
from playlistgen.learn.similarity import JudgedPoints, constraint_rows, fit_weights, nearest_point, weight_floor

# (vectors, prototypes, moves so far, the last weights) to (weights, the cell of each vector).
Method = Callable[[Floats, Floats, JudgedPoints, Floats], tuple[Floats, Ints]]

_STRICTLY = 1e-6
_HEURISTIC_RATE = 0.1
_HEURISTIC_STEPS = 50


def product(facet_sizes: Sequence[int], start: Floats | None = None) -> Method:
    def learn(vectors: Floats, prototypes: Floats, moves: JudgedPoints, last: Floats) -> tuple[Floats, Ints]:
        usual = np.ones_like(last) if start is None else start
        weights = fit_weights(moves, prototypes, facet_sizes, usual, weight_floor(usual, len(moves.points)))
        return weights, place(vectors, prototypes, weights, moves)

    return learn


def slides(
    vectors: Floats, prototypes: Floats, moves: JudgedPoints, last: Floats, start: Floats | None = None
) -> tuple[Floats, Ints]:
    """The slides' programme: least Σ(w - start)², w ≥ 0, Σw constant, and no slack. Infeasible, it changes nothing."""
    start = np.ones_like(last) if start is None else start
    cells = prototypes.astype(np.float64)
    who, rival = np.nonzero(moves.rivals)
    rows = constraint_rows(moves.points[who], cells[moves.targets[who]], cells[rival])
    lower = np.concatenate([-start, [0], _STRICTLY - rows @ start])
    solved = nearest_point(np.vstack([np.ones(len(last)), rows]), lower, np.arange(len(lower)) == len(last))
    weights = np.maximum(start + solved[0], 0).astype(np.float32) if solved else last
    return weights, best_cells(vectors, prototypes, weights)


def heuristic(vectors: Floats, prototypes: Floats, moves: JudgedPoints, last: Floats) -> tuple[Floats, Ints]:
    """Raises the weights in which the latest song is nearer to its cell than to the one that claims it."""
    song = moves.points[-1:]
    target = moves.targets[-1]
    weights = last
    for _ in range(_HEURISTIC_STEPS):
        if (nearest := best_cells(song, prototypes, weights)[0]) == target:
            break
        lean = constraint_rows(song[0], prototypes[target], prototypes[nearest])
        weights = weights * np.exp(_HEURISTIC_RATE * lean / (np.abs(lean).max() + 1e-12)).astype(np.float32)
        weights /= weights.mean()
    return weights, best_cells(vectors, prototypes, weights)

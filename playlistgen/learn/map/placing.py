"""Which cell each song lies in, given the listener's moves."""

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.map.som import best_cells
from playlistgen.learn.similarity.weighting import JudgedPoints


def attractors(prototypes: Floats, weights: Floats, judgements: JudgedPoints) -> tuple[Ints, Floats]:
    """The points that draw songs, each with its cell.

    A move that the weights do not explain serves as a second prototype of its cell, so that the songs most
    like it follow all the same. A "doesn't belong here" chose no cell, so it attracts no songs.
    """
    chosen = judgements.rivals.sum(axis=1) == len(prototypes) - 1
    drawing = chosen & (best_cells(judgements.points, prototypes, weights) != judgements.targets)
    cells = np.append(np.arange(len(prototypes)), judgements.targets[drawing])
    return cells, np.vstack([prototypes, judgements.points[drawing]])


def place(vectors: Floats, prototypes: Floats, weights: Floats, judgements: JudgedPoints) -> Ints:
    """The cell of each vector."""
    cells, points = attractors(prototypes, weights, judgements)
    return cells[best_cells(vectors, points, weights)]

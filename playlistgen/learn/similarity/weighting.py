"""Feature weights from the songs that a listener moved, by quadratic programming.

After Nürnberger and Stober. A song x belongs to cell t rather than c when Σ w·((x - c)² - (x - t)²) > 0,
which is linear in w. Each weight is its start + its facet's change + its own, so that the objective is diagonal:

    minimise    Σ facets (change² / FACET_DISCOUNT + mean of own change²) + Σ cost · (slack + slack² / 10)
    subject to  each facet's mean weight ≥ floor,  the facets' mean weights sum to the number of facets,
                each judgement nearer to its group than to each rival by a margin, less its one slack ≥ 0.

Single weights are raised to the floor afterwards. As constraints they would take most of the time.
"""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import daqp
import numpy as np
from numpy.typing import NDArray

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.scaling import facet_sums

FACET_DISCOUNT = 100.0
MARGIN = 0.04  # between cells
_FIRST_FLOOR, _LOWEST_FLOOR, _HANDFUL = 0.5, 0.01, 8
_FIRST_COST, _TRUSTED_COST, _LEAST_TOTAL_COST = 2.0, 3.0, 0.005
_NEAR_MISS = 0.02
_CURVE = 0.1
_TOLERANCE = MARGIN / 10
_MOST_TRIED = 40
_MOST_ROUNDS = 30
_EQUALITY, _AT_LOWER_LIMIT = 5, 3  # daqp's codes
_NO_LIMIT = 1e30

Doubles = NDArray[np.float64]


class JudgedPoints(NamedTuple):
    points: Floats  # (judgements, values): a song, or the mean of songs moved together
    targets: Ints  # an index into the prototypes for each
    rivals: Mask  # (judgements, cells): the cells that each must beat


def facet_means(weights: Floats, facet_sizes: Sequence[int]) -> Floats:
    return np.asarray(facet_sums(weights, facet_sizes) / np.array(facet_sizes), np.float32)


def weight_floor(usual: Floats, judgements: int) -> Floats:
    """The least weight of each value. A handful of judgements cannot show that a facet does not matter."""
    return np.minimum(usual / 2, np.float32(max(_FIRST_FLOOR * np.exp(-((judgements / _HANDFUL) ** 2)), _LOWEST_FLOOR)))


def constraint_rows(points: Floats, targets: Floats | Doubles, rivals: Floats | Doubles) -> Doubles:
    """Zeros in a point are values that it lacks, which speak for no cell."""
    return np.where(points != 0, (points - rivals) ** 2 - (points - targets) ** 2, 0)


def nearest_point(
    matrix: Doubles, lower: Doubles, equalities: Mask, linear: Doubles | None = None, guess: Mask | None = None
) -> tuple[Doubles, Mask] | None:
    """The x with the least x·x/2 + linear·x for which `matrix @ x >= lower`, and the limits that bind it.

    None if there is no such x. Limits beyond the matrix's rows come first, and bound the first variables
    themselves. A `guess` at those that bind only makes it quicker.
    """
    size = matrix.shape[1]
    upper = np.where(equalities, lower, _NO_LIMIT)
    sense = np.where(equalities, _EQUALITY, 0 if guess is None else guess * _AT_LOWER_LIMIT).astype(np.int32)
    linear = np.zeros(size) if linear is None else linear
    answer, _, status, details = daqp.solve(np.eye(size), linear, matrix, upper, lower, sense, iter_limit=20_000)
    return (np.asarray(answer), details["lam"] != 0) if status > 0 else None


class WeightProgram:
    """Lists a constraint only once it is violated, since few of the judgements × cells ever matter."""

    def __init__(
        self,
        judgements: JudgedPoints,
        prototypes: Floats,
        sizes: Sequence[int],
        start: Floats,
        floor: Floats,
        margin: float = MARGIN,
    ) -> None:
        self._floor = floor
        self._margin = margin
        self._judgements = judgements
        self._cells = prototypes
        self._squares = np.square(prototypes).T
        # Points are of one kind if they lack the same values.
        kinds = {row.tobytes(): row for row in judgements.points != 0}
        self._kinds = np.array(list(kinds.values()))
        self._kind_of = [list(kinds).index(row.tobytes()) for row in judgements.points != 0]
        self._sizes = sizes
        self.weights = self._start = start.astype(np.float64)
        # A facet that the judged songs lack is in no constraint, so it would soak up the weight of all the others.
        has_facet = facet_sums(np.abs(judgements.points), sizes) > 0
        self._freedom = has_facet.mean(axis=0) ** 2
        self._listed = np.zeros_like(judgements.rivals)
        # Which limits bound the last solution: of the slacks, the rivals and the floors.
        self._binding = np.zeros(len(judgements.targets), bool), self._listed.copy(), np.zeros(len(sizes), bool)

    def leads(self) -> Doubles:
        """(judgements, cells): how much nearer each is to its target than to each rival."""
        judged = self._judgements
        weights = self.weights.astype(np.float32)
        distances = ((self._kinds * weights) @ self._squares)[self._kind_of] - 2 * (
            judged.points * weights
        ) @ self._cells.T
        own = distances[np.arange(len(distances)), judged.targets]
        return np.where(judged.rivals, distances - own[:, None], np.inf)

    def fitness(self) -> Doubles:
        """For each judgement, 1 if it is explained, falling towards 0 the farther it misses."""
        return np.asarray(1 / (1 + (np.minimum(self.leads().min(axis=1), 0) / _NEAR_MISS) ** 2))

    def fit(self, costs: Doubles) -> None:
        everyone = np.arange(len(costs))[:, None]
        slacks = None
        for _ in range(_MOST_ROUNDS):
            missing = np.where(
                self._listed, 0, self._margin - self.leads() - (0 if slacks is None else slacks[:, None])
            )
            worst = np.argsort(-missing, axis=1)[:, :2]
            violated = missing[everyone, worst] > _TOLERANCE
            if slacks is not None and not violated.any():
                return
            if slacks is None:  # a first guess: the worst rival binds, or else the slack is zero
                self._binding[0][:] = ~violated[:, 0]
                self._binding[1][everyone, worst[:, :1]] = violated[:, :1]
            self._listed[everyone, worst] |= violated
            if (slacks := self._solve(costs)) is None:
                # The slacks make it always feasible, so this is rounding, and a move must not fail for that.
                logging.getLogger(__name__).warning("The weight solver failed on %d judgements.", len(costs))
                return

    def solution(self) -> Floats:
        """The weights, with those below the floor raised at the cost of the others in their facet."""
        excess = self.weights - self._floor
        raised = np.maximum(excess, 0).astype(np.float32)
        wanted, had = (facet_means(each.astype(np.float32), self._sizes) for each in (excess, raised))
        valid = self._floor + raised * np.repeat(wanted.clip(0) / had.clip(1e-9), self._sizes)
        return np.asarray(valid / facet_means(valid, self._sizes).mean(), np.float32)

    def _solve(self, costs: Doubles) -> Doubles | None:
        """Sets the weights and returns the slacks."""
        judged = self._judgements
        sizes = self._sizes
        count = len(costs)
        who, rival = np.nonzero(self._listed)
        share = 1 / np.repeat(sizes, sizes)
        floors = np.repeat(np.eye(len(sizes)), sizes, axis=1) * share
        wanted = constraint_rows(judged.points[who], self._cells[judged.targets[who]], self._cells[rival])
        rows = np.vstack([share, wanted, floors])
        bounds = np.concatenate([[len(sizes)], np.full(len(who), self._margin), floors @ self._floor])
        owners = np.concatenate([[-1], who, np.full(len(floors), -1)])
        # In units in which the quadratic part is the plain sum of squares.
        slack = (_CURVE * costs) ** -0.5
        own = share**-0.5 * np.repeat(self._freedom, sizes)
        whole = FACET_DISCOUNT**0.5 * self._freedom
        by_facet = np.add.reduceat(rows, np.cumsum([0, *sizes[:-1]]), axis=1)
        matrix = np.hstack([(owners[:, None] == np.arange(count)) * slack, rows * own, by_facet * whole])
        lower = np.append(np.zeros(count), bounds - rows @ self._start)
        linear = np.append(costs * slack / 2, np.zeros(matrix.shape[1] - count))
        at_zero, tied, at_floor = self._binding
        guess = np.concatenate([at_zero, [False], tied[who, rival], at_floor])
        if not (solved := nearest_point(matrix, lower, np.arange(len(lower)) == count, linear, guess)):
            return None
        answer, binding = solved
        at_zero[:], _, tied[who, rival], at_floor[:] = np.split(binding, np.cumsum([count, 1, len(who)]))
        slacks, changes, facets = np.split(answer, [count, count + len(share)])
        self.weights = self._start + changes * own + np.repeat(facets * whole, sizes)
        return np.asarray(slacks * slack)


def fit_weights(
    judgements: JudgedPoints, prototypes: Floats, facet_sizes: Sequence[int], start: Floats, floor: Floats
) -> Floats:
    """Finds out which judgements weights can explain, then solves again trusting those.

    Weights bent towards moves that no weights explain only scatter the other songs. So in the end a judgement costs
    less the farther it missed, and all cost less the more of them missed. The trials take only the latest ones,
    because contradictory judgements at full cost are slow to solve.
    """
    if not judgements.rivals.any():
        return start
    tried = slice(-_MOST_TRIED, None)
    latest = JudgedPoints(judgements.points[tried], judgements.targets[tried], judgements.rivals[tried])
    trial, program = (WeightProgram(some, prototypes, facet_sizes, start, floor) for some in (latest, judgements))
    trial.fit(np.full(len(latest.targets), _FIRST_COST))
    # Again, so that one wild move does not make the others miss too.
    trial.fit(_FIRST_COST * trial.fitness() + _LEAST_TOTAL_COST / len(latest.targets))
    program.weights = trial.weights
    fit = program.fitness()
    program.fit(_TRUSTED_COST * fit * fit.mean() ** 3 + _LEAST_TOTAL_COST / len(fit))
    return program.solution()

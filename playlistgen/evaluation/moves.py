"""Simulated listeners who move songs on a fixed map of 4 by 4 cells, and the ways of learning from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product as pairs

import numpy as np

from playlistgen.app.catalog.snapshot import weight_vector
from playlistgen.domain import Floats, InputError, Ints, Mask
from playlistgen.evaluation.libraries import LabelledSongs
from playlistgen.learn import hexagons
from playlistgen.learn.map.som import best_cells, train_map
from playlistgen.learn.similarity.metric import squared_distances, weighted_norms
from playlistgen.learn.similarity.scaling import fit_scaling, project
from playlistgen.learn.similarity.weighting import (
    JudgedPoints,
    constraint_rows,
    fit_weights,
    nearest_point,
    weight_floor,
)

# (vectors, prototypes, moves so far, the last weights) to (weights, the cell of each vector).
Method = Callable[[Floats, Floats, JudgedPoints, Floats], tuple[Floats, Ints]]

_STRICTLY = 1e-6
_HEURISTIC_RATE = 0.1
_HEURISTIC_STEPS = 50

LISTENER_MOVES = 20
SLIDES_SHARE = 0.05
FEWEST_SONGS, MOST_SONGS, MOST_VALUES = 40, 2000, 800
_PLACES = hexagons.rectangle(4, 4)


def product(facet_sizes: Sequence[int], start: Floats | None = None) -> Method:
    def learn(vectors: Floats, prototypes: Floats, moves: JudgedPoints, last: Floats) -> tuple[Floats, Ints]:
        usual = np.ones_like(last) if start is None else start
        weights = fit_weights(moves, prototypes, facet_sizes, usual, weight_floor(usual, len(moves.points)))
        return weights, best_cells(vectors, prototypes, weights)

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


@dataclass(frozen=True)
class _Trial:
    vectors: Floats
    prototypes: Floats
    hearing: Floats  # the weights by which the listener judges
    right: Mask  # (songs, cells): where the listener is content to find each song
    start: Floats | None = None  # the weights before any move, if they are not even

    def run(
        self, method: Method, moves: int, seed: int, greedy_cell: bool | None = None, greedy_song: bool = False
    ) -> Iterator[tuple[Mask, Mask]]:
        """(songs in a right cell, unmoved songs) at the start and after each move."""
        vectors = self.vectors
        random = np.random.default_rng(seed)
        moved = list[int]()
        everyone = np.arange(len(vectors))
        weights = np.ones(vectors.shape[1], np.float32) if self.start is None else self.start
        wanted = np.where(self.right, squared_distances(vectors, self.prototypes, self.hearing), np.inf).argmin(axis=1)
        homes = best_cells(vectors, self.prototypes, weights)
        for _ in range(moves + 1):
            content = self.right[everyone, homes]
            unmoved = ~np.isin(everyone, moved)
            yield content, unmoved
            misplaced = np.flatnonzero(~content & unmoved & self.right.any(axis=1))
            if len(misplaced) and len(moved) < moves:
                moved.append(self._choose(misplaced, homes, random, greedy_cell, greedy_song))
                judged = JudgedPoints(vectors[moved], wanted[moved], np.arange(len(_PLACES)) != wanted[moved, None])
                weights, homes = method(vectors, self.prototypes, judged, weights)
                homes[moved] = wanted[moved]

    def _choose(
        self, misplaced: Ints, homes: Ints, random: np.random.Generator, greedy_cell: bool | None, greedy_song: bool
    ) -> int:
        """Greedy takes the cell that sounds most mixed to the listener, and in it the song that fits least."""
        if greedy_cell is None:
            return int(random.choice(misplaced))
        cells = np.unique(homes[misplaced])
        misfit = np.zeros(len(homes))
        for cell in cells:
            members = self.vectors[homes == cell]
            misfit[homes == cell] = weighted_norms(members - members.mean(axis=0), self.hearing)
        cell = max(cells, key=lambda cell: misfit[homes == cell].mean()) if greedy_cell else random.choice(cells)
        there = misplaced[homes[misplaced] == cell]
        return int(there[misfit[there].argmax()] if greedy_song else random.choice(there))


def _by_ear(vectors: Floats, prototypes: Floats, hearing: Floats, start: Floats | None = None) -> _Trial:
    best = best_cells(vectors, prototypes, hearing)
    return _Trial(vectors, prototypes, hearing, np.arange(len(prototypes)) == best[:, None], start)


def _by_label(vectors: Floats, prototypes: Floats, labels: Ints, start: Floats | None = None) -> _Trial:
    """Each cell stands for the label that most of its songs have at the start."""
    start = np.ones(vectors.shape[1], np.float32) if start is None else start
    homes = best_cells(vectors, prototypes, start)
    stands_for = [np.bincount(labels[homes == cell]).argmax() if cell in homes else -1 for cell in range(len(_PLACES))]
    return _Trial(vectors, prototypes, start, np.array(stands_for) == labels[:, None], start)


def _sample(data: LabelledSongs, seed: int) -> tuple[Floats, Ints]:
    songs, values = data.descriptors.shape
    if songs < FEWEST_SONGS or values > MOST_VALUES:
        raise InputError(
            f"This needs at least {FEWEST_SONGS} songs and at most {MOST_VALUES} features, not {songs} and {values}."
        )
    rows = np.random.default_rng(seed).permutation(songs)[:MOST_SONGS]
    return data.descriptors[rows], np.unique(data.labels, return_inverse=True)[1][rows]


def _baselines(start: Floats | None = None) -> dict[str, Method]:
    return {"slides": partial(slides, start=start), "heuristic": heuristic}


@dataclass(frozen=True)
class Agreement:
    """The share of songs in a right cell, over the same songs before and after: those never moved."""

    listener: str
    method: str
    before: float
    after: float
    standard_error: float  # of the gain, across seeds
    seeds_better: int
    seeds: int


def simulate_listeners(data: LabelledSongs, seeds: Sequence[int]) -> list[Agreement]:
    sizes = [facet.size for facet in data.facets]
    usual = weight_vector({}, data.facets)
    methods = {"playlistgen": product(sizes, usual)} | _baselines(usual)
    shares: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for seed in seeds:
        descriptors, labels = _sample(data, seed)
        vectors = project(descriptors, *fit_scaling(descriptors), sizes)
        prototypes = train_map(vectors, usual, _PLACES, seed)
        heard = np.random.default_rng(seed).permutation(len(sizes)) < 2
        trials = {
            "hears two facets": _by_ear(vectors, prototypes, np.repeat(heard, sizes).astype(np.float32), usual),
            "sorts by label": _by_label(vectors, prototypes, labels, usual),
        }
        for (listener, trial), (name, method) in pairs(trials.items(), methods.items()):
            (first, _), *_, (last, unmoved) = trial.run(method, LISTENER_MOVES, seed)
            shares.setdefault((listener, name), []).append((first[unmoved].mean(), last[unmoved].mean()))
    results = []
    for (listener, name), runs in shares.items():
        before, after = np.array(runs).T
        error = float((after - before).std(ddof=1) / len(runs) ** 0.5)
        better = int((after > before).sum())
        results.append(Agreement(listener, name, float(before.mean()), float(after.mean()), error, better, len(runs)))
    return results


def misplaced_by_the_slides(data: LabelledSongs, labels: Ints, moves: int, seed: int) -> list[int]:
    """How many songs lie in another label's cell, at the start and after each move. A label of -1 may lie anywhere."""
    descriptors = data.descriptors[labels >= 0]
    usual = weight_vector({}, data.facets)
    vectors = project(descriptors, *fit_scaling(descriptors), [facet.size for facet in data.facets])
    trial = _by_label(vectors, train_map(vectors, usual, _PLACES, seed), labels[labels >= 0], usual)
    return [int((~content).sum()) for content, _ in trial.run(_baselines(usual)["slides"], moves, seed)]


@dataclass(frozen=True)
class Curve:
    scenario: str
    method: str
    shares_moved: list[float]
    agreement: list[float]  # of the unmoved songs, averaged over seeds

    def at(self, share: float) -> float:
        return float(np.interp(share, self.shares_moved, self.agreement))


def simulate_slides(data: LabelledSongs, seeds: Sequence[int]) -> list[Curve]:
    """Every feature gets a random twin, which the map is trained on and the listener does not hear."""
    sizes = [facet.size for facet in data.facets]
    methods = {
        "playlistgen, noise inside facets": product([2 * size for size in sizes]),
        "playlistgen, noise in own facets": product(np.repeat(sizes, 2).tolist()),
    } | _baselines()
    real = np.concatenate([np.repeat([True, False], size) for size in sizes])
    runs: dict[tuple[str, str], list[list[float]]] = {}
    for seed in seeds:
        descriptors, _ = _sample(data, seed)
        noisy = np.random.default_rng(seed).normal(size=(len(descriptors), len(real))).astype(np.float32)
        noisy[:, real] = descriptors
        vectors = project(noisy, *fit_scaling(noisy), [len(real)])
        prototypes = train_map(vectors, np.ones(len(real), np.float32), _PLACES, seed)
        trial = _by_ear(vectors, prototypes, real.astype(np.float32))
        moves = round(SLIDES_SHARE * len(vectors))
        for number, (cell, song) in enumerate(pairs(("greedy", "random"), repeat=2), 1):
            for name, method in methods.items():
                steps = trial.run(method, moves, seed, cell == "greedy", song == "greedy")
                curve = [content[unmoved].mean() for content, unmoved in steps]
                runs.setdefault((f"{number}: {cell} cell, {song} song", name), []).append(curve)
    shares = (np.arange(moves + 1) / len(vectors)).tolist()
    return [
        Curve(scenario, name, shares, np.mean(curves, axis=0).tolist()) for (scenario, name), curves in runs.items()
    ]

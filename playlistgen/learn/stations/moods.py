"""Telling a listener's moods apart, from plays and skips alone.

A *spell* is a run of labels given in one mood. A mood is the labels of its spells, and expects a song to be played
if it is close to more of its plays than of its skips. A sitting is cut into spells, each of a known mood or of a new
one, in the way that makes its labels likeliest (Viterbi decoding of a segment model).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.svm import Examples

NO_MOOD = -1  # of a spell in which nothing was played
_SHARPNESS = 3


def closeness(metric: Metric, rows: Ints, columns: Ints) -> Floats:
    """1 for a song and itself, about 0.1 for near neighbours, and 0 for songs as far apart as most are."""
    return np.asarray(np.maximum(1 - metric.between(rows, columns) / 2, 0) ** _SHARPNESS, np.float32)


def _sides(weights: Floats) -> Floats:
    """(labels, 2): how much each is a play, and how much a skip."""
    return np.stack([weights, -weights], axis=1).clip(min=0)


def _sums_from(values: Floats) -> Floats:
    """Along the first axis, the sum from each position to the end."""
    return np.cumsum(values[::-1], axis=0)[::-1]


def _play_chance(near: Floats, parameters: Parameters) -> Floats:
    """`near` has the closeness to plays and to skips on its last axis."""
    chance = (near[..., 0] + parameters.doubt * parameters.unknown_song) / (near.sum(axis=-1) + parameters.doubt)
    return np.asarray(chance.clip(parameters.slips, 1 - parameters.slips), np.float32)


def agreement(metric: Metric, labels: Examples, mood: Examples, unless_known: float, doubt: float) -> Floats:
    """From 0 to 1, how far each label holds in `mood`. It is `unless_known` where the mood knows nothing near it."""
    near = closeness(metric, labels.rows, mood.rows) @ _sides(mood.weights)
    support = np.where(labels.weights > 0, near[:, 0], near[:, 1])
    against = near.sum(axis=1) - support
    return np.asarray(((support - against + doubt * unless_known) / (support + against + doubt)).clip(0, 1), np.float32)


@dataclass(frozen=True)
class Moods:
    """Labels, oldest first, each with the number of its mood."""

    labels: Examples
    numbers: Ints

    @classmethod
    def none(cls) -> "Moods":
        return cls(Examples.none(), np.empty(0, np.int64))

    @property
    def count(self) -> int:
        return int(self.numbers.max(initial=NO_MOOD)) + 1

    def _evidence(self, metric: Metric, rows: Ints) -> Floats:
        """(rows, moods, 2) closeness to plays and skips. A new mood comes last."""
        member = self.numbers[:, None] == np.arange(self.count + 1)
        sides = member[:, :, None] * _sides(self.labels.weights)[:, None, :]
        return np.tensordot(closeness(metric, rows, self.labels.rows), sides, axes=1)

    def play_chances(self, metric: Metric, rows: Ints, parameters: Parameters) -> Floats:
        """(rows, known moods)."""
        return _play_chance(self._evidence(metric, rows), parameters)[:, :-1]

    def spells(
        self, metric: Metric, labels: Examples, opening: Floats, changing: Floats, parameters: Parameters
    ) -> list[tuple[int, int]]:
        """(first label, mood) of each spell of further labels. The mood `count` stands for a new one.

        `opening` is the chance of each mood, a new one last, for the first spell, and `changing` for later ones.
        """
        size = len(labels.rows)
        if not size:
            return [(0, int(opening.argmax()))]
        near = self._evidence(metric, labels.rows)
        # A spell learns as it goes: a label is judged with those from the spell's start up to it.
        # The first two axes below are the start and the label.
        from_start = np.triu(np.ones((size, size), np.float32))[:, :, None]
        earlier = np.triu(np.ones((size, size), np.float32), 1)[:, :, None] * _sides(labels.weights)[:, None, :]
        own_near = _sums_from(earlier * closeness(metric, labels.rows, labels.rows)[:, :, None])
        chances = _play_chance(near + own_near[:, :, None], parameters)

        weights = labels.weights[:, None]
        fits = np.abs(weights) * np.log(np.where(weights > 0, chances, 1 - chances))
        totals = np.cumsum(fits * from_start, axis=1, dtype=float)
        totals[0] += np.log(opening)
        totals[1:] += np.log(parameters.mood_change * changing)
        return _best_spells(totals)

    def extended(self, labels: Examples, spells: Sequence[tuple[int, int]]) -> "Moods":
        numbers = np.full(len(labels.rows), NO_MOOD)
        unused = self.count
        ends = [start for start, _ in spells[1:]]
        for (start, mood), end in zip(spells, [*ends, len(numbers)], strict=True):
            if mood < self.count:
                numbers[start:end] = mood
            elif (labels.weights[start:end] > 0).any():
                numbers[start:end] = unused
                unused += 1
        return Moods(self.labels + labels, np.concatenate([self.numbers, numbers]))


def _best_spells(totals: NDArray[np.float64]) -> list[tuple[int, int]]:
    """`totals` is (start, last label, mood): the log chance of a spell."""
    size = len(totals)
    moods = totals.argmax(axis=2)
    scores = totals.max(axis=2)
    best = np.zeros(size + 1)  # for the labels before each position
    starts = []
    for last in range(size):
        options = best[: last + 1] + scores[: last + 1, last]
        starts.append(int(options.argmax()))
        best[last + 1] = options.max()
    spells = []
    last = size - 1
    while last >= 0:
        spells.append((starts[last], int(moods[starts[last], last])))
        last = starts[last] - 1
    return spells[::-1]

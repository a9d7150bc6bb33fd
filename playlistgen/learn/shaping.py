"""Choosing songs that follow a curve over time, flow into each other, keep artists apart and fill a length."""

from dataclasses import dataclass

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity.metric import Metric

# Costs are in squared distances of sound, about 2 between any two songs. This far from the curve costs 1.
_LEVEL_TOLERANCE = 0.045
_SAME_ARTIST_COSTS = (6.0, 3.0, 1.0)  # one, two and three places away
_GOOD_ENOUGH_SECONDS = 30
_COST_A_SECOND = 0.1
_PASSES = 2
_MOST_LENGTH_STEPS = 20
_TRIED_FOR_LENGTH = 40


@dataclass(frozen=True)
class Candidates:
    """Each array has an entry for each song. A sequence is positions in them."""

    metric: Metric
    rows: Ints
    levels: Floats  # from 0 to 1
    durations: Floats
    artists: Ints  # -1 if unknown
    reluctance: Floats  # the cost of using it at all


def targets(curve: Floats, durations: Floats) -> Floats:
    """The curve at the middle of each song."""
    middles = (np.cumsum(durations) - durations / 2) / max(float(durations.sum()), 1e-9)
    return np.asarray(np.interp(middles, np.linspace(0, 1, len(curve)), curve), np.float32)


def costs_at(songs: Candidates, sequence: list[int], place: int, target: float | None) -> Floats:
    """For each song, the cost of standing at `place` in place of the one there. Infinite for those used elsewhere."""
    costs = songs.reluctance.copy()
    if target is not None:
        costs += ((songs.levels - target) / _LEVEL_TOLERANCE) ** 2
    neighbours = [sequence[at] for at in (place - 1, place + 1) if 0 <= at < len(sequence)]
    if neighbours:
        costs += songs.metric.between(songs.rows[neighbours], songs.rows).sum(axis=0)
    for apart, cost in enumerate(_SAME_ARTIST_COSTS, 1):
        for at in (place - apart, place + apart):
            if 0 <= at < len(sequence) and (artist := songs.artists[sequence[at]]) >= 0:
                costs += cost * (songs.artists == artist)
    costs[sequence[:place] + sequence[place + 1 :]] = np.inf
    return costs


def length_costs(errors: Floats) -> Floats:
    """Of being so many seconds off."""
    return np.asarray(_COST_A_SECOND * np.maximum(np.abs(errors) - _GOOD_ENOUGH_SECONDS, 0), np.float32)


def _target(songs: Candidates, curve: Floats | None, sequence: list[int], place: int) -> float | None:
    return None if curve is None else float(targets(curve, songs.durations[sequence])[place])


def _first_draft(songs: Candidates, curve: Floats, seconds: float) -> list[int]:
    sequence: list[int] = []
    filled = 0.0
    usual = float(np.median(songs.durations))
    while len(sequence) < len(songs.rows) and (not sequence or filled + usual / 2 < seconds):
        target = float(np.interp((filled + usual / 2) / seconds, np.linspace(0, 1, len(curve)), curve))
        costs = costs_at(songs, sequence, len(sequence), target)
        sequence.append(int((costs + length_costs(np.maximum(filled + songs.durations - seconds, 0)) / 10).argmin()))
        filled += float(songs.durations[sequence[-1]])
    return sequence


def _exchange_places(songs: Candidates, curve: Floats, sequence: list[int]) -> None:
    """Where songs are few, the draft uses up the fitting ones early."""
    for place in range(len(sequence)):
        wanted = targets(curve, songs.durations[sequence])
        levels = songs.levels[sequence]
        gains = 2 * (levels - levels[place]) * (wanted[place] - wanted) / _LEVEL_TOLERANCE**2
        for other in np.argsort(-gains)[:4].tolist():
            swapped = sequence.copy()
            swapped[place], swapped[other] = sequence[other], sequence[place]
            old, new = (
                sum(float(costs_at(songs, each, at, wanted[at])[each[at]]) for at in (place, other))
                for each in (sequence, swapped)
            )
            if gains[other] > 0 and new < old:
                sequence[:] = swapped
                break


def fit_length(songs: Candidates, sequence: list[int], seconds: float, curve: Floats | None = None) -> None:
    """Replaces songs, as cheaply as it can, until the sequence is about that long."""
    for _ in range(_MOST_LENGTH_STEPS):
        error = float(songs.durations[sequence].sum()) - seconds
        if abs(error) <= _GOOD_ENOUGH_SECONDS:
            return
        moves = []
        for place in np.argsort(-np.sign(error) * songs.durations[sequence])[:_TRIED_FOR_LENGTH].tolist():
            costs = costs_at(songs, sequence, place, _target(songs, curve, sequence, place))
            errors = error + songs.durations - songs.durations[sequence[place]]
            progress = length_costs(np.array([error], np.float32)) - length_costs(errors)
            prices = np.where(
                progress > 0, (np.maximum(costs - costs[sequence[place]], 0) + 1) / np.maximum(progress, 1e-6), np.inf
            )
            moves.append((float(prices.min()), place, int(prices.argmin())))
        price, place, song = min(moves)
        if not np.isfinite(price):
            return
        sequence[place] = song


def follow_curve(songs: Candidates, curve: Floats, seconds: float) -> list[int]:
    sequence = _first_draft(songs, curve, seconds)
    for _ in range(_PASSES):
        _exchange_places(songs, curve, sequence)
        for place in range(len(sequence)):
            costs = costs_at(songs, sequence, place, _target(songs, curve, sequence, place))
            rest = float(songs.durations[sequence].sum() - songs.durations[sequence[place]])
            sequence[place] = int((costs + length_costs(rest + songs.durations - seconds) / 10).argmin())
    fit_length(songs, sequence, seconds, curve)
    _exchange_places(songs, curve, sequence)
    return sequence

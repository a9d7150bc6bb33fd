"""How often a station plays a song that is new to the mood, and how often a liked one returns."""

from enum import Enum, auto

import numpy as np

from playlistgen.domain import Floats
from playlistgen.learn.sampling import smallest

TOLERATED_MISSES = 0.12  # the share of all picks that may be lost in finding new songs
_FEWEST_RETURNS = 0.05
_MOST_RETURNS = 0.9
_UNPROMISING_MISSES = 0.75  # what is expected of songs that the SVM does not want
_PROMISING_SCORE = 0.6  # from which only the recent skips speak against a song
_FATIGUE = 1.0  # in SVM scores, of which a wanted example has 1


class Turn(Enum):
    NEW = auto()
    ADVENTURE = auto()  # a song that the SVM is unsure about
    RETURN = auto()


def falls_due(turn: int, share: float) -> bool:
    """Spreads `share` of the turns evenly, the first as late as possible."""
    return int((turn + 1) * share) > int(turn * share)


def freshened(scores: Floats, ages: Floats, horizon: int) -> Floats:
    """Lower for songs that were heard fewer than `horizon` songs ago, so that a station does not circle."""
    return np.asarray(scores - _FATIGUE * np.maximum(1 - ages / max(horizon, 1), 0), np.float32)


def expected_misses(miss_rate: float, scores: Floats, count: int) -> list[float]:
    """For each of the next `count` new songs, the chance of a skip. `scores` are those of all new songs."""
    best = np.zeros(count)
    best[: len(scores)] = scores[smallest(-scores, count)]
    return [max(miss_rate, float(doubt)) for doubt in np.interp(best, [0, _PROMISING_SCORE], [_UNPROMISING_MISSES, 0])]


def plan_turns(first_turn: int, misses: list[float], adventure: float, probing: bool) -> list[Turn]:
    """When `probing` a liked song comes first, since the skip of a new one would say little about the mood."""
    turns = [Turn.RETURN] if probing else []
    new_songs = 0
    for number in range(first_turn + len(turns), first_turn + len(misses)):
        needed = 1 - TOLERATED_MISSES / max(misses[new_songs], TOLERATED_MISSES)
        returns = min(needed, _MOST_RETURNS) * (1 - adventure)
        # While new songs are a gamble anyway, a little adventure gives way too.
        if falls_due(number, adventure * (1 - returns)):
            turns.append(Turn.ADVENTURE)
        else:
            turns.append(Turn.RETURN if falls_due(number, max(returns, _FEWEST_RETURNS)) else Turn.NEW)
        new_songs += turns[-1] is Turn.NEW
    return turns

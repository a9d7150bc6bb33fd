"""From scores to an order of play: which kind of song each turn is for, and no artist twice in a row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random

_FEWEST_RETURNS = 0.05
_MOST_RETURNS = 0.9
_UNPROMISING_MISSES = 0.75  # what is expected of songs that the SVM does not want
_SHORTLIST = 300
_FRONTIER_SHARE = 0.15
_LARGEST_FRONTIER = 500


class Turn(Enum):
    NEW = auto()  # to this mood
    RETURN = auto()  # a song that was liked in this mood
    FAVOURITE = auto()  # one that the listener has been choosing
    ADVENTURE = auto()  # one that the SVM is unsure about


def falls_due(turn: int, share: float) -> bool:
    """Spreads `share` of the turns evenly, the first as late as possible."""
    return int((turn + 1) * share) > int(turn * share)


def expected_misses(miss_rate: float, scores: Floats, count: int, promising_score: float) -> list[float]:
    """For each of the next `count` new songs, the chance of a skip. `scores` are the SVM's, of all new songs."""
    best = np.zeros(count)
    best[: len(scores)] = scores[smallest(-scores, count)]
    doubts = np.interp(best, [0, promising_score], [_UNPROMISING_MISSES, 0])
    return [max(miss_rate, float(doubt)) for doubt in doubts]


def plan_turns(
    first_turn: int, misses: list[float], favourites: float, adventure: float, probing: bool, tolerated_misses: float
) -> list[Turn]:
    """`favourites` is a share of all turns, and `adventure` one of the others.

    When `probing` a liked song comes first, since the skip of a new one would say little about the mood.
    """
    turns = [Turn.RETURN] if probing else []
    new_songs = 0
    for number in range(first_turn + len(turns), first_turn + len(misses)):
        needed = 1 - tolerated_misses / max(misses[new_songs], tolerated_misses)
        # Favourites are safe picks too, so fewer liked songs are needed.
        returns = max(0.0, min(needed, _MOST_RETURNS) - favourites) * (1 - adventure)
        other = number - int(number * favourites)  # its number among the turns that are not for favourites
        if falls_due(number, favourites):
            turns.append(Turn.FAVOURITE)
        elif falls_due(other, adventure * (1 - returns)):  # while new songs are a gamble, adventure gives way too
            turns.append(Turn.ADVENTURE)
        else:
            turns.append(Turn.RETURN if falls_due(other, max(returns, _FEWEST_RETURNS)) else Turn.NEW)
        new_songs += turns[-1] is Turn.NEW
    return turns


@dataclass(frozen=True)
class SongKeys:
    """A code for each song; -1 is unknown, and equals nothing."""

    recording: Ints
    artist: Ints
    album: Ints


def frontier(scores: Floats, candidates: Ints, best: Ints, seed: int) -> Ints:
    """In random order, the songs nearest the boundary that would not be played soon anyway."""
    others = candidates[~np.isin(candidates, best[: min(10, len(candidates) // 3)])]
    size = min(max(3, round(_FRONTIER_SHARE * len(others))), _LARGEST_FRONTIER)
    near = others[smallest(np.abs(scores[others]), size)]
    return near[np.argsort(stable_random(near, seed))]


def _spaced(rows: Ints, before: Sequence[int], keys: SongKeys) -> Mask:
    clear = np.ones(len(rows), bool)
    for codes in (keys.artist, keys.album):
        for code in codes[list(before)]:
            if code >= 0:
                clear &= codes[rows] != code
    return clear


def shortlist(scores: Floats, candidates: Ints, keys: SongKeys, count: int) -> Ints:
    """The best first. One prolific artist could fill it, and leave nobody to alternate with, so others follow."""
    best = candidates[smallest(-scores[candidates], _SHORTLIST + 3 * count)]
    codes, counts = np.unique(keys.artist[best], return_counts=True)
    prolific = codes[(codes >= 0) & (counts > len(best) // 4)]
    if len(best) == len(candidates) or not len(prolific):
        return best
    others = candidates[~np.isin(keys.artist[candidates], prolific) & ~np.isin(candidates, best)]
    return np.concatenate([best, others[smallest(-scores[others], len(best))]])


def schedule(
    pools: Mapping[Turn, Ints],
    turns: Sequence[Turn],
    keys: SongKeys,
    before: Sequence[int],
    spacing: int,
    may_replace: Callable[[Ints, int], Mask],
) -> list[tuple[int, Turn]]:
    """A row for each of `turns` and the kind of turn that it became, or fewer when the songs run out.

    Each pool has its best first. `before` are the rows just played, latest last. For the sake of spacing, the best
    new song is passed over only for one that `may_replace` it, or variety would bring back what is being skipped.
    """
    rows = np.concatenate(list(pools.values()))
    kinds = np.repeat([turn.value for turn in pools], [len(pool) for pool in pools.values()])
    recordings = keys.recording[rows]
    unused = np.ones(len(rows), bool)
    played = list(before)
    picks = []
    for wanted in turns:
        turn = next((turn for turn in (wanted, *pools) if (unused & (kinds == turn.value)).any()), None)
        if turn is None:
            break
        substitutes = choices = unused & (kinds == turn.value)
        if turn is Turn.NEW:
            substitutes = choices & may_replace(rows, int(rows[choices.argmax()]))
        elif turn is Turn.RETURN:
            substitutes = choices & (choices.cumsum() <= max(1, choices.sum() // 3))
        for gap in range(spacing, 0, -1):
            if (spaced := substitutes & _spaced(rows, played[-gap:], keys)).any():
                choices = spaced
                break
        chosen = choices.argmax()
        unused &= recordings != recordings[chosen]
        played.append(int(rows[chosen]))
        picks.append((played[-1], turn))
    return picks

"""From scores to an order of play: the best first, some adventure, and no artist twice in a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.stations.pacing import Turn

SPACING = 3
_SHORTLIST = 300
_FRONTIER_SHARE = 0.15
_LARGEST_FRONTIER = 500


@dataclass(frozen=True)
class SongKeys:
    """A code for each song; -1 is unknown, and equals nothing."""

    recording: Ints
    artist: Ints
    album: Ints


def _frontier(scores: Floats, candidates: Ints, favourites: Ints, seed: int) -> Ints:
    """In random order, the songs nearest the boundary that would not be played soon anyway."""
    others = candidates[~np.isin(candidates, favourites)]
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


def _with_other_artists(best: Ints, candidates: Ints, scores: Floats, keys: SongKeys) -> Ints:
    """One prolific artist can fill a whole shortlist, and leave nobody to alternate with."""
    codes, counts = np.unique(keys.artist[best], return_counts=True)
    prolific = codes[(codes >= 0) & (counts > len(best) // 4)]
    if len(best) == len(candidates) or not len(prolific):
        return best
    others = candidates[~np.isin(keys.artist[candidates], prolific) & ~np.isin(candidates, best)]
    return np.concatenate([best, others[smallest(-scores[others], len(best))]])


def pick(
    scores: Floats,
    candidates: Ints,
    returning: Ints,
    keys: SongKeys,
    before: Sequence[int],
    turns: Sequence[Turn],
    tolerable: Callable[[Ints], Mask],
    closeness: float,
    seed: int,
) -> list[tuple[int, Turn]]:
    """A row for each of `turns` and the kind of turn that it became, or fewer when the songs run out.

    `returning` are liked songs, the longest unheard first. `before` are the rows just played, latest last.
    Spacing passes over better songs only for one that is `tolerable` and has `closeness` times the best song's lead
    over a middling one, so that variety does not bring back what the listener is skipping.
    """
    best = candidates[smallest(-scores[candidates], _SHORTLIST + 3 * len(turns))]
    best = _with_other_artists(best, candidates, scores, keys)
    favourites = best[: min(10, len(candidates) // 3)]
    frontier = _frontier(scores, candidates, favourites, seed) if Turn.ADVENTURE in turns else best[:0]
    pools = {Turn.NEW: best, Turn.RETURN: returning, Turn.ADVENTURE: frontier}
    rows = np.concatenate(list(pools.values()))
    kinds = np.repeat([turn.value for turn in pools], [len(pool) for pool in pools.values()])
    fine = tolerable(rows)
    middling = float(np.median(scores[candidates])) if len(candidates) else 0.0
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
            close = scores[rows] - middling >= closeness * (scores[rows[choices.argmax()]] - middling)
            substitutes = choices & fine & (close | (closeness == 0))
        elif turn is Turn.RETURN:
            substitutes = choices & (choices.cumsum() <= max(1, choices.sum() // 3))
        for gap in range(SPACING, 0, -1):
            if (spaced := substitutes & _spaced(rows, played[-gap:], keys)).any():
                choices = spaced
                break
        chosen = choices.argmax()
        unused &= recordings != recordings[chosen]
        played.append(int(rows[chosen]))
        picks.append((played[-1], turn))
    return picks

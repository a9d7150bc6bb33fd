"""From scores to an order of play: the best first, some adventure, and no artist twice in a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random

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


def is_adventure(turn: int, share: float) -> bool:
    """Spreads `share` of the turns evenly, the first as late as possible."""
    return int((turn + 1) * share) > int(turn * share)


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
    keys: SongKeys,
    before: Sequence[int],
    adventures: Sequence[bool],
    tolerable: Callable[[Ints], Mask],
    closeness: float,
    seed: int,
) -> list[tuple[int, bool]]:
    """(row, was an adventure) for each entry of `adventures`, or fewer when the candidates run out.

    `before` are the rows just played, latest last. Spacing passes over better songs only for one that is
    `tolerable` and has `closeness` times the best song's lead over a middling one, so that variety does not bring
    back what the listener is skipping.
    """
    best = candidates[smallest(-scores[candidates], _SHORTLIST + 3 * len(adventures))]
    best = _with_other_artists(best, candidates, scores, keys)
    favourites = best[: min(10, len(candidates) // 3)]
    frontier = _frontier(scores, candidates, favourites, seed) if any(adventures) else best[:0]
    rows = np.concatenate([best, frontier])
    on_frontier = np.arange(len(rows)) >= len(best)
    fine = tolerable(rows)
    middling = float(np.median(scores[candidates]))
    recordings = keys.recording[rows]
    unused = np.ones(len(rows), bool)
    played = list(before)
    picks = []
    for wanted in adventures:
        adventure = wanted and bool((unused & on_frontier).any())
        choices = unused & (on_frontier == adventure)
        if not choices.any():
            break
        close = scores[rows] - middling >= closeness * (scores[rows[choices.argmax()]] - middling)
        substitutes = choices & (on_frontier | (fine & (close | (closeness == 0))))
        for gap in range(SPACING, 0, -1):
            if (spaced := substitutes & _spaced(rows, played[-gap:], keys)).any():
                choices = spaced
                break
        chosen = choices.argmax()
        unused &= recordings != recordings[chosen]
        played.append(int(rows[chosen]))
        picks.append((played[-1], adventure))
    return picks

"""Which mood a sitting will open in, from the moods that earlier ones opened in and when."""

from itertools import product
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints, Mask

_HALF_LIFE_SITTINGS = 30
_HOUR_SHARPNESS = 2.0  # three hours apart count about half, and twelve next to nothing
_OTHERWISE = 0.05  # what a sitting counts for when it differs in something that matters
# However steady a listener has been, a new mood stays this likely.
_MOST_CERTAINTY = 8.0


class Occasions(NamedTuple):
    """When sittings began, oldest first."""

    hours: Floats  # of the day
    weekends: Mask


def _likenesses(occasions: Occasions, moods: Ints, habit_odds: float) -> tuple[Floats, Floats]:
    """(theories, sittings, earlier sittings), and how likely each theory is beforehand.

    A theory says which of three things matter: the time of day, the weekend, and the mood of the sitting before.
    """
    apart = occasions.hours[:, None] - occasions.hours
    previous = np.append(-1, moods)
    circumstances = [
        np.exp(_HOUR_SHARPNESS * (np.cos(apart * np.pi / 12) - 1)),
        np.where(occasions.weekends[:, None] == occasions.weekends, 1, _OTHERWISE),
        np.where(previous[:, None] == previous, 1, _OTHERWISE),
    ]
    order = np.arange(len(previous))
    recency = np.tril(0.5 ** (np.abs(order[:, None] - order) / _HALF_LIFE_SITTINGS), -1)
    matters = np.array(list(product([0, 1], repeat=len(circumstances))))
    likenesses = recency * np.prod(np.array(circumstances) ** matters[:, :, None, None], axis=1)
    return likenesses[:, :, :-1], habit_odds ** matters.sum(axis=1)


def with_new_mood(shares: Floats, sittings: int, new_mood: float) -> Floats:
    """The chance of each known mood, and last of a new one, which falls as sittings go by."""
    weights = np.append(shares * min(sittings, _MOST_CERTAINTY), new_mood)
    return np.asarray(weights / weights.sum(), np.float32)


def opening_shares(occasions: Occasions, moods: Ints, mood_count: int, habit_odds: float) -> Floats:
    """For the last of `occasions`, the share of each mood. `moods` are those that the others opened in.

    Each theory counts by how well it foretold the earlier sittings, so a habit is used only once it has shown.
    """
    if not mood_count:
        return np.empty(0, np.float32)
    likenesses, beforehand = _likenesses(occasions, moods, habit_odds)
    counts = likenesses @ (moods[:, None] == np.arange(mood_count)) + 0.5 / mood_count
    shares = counts / counts.sum(axis=2, keepdims=True)
    foretold = np.log(shares[:, np.arange(len(moods)), moods]).sum(axis=1)
    trust = beforehand * np.exp(foretold - foretold.max())
    return np.asarray(trust @ shares[:, -1] / trust.sum(), np.float32)

"""Stars, and what they and the history from other players say about the listener's taste."""

import math
from collections.abc import Iterable

from playlistgen.domain import MOST_STARS, ChangeKind, InputError, PastUse, Topic, counted
from playlistgen.store import Store

_BY_STARS = {1: -1.0, 2: -0.6, 3: 0.0, 4: 0.7, 5: 1.0}
_MOST_BY_COUNTS = 0.5
_PLAYS_OF_A_FAVOURITE = 20
# A sample of this many shows a taste as well as all, and keeps retraining quick.
_MOST_LEANINGS = 600


def _leaning(use: PastUse) -> float:
    """From -1 to 1. What the listener said outweighs what was counted."""
    if use.loved or use.rating:
        return use.loved or _BY_STARS[use.rating or 3]
    balance = use.plays - 2 * use.skips
    strength = min(1.0, math.log(max(abs(balance), 1)) / math.log(_PLAYS_OF_A_FAVOURITE))
    return math.copysign(_MOST_BY_COUNTS * strength, balance)


class Opinions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cached: tuple[object, dict[int, float]] = (None, {})

    def rate(self, song_ids: Iterable[int], stars: int | None) -> None:
        """None or 0 takes the stars away."""
        if stars not in (None, *range(MOST_STARS + 1)):
            raise InputError(f"A rating is from 1 to {MOST_STARS} stars, not {stars}.")
        ratings = self._store.ratings
        rated = list(song_ids)
        with self._store.transaction():
            self._store.journal.add(
                ChangeKind.STARS, f"rating {counted(len(rated), 'song')}", [rated, ratings.own(rated)]
            )
            ratings.rate(rated, stars or 0)

    def unlike(self, song_ids: Iterable[int]) -> None:
        self._store.ratings.unlike(song_ids)

    def leanings(self) -> dict[int, float]:
        """By song id, for a sample in which strong ones are likelier."""
        revisions = self._store.revisions()
        key = (revisions[Topic.RATINGS], revisions[Topic.REMOVALS])
        if self._cached[0] != key:
            every = {id_: leaning for id_, use in self._store.ratings.opinions().items() if (leaning := _leaning(use))}
            # By the golden ratio, ids are spread evenly and always alike.
            drawn = sorted(every, key=lambda id_: (id_ * 0.6180339887 % 1) / abs(every[id_]))[:_MOST_LEANINGS]
            self._cached = (key, {id_: every[id_] for id_ in sorted(drawn)})
        return self._cached[1]

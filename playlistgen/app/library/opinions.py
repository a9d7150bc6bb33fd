"""Stars, and what they and the history from other players say about the listener's taste."""

import math
from collections.abc import Iterable

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import MOST_STARS, ChangeKind, Floats, InputError, Ints, PastUse, Topic, counted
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
        self._cached: tuple[object, Ints, Floats] = (None, np.empty(0, np.int64), np.empty(0, np.float32))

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

    def _every_leaning(self) -> tuple[Ints, Floats]:
        """Song ids with their leanings, the likeliest to be drawn first."""
        revisions = self._store.revisions()
        key = (revisions[Topic.RATINGS], revisions[Topic.REMOVALS])
        if self._cached[0] != key:
            every = {id_: leaning for id_, use in self._store.ratings.opinions().items() if (leaning := _leaning(use))}
            # By the golden ratio, ids are spread evenly and always alike.
            ids = sorted(every, key=lambda id_: (id_ * 0.6180339887 % 1) / abs(every[id_]))
            self._cached = (key, np.array(ids, np.int64), np.array([every[id_] for id_ in ids], np.float32))
        return self._cached[1:]

    def leanings(self) -> dict[int, float]:
        """By song id, for a sample in which strong ones are likelier."""
        ids, leanings = (values[:_MOST_LEANINGS].tolist() for values in self._every_leaning())
        return dict(sorted(zip(ids, leanings, strict=True)))

    def of(self, catalog: Catalog) -> Floats:
        """The leaning for each row. A like on any station counts as five stars."""
        ids, leanings = self._every_leaning()
        rows = catalog.locate(ids)
        recordings = catalog.keys.recording
        by_recording = np.zeros(recordings.max(initial=0) + 1, np.float32)
        by_recording[recordings[rows[rows >= 0]]] = leanings[rows >= 0]
        by_recording[recordings[catalog.rows(self._store.verdicts.liked_songs())]] = 1
        return by_recording[recordings]

"""Which songs a station may play now, and in what order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.stations.taste import Taste
from playlistgen.domain import Ints, Mask, Status
from playlistgen.learn.sampling import stable_random
from playlistgen.learn.stations import SPACING, is_adventure, pick

REST_SONGS = 200
# Even at its most adventurous, a station plays something familiar now and then.
_MOST_ADVENTURE = 0.6
# Once a listener has turned something down, variety is worth only a song that is nearly as good.
_CLOSENESS = 0.75


@dataclass(frozen=True)
class Pick:
    song_id: int
    adventure: bool = False


@dataclass(frozen=True)
class Picker:
    taste: Taste
    scope: Mask  # the station's search, less what the listener has put to rest
    seed_ids: Sequence[int]
    heard_ids: Sequence[int]  # by this station, newest first
    turn: int  # how many songs the station has ever played
    adventure: float
    random_seed: int

    @property
    def catalog(self) -> Catalog:
        return self.taste.catalog

    def picks(self, count: int, avoid_ids: Sequence[int] = ()) -> list[Pick]:
        """`avoid_ids` are passed over as well while there is anything else to play."""
        catalog = self.catalog
        ready = catalog.suggestable & self.scope
        unanalysed = catalog.having(Status.PENDING) & ~catalog.kept_out & self.scope
        rest = min(REST_SONGS, math.ceil(int((ready | unanalysed).sum()) / 2))
        allowed = ~catalog.copies([*self.seed_ids, *self.taste.disliked_ids])
        rested = allowed & ~catalog.copies(self.heard_ids[:rest])
        for wanted in (rested & ~catalog.copies(avoid_ids), rested):
            if (ready & wanted).any():
                picks = self._ranked(np.flatnonzero(ready & wanted), count)
                if self.taste.trained or len(picks) == count:
                    return picks
                return picks + self._at_random(unanalysed & wanted, count - len(picks))
            # Early in a first scan, any song is better than silence.
            if picks := self._at_random(unanalysed & wanted, count):
                return picks
        return self._longest_rested((ready | unanalysed) & allowed)

    def _ranked(self, candidates: Ints, count: int) -> list[Pick]:
        catalog = self.catalog
        taste = self.taste
        share = _MOST_ADVENTURE * self.adventure if taste.trained else 0
        adventures = [is_adventure(self.turn + step, share) for step in range(min(count, len(candidates)))]
        before = catalog.rows(self.heard_ids[:SPACING] or self.seed_ids[:1])[::-1].tolist()
        closeness = _CLOSENESS if len(taste.examples.rejected) else 0
        picked = pick(
            taste.scores, candidates, catalog.keys, before, adventures, taste.tolerable, closeness, self.random_seed
        )
        return [Pick(int(catalog.ids[row]), adventure) for row, adventure in picked]

    def _at_random(self, among: Mask, count: int) -> list[Pick]:
        ids = self.catalog.ids[among]
        return [Pick(id_) for id_ in ids[np.argsort(-stable_random(ids, self.random_seed))[:count]].tolist()]

    def _longest_rested(self, among: Mask) -> list[Pick]:
        """The song heard longest ago, for when every allowed song is resting. Never the one just heard."""
        among = among & ~self.catalog.copies(self.heard_ids[:1])
        rows = self.catalog.one_copy_each(self.catalog.rows(self.heard_ids))[::-1]
        return [Pick(int(self.catalog.ids[row])) for row in rows[among[rows]][:1]]

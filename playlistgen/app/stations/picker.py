"""Which songs a station may play now, and in what order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.stations.course import Course
from playlistgen.app.stations.sittings import HEARD_READ
from playlistgen.app.stations.taste import Taste
from playlistgen.domain import Floats, Ints, Mask, Status
from playlistgen.learn.sampling import stable_random
from playlistgen.learn.stations.pacing import TOLERATED_MISSES, Turn, expected_misses, freshened, plan_turns
from playlistgen.learn.stations.picking import SPACING, pick

# Pauses, in songs of the station. None is longer than half the songs that it may play.
REST_SONGS = 200  # of a liked song, while new ones go down well
SHORTEST_REST = 3  # of a liked song from an earlier sitting, while they do not
REST_IN_SITTING = 20  # of a liked song from this sitting, when nothing else is likely to be wanted
_DRY_MISSES = 0.6
_LITTLE = 4
_FEWEST_KNOWN = 10
_SKIPPED_BEFORE = 0.5  # in SVM scores
# Even at its most adventurous, a station plays something familiar now and then.
_MOST_ADVENTURE = 0.6
# Once a listener has turned something down, variety is worth only a song that is nearly as good.
_CLOSENESS = 0.75


@dataclass(frozen=True)
class Pick:
    song_id: int
    turn: Turn = Turn.NEW


@dataclass(frozen=True)
class Picker:
    taste: Taste
    scope: Mask  # the station's search, less what the listener has put to rest
    seed_ids: Sequence[int]
    random_seed: int
    heard_ids: Sequence[int] = ()  # by this station, newest first
    sitting_length: int = 0  # how many of those were heard in this sitting
    skips_in_a_row: int = 0  # with which the sitting ends so far
    turn: int = 0  # how many songs the station has ever played
    adventure: float = 0.0
    course: Course = field(default_factory=Course)

    @property
    def catalog(self) -> Catalog:
        return self.taste.catalog

    @cached_property
    def _ready(self) -> Mask:
        return self.catalog.suggestable & self.scope

    @cached_property
    def _unanalysed(self) -> Mask:
        return self.catalog.having(Status.PENDING) & ~self.catalog.kept_out & self.scope

    @cached_property
    def _half(self) -> int:
        return math.ceil(int((self._ready | self._unanalysed).sum()) / 2)

    @cached_property
    def ages(self) -> Floats:
        """For each song, how many were heard since any copy of it. It is infinite for one that was not."""
        recordings = self.catalog.keys.recording
        rows = self.catalog.locate(self.heard_ids)
        heard, latest = np.unique(recordings[rows[rows >= 0]], return_index=True)
        by_recording = np.full(recordings.max(initial=0) + 1, np.inf, np.float32)
        by_recording[heard] = np.flatnonzero(rows >= 0)[latest]
        return by_recording[recordings]

    def _rested(self, songs: int) -> Mask:
        return self.ages >= min(songs, self._half)

    @cached_property
    def _allowed(self) -> Mask:
        return ~self.catalog.copies([*self.seed_ids, *self.taste.disliked_ids])

    @cached_property
    def _unheard(self) -> Mask:
        """In this sitting. Once the station has played nearly all that it may, the earlier half counts too."""
        unheard = self._rested(SHORTEST_REST) & (self.ages >= self.sitting_length)
        left = unheard & (self._ready | self._unanalysed) & self._allowed
        return unheard if left.any() else self._rested(self.sitting_length)

    @cached_property
    def _on_course(self) -> Mask:
        return self.course.narrowed(self.catalog, self.taste.metric, self._ready & self._allowed, self._unheard)

    @cached_property
    def _liked(self) -> Mask:
        return self.catalog.copies(self.catalog.ids[self.taste.liked])

    @cached_property
    def _dry(self) -> bool:
        """The songs that are new to this mood are likely to be skipped."""
        new = self._on_course & self._unheard & ~self._liked
        return expected_misses(self.taste.miss_rate, self.taste.scores[new], 1)[0] >= _DRY_MISSES

    @property
    def little_left(self) -> bool:
        """Few songs that the listener is likely to want are still unheard in this sitting."""
        left = self._ready & self._allowed & (self.ages >= self.sitting_length)
        # With few plays to go by, every score is low.
        is_known = len(self.taste.liked) >= _FEWEST_KNOWN or self.taste.miss_rate >= _DRY_MISSES
        if self.taste.settled and is_known and self._dry and not self.course.steers:
            left &= self._liked
        return int((left | self._unanalysed).sum()) < _LITTLE

    def picks(self, count: int, avoid_ids: Sequence[int] = ()) -> list[Pick]:
        """`avoid_ids` are passed over as well while there is anything else to play."""
        catalog = self.catalog
        allowed = self._allowed
        for wanted in (allowed & ~catalog.copies(avoid_ids), allowed):
            picks = self._ranked(self._on_course & wanted, count)
            # Early in a first scan, any song is better than silence.
            if not (picks and self.taste.trained):
                picks += self._at_random(self._unanalysed & wanted & self._unheard, count - len(picks))
            if picks:
                return picks
        return self._longest_rested((self._ready | self._unanalysed) & allowed)

    def _returning(self, liked: Mask, misses: float) -> Ints:
        """The longest unheard first. The rest yields as new songs become likelier to be skipped."""
        unheard = liked & self._unheard
        due = unheard & self._rested(REST_SONGS)
        if misses > TOLERATED_MISSES or self.taste.searching or (self.taste.in_doubt and self.taste.settled):
            due = unheard
        if not unheard.any() and self._dry:
            due = liked & self._rested(REST_IN_SITTING)
        rows = np.flatnonzero(due)
        return rows[np.argsort(-self.ages[rows], kind="stable")]

    def _ranked(self, wanted: Mask, count: int) -> list[Pick]:
        catalog = self.catalog
        taste = self.taste
        liked = wanted & self._liked
        new = np.flatnonzero(wanted & self._unheard & ~liked)
        scores = freshened(taste.scores, self.ages, min(HEARD_READ, self._half))
        scores[taste.skipped] -= _SKIPPED_BEFORE
        misses = expected_misses(taste.miss_rate, scores[new], max(1, min(count, int(wanted.sum()))))
        share = _MOST_ADVENTURE * self.adventure if taste.trained and taste.settled and not self.course.stay else 0
        probing = taste.in_doubt and (taste.settled or misses[0] > TOLERATED_MISSES)
        turns = plan_turns(self.turn, misses, share, probing)[:count]
        returning = self._returning(liked, misses[0])
        before = catalog.rows(self.heard_ids[:SPACING] or self.seed_ids[:1])[::-1].tolist()
        closeness = _CLOSENESS if len(taste.examples.rejected) else 0
        picked = pick(scores, new, returning, catalog.keys, before, turns, taste.tolerable, closeness, self.random_seed)
        return [Pick(int(catalog.ids[row]), turn) for row, turn in picked]

    def _at_random(self, among: Mask, count: int) -> list[Pick]:
        ids = self.catalog.ids[among]
        return [Pick(id_) for id_ in ids[np.argsort(-stable_random(ids, self.random_seed))[:count]].tolist()]

    def _longest_rested(self, among: Mask) -> list[Pick]:
        """The song heard longest ago, for when every allowed song is resting. Never the one just heard."""
        rows = np.flatnonzero(among & (self.ages > 0))
        return [Pick(int(self.catalog.ids[rows[self.ages[rows].argmax()]]))] if len(rows) else []

"""The third step of a pick: how likely each song is to be heard through, which may be played now, and in what order."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.record import Record
from playlistgen.app.stations.course import Course
from playlistgen.app.stations.sittings import HEARD_READ
from playlistgen.app.stations.taste import Taste
from playlistgen.app.wishes.answer import WishAnswer
from playlistgen.domain import Floats, Ints, Mask, Status
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.record import Doubles, chance_of
from playlistgen.learn.stations.scheduling import Turn, expected_misses, frontier, plan_turns, schedule, shortlist

USUAL_ADVENTURE = 0.1
_SHORTEST_REST = 3  # songs, also across a break
_DRY_MISSES = 0.6
_LITTLE = 4
_FEWEST_KNOWN = 10
_USUAL_SONGS = 50  # a song's sound counts by how it compares with so many of the latest
_MOST_FAVOURITES = 300
_WISH_WEIGHT = 0.4  # in the SVM's units
_GOOD_SONGS = 20  # a song fits if it has two thirds of their lead over a middling one


@dataclass(frozen=True)
class Pick:
    song_id: int
    turn: Turn = Turn.NEW


@dataclass(frozen=True)
class Picker:
    taste: Taste
    record: Record
    scope: Mask  # the station's search, less what the listener has put to rest
    seed_ids: Sequence[int]
    random_seed: int
    heard_ids: Sequence[int] = ()  # by this station, newest first
    sitting_length: int = 0  # how many of those were heard in this sitting
    skips_in_a_row: int = 0  # with which the sitting ends so far
    turn: int = 0  # how many songs the station has ever played
    adventure: float = 0.0
    course: Course = field(default_factory=Course)
    wishes: Sequence[WishAnswer] = ()  # the lasting one first
    fewest_wished: int = 1  # songs that each wish leaves, even if fewer fit

    @property
    def catalog(self) -> Catalog:
        return self.taste.catalog

    @property
    def _parameters(self) -> Parameters:
        return self.record.parameters

    def chances(self, rows: Ints) -> Doubles:
        """That each would be heard through if it were played now."""
        record = self.record
        log_odds = record.log_odds + record.merit[rows] + record.momentum[rows]
        if self.taste.trained:
            scores = self.taste.scores
            usual = self.catalog.rows(self.heard_ids[:_USUAL_SONGS])
            if not len(usual):
                usual = smallest(-scores, _USUAL_SONGS)
            log_odds += self._parameters.sound_weight * record.trust * (scores[rows] - scores[usual].mean())
        return chance_of(log_odds)

    @cached_property
    def _trust(self) -> float:
        """In the sound. A station that was asked for one keeps to it, whatever else the listener would sit through."""
        return 1.0 if self.seed_ids or self.wishes or not self.taste.trained else self.record.trust

    @cached_property
    def _middling(self) -> float:
        scores = self.taste.scores[self._ready]
        return float(np.median(scores[:: 1 + len(scores) // 10_000])) if len(scores) else 0.0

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
        """In this sitting, from wherever. Once there are none, those that were heard longest ago may come again."""
        unheard = self._rested(_SHORTEST_REST) & (self.ages >= self.sitting_length)
        unheard &= ~self.catalog.copies(self.record.sitting_ids)
        left = unheard & (self._ready | self._unanalysed) & self._allowed
        return unheard if left.any() else self._rested(self.sitting_length)

    @cached_property
    def _on_course(self) -> Mask:
        songs = self._ready & self._allowed
        for wish in self.wishes:
            songs = wish.narrowed(songs, self._unheard, self.fewest_wished)
        return self.course.narrowed(self.catalog, self.taste.metric, songs, self._unheard)

    @cached_property
    def _liked(self) -> Mask:
        return self.catalog.copies(self.catalog.ids[self.taste.liked])

    @cached_property
    def _dry(self) -> bool:
        """The songs that are new to this mood are likely to be skipped."""
        new = self._on_course & self._unheard & ~self._liked
        return self._misses(self.taste.scores[new], 1)[0] >= _DRY_MISSES

    def _misses(self, scores: Floats, count: int) -> list[float]:
        return expected_misses(self.taste.miss_rate, scores, count, self._parameters.promising_score)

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
        if self.wishes and self.fewest_wished < count + len(avoid_ids):
            return replace(self, fewest_wished=count + len(avoid_ids)).picks(count, avoid_ids)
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
        """The longest unheard first. They return sooner when new songs are likely to be skipped."""
        taste = self.taste
        is_needed = misses > self._parameters.tolerated_misses or taste.searching or (taste.in_doubt and taste.settled)
        rows = np.flatnonzero(liked if is_needed else liked & self._rested(self._parameters.rest))
        return rows[np.argsort(-self.ages[rows], kind="stable")]

    def _fitting(self, wanted: Mask) -> Mask:
        """The songs that sound near enough to what is wanted for their record to count."""
        if not self.taste.trained:
            return wanted
        scores = self.taste.scores
        own = scores[wanted]
        good = own[smallest(-own, min(_GOOD_SONGS, 1 + len(own) // 8))].min(initial=own.max(initial=self._middling))
        return np.asarray(wanted & (self._trust * (good - scores) <= abs(good - self._middling) / 3))

    def _favourites(self, fitting: Mask) -> Ints:
        rows, claims = self.record.favourites(fitting)
        return rows[smallest(-claims * self.chances(rows).astype(np.float32), _MOST_FAVOURITES)] if len(rows) else rows

    def _may_replace(self, candidates: Ints) -> Callable[[Ints, int], Mask]:
        """Once the listener has turned something down, variety is worth only a song that sounds nearly as good."""
        taste = self.taste
        leads = taste.scores - self._middling
        if not len(taste.examples.rejected) or self._trust < 1 / 2:
            # A folder of untagged songs may be a whole genre, so it never gives way to the worse half of the library.
            artists = self.catalog.keys.artist
            return lambda rows, best: (leads[rows] > 0) | (artists[best] >= 0) | (not taste.trained)
        tolerable = np.zeros(len(taste.scores), bool)
        tolerable[candidates] = taste.tolerable(candidates)
        return lambda rows, best: tolerable[rows] & (leads[rows] >= self._parameters.spacing_closeness * leads[best])

    def _ranked(self, wanted: Mask, count: int) -> list[Pick]:
        catalog = self.catalog
        taste = self.taste
        parameters = self._parameters
        wanted = wanted & self._unheard
        fitting = self._fitting(wanted)
        fatigue = parameters.fatigue * np.maximum(1 - self.ages / max(1, min(HEARD_READ, self._half)), 0)
        fatigue[taste.skipped] += parameters.skipped_before
        by_sound = np.asarray(taste.scores - fatigue, np.float32)
        # The log odds, in the SVM's units. Songs that do not fit can only lose by their record.
        merit = self.record.merit / np.float32(parameters.sound_weight)
        scores = self._trust * taste.scores - fatigue + np.where(fitting, merit, np.minimum(merit, 0))
        scores += _WISH_WEIGHT * sum(wish.closeness for wish in self.wishes)
        share = self.record.favourite_share * (1 - self.adventure) / (1 - USUAL_ADVENTURE)
        # What the listener has been playing comes in the turns for favourites, and so leaves the others free.
        lately = catalog.copies(self.record.lately_played_ids) & bool(share)
        new = np.flatnonzero(wanted & ~self._liked & ~lately)

        turn_count = max(1, min(count, int(wanted.sum())))
        misses = self._misses(by_sound[new], turn_count)
        is_daring = taste.trained and taste.settled and not self.course.stay
        probing = taste.in_doubt and (taste.settled or misses[0] > parameters.tolerated_misses)
        adventure = parameters.most_adventure * self.adventure * is_daring
        turns = plan_turns(self.turn, misses, share, adventure, probing, parameters.tolerated_misses)[:count]

        best = shortlist(scores, new, catalog.keys, count)
        pools = {
            Turn.NEW: best,
            Turn.RETURN: self._returning(wanted & self._liked, misses[0]),
            Turn.FAVOURITE: self._favourites(fitting) if share else best[:0],
            Turn.ADVENTURE: frontier(by_sound, new, best, self.random_seed) if Turn.ADVENTURE in turns else best[:0],
        }
        before = catalog.rows(self.heard_ids[: parameters.spacing] or self.seed_ids[:1])[::-1].tolist()
        picked = schedule(pools, turns, catalog.keys, before, parameters.spacing, self._may_replace(best))
        return [Pick(int(catalog.ids[row]), turn) for row, turn in picked]

    def _at_random(self, among: Mask, count: int) -> list[Pick]:
        ids = self.catalog.ids[among]
        return [Pick(id_) for id_ in ids[np.argsort(-stable_random(ids, self.random_seed))[:count]].tolist()]

    def _longest_rested(self, among: Mask) -> list[Pick]:
        """The song heard longest ago, for when every allowed song is resting. Never the one just heard."""
        rows = np.flatnonzero(among & (self.ages > 0))
        return [Pick(int(self.catalog.ids[rows[self.ages[rows].argmax()]]))] if len(rows) else []

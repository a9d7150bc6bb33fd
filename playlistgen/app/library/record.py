"""The listener's record with each song of the catalog, kept up to date at a cost that does not grow with the past."""

import threading
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import CLOCK_TOLERANCE_SECONDS, Floats, Ints, Mask, Topic
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.record import (
    DAY,
    LASTING_SIGNS,
    Outcomes,
    Totals,
    chance_of,
    circumstances,
    favourite_share,
    signs,
    sitting_start,
    totals_of,
    trust_in_sound,
)
from playlistgen.store import Store

Rows = NDArray[np.void]

_ROW = np.dtype([("id", "i8"), ("song", "i8"), ("at", "f8"), ("outcome", "i1"), ("chosen", "?")])
_LIVE = 64  # the latest listens may change without notice; a trigger in the schema has the same number
_BLOCK = 512  # so many join the past at once
_RECENT = 2000
_LATEST_PLAYS = 200
_TRUST_LABELS = 800
_TRUST_STEP = 40
_FAVOURITE = 0.08  # the warmth of a song that was chosen once, some months ago


def _in_time_order(*parts: Rows) -> Rows:
    rows = np.concatenate(parts)
    return rows[np.argsort(rows["at"], kind="stable")]


def _sizes(catalog: Catalog) -> tuple[int, int]:
    return int(catalog.keys.recording.max(initial=0)) + 1, int(catalog.keys.artist.max(initial=0)) + 2


def _outcomes(catalog: Catalog, rows: Rows, now: float, parameters: Parameters) -> tuple[Outcomes, Rows, float]:
    """Those of listed songs, their rows, and the log odds of a play that the circumstances give now."""
    rows = rows[rows["outcome"] != 0]
    places = catalog.locate(rows["song"])
    rows, places = rows[places >= 0], places[places >= 0]
    played = rows["outcome"] > 0
    log_odds = circumstances(rows["at"], played, now) @ parameters.circumstance_weights
    keys = catalog.keys
    surprises = played - chance_of(log_odds[:-1])
    outcomes = Outcomes(keys.recording[places], keys.artist[places] + 1, rows["at"], played, rows["chosen"], surprises)
    return outcomes, rows, float(log_odds[-1])


@dataclass(frozen=True, eq=False)
class Record:
    """At one moment. Arrays have an entry for each row of the catalog."""

    catalog: Catalog
    parameters: Parameters
    now: float
    totals: Totals
    recent: Outcomes
    recent_numbers: Ints  # the ids of those listens
    recent_ids: Ints  # and of their songs
    sitting_ids: Ints  # of the songs begun in this sitting, from wherever
    log_odds: float  # of a play now, whatever the song
    opinions: Floats  # from -1 to 1

    def out_of_sitting(self) -> "Record":
        """For a playlist, which may hold what was just heard."""
        return replace(self, sitting_ids=self.sitting_ids[:0])

    @cached_property
    def _signs(self) -> list[Floats]:
        sitting = self.recent[sitting_start(self.recent.times, self.now) :]
        keys = self.catalog.keys
        found = signs(self.totals, sitting, np.arange(len(sitting))[::-1], keys.recording, keys.artist + 1)
        return [np.float32(weight) * sign for weight, sign in zip(self.parameters.record_weights, found, strict=True)]

    @cached_property
    def merit(self) -> Floats:
        """What the record adds to the log odds of a play."""
        return sum(self._signs[:LASTING_SIGNS], np.float32(self.parameters.opinion_weight) * self.opinions)

    @property
    def momentum(self) -> Floats:
        """What the last few songs add."""
        return np.asarray(np.add(*self._signs[LASTING_SIGNS:]))

    @cached_property
    def _warmth(self) -> Floats:
        """By recording. Only the listener's own choices warm a song, or a station would feed on its picks."""
        return self.totals.chosen_lately + np.float32(self.parameters.lasting_favourite) * self.totals.chosen

    def favourites(self, among: Mask) -> tuple[Ints, Floats]:
        """Their rows, and the claim of each to be played. Every pick lessens it, so that they take turns."""
        recordings = self.catalog.keys.recording
        rows = np.flatnonzero(among & (self._warmth >= _FAVOURITE)[recordings])
        own = recordings[rows]
        return rows, self._warmth[own] / (1 + 2 * self.totals.picked_lately[own])

    @cached_property
    def favourite_share(self) -> float:
        return favourite_share(self.recent, self._warmth[self.recent.recordings] >= _FAVOURITE, self.parameters)

    @property
    def lately_played_ids(self) -> Ints:
        return self.recent_ids[self.recent.played][-_LATEST_PLAYS:]

    @cached_property
    def trust(self) -> float:
        """In the sound."""
        catalog = self.catalog
        rows = catalog.rows(self.recent_ids)
        usable = np.flatnonzero(catalog.teachable[rows])
        # It is worked out again only every so many listens.
        numbers = self.recent_numbers[usable]
        usable = usable[numbers <= numbers.max(initial=0) // _TRUST_STEP * _TRUST_STEP][-_TRUST_LABELS:]
        if not len(usable):
            return 1.0
        outcomes = self.recent[usable]
        key = ("trust", rows[usable].tobytes(), outcomes.played.tobytes(), outcomes.chosen.tobytes(), self.parameters)
        return catalog.metric.cached(
            key, lambda: trust_in_sound(catalog.metric, rows[usable], outcomes, self.parameters)
        )


class RecordCache:
    """The past is read once and summed once a day. Only the latest listens are read for every answer."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._revision = -1
        self._until_id = 0
        self._past = np.empty(0, _ROW)
        self._totals: tuple[object, object, Totals] | None = None  # after the two keys that say if they are current

    def _read(self, after_id: int, last_id: int) -> Rows:
        return np.fromiter(self._store.listens.outcomes(after_id, last_id), _ROW)

    def _catch_up(self) -> Rows:
        """Returns the listens that are not yet of the past."""
        with self._store.snapshot():
            revision = self._store.revisions()[Topic.PAST]
            last_id = self._store.listens.last_id()
            until_id = max(0, last_id - _LIVE) // _BLOCK * _BLOCK
            if revision != self._revision or until_id < self._until_id:
                self._revision, self._until_id, self._past, self._totals = revision, 0, self._past[:0], None
            if until_id > self._until_id:
                self._past = _in_time_order(self._past, self._read(self._until_id, until_id))
                self._until_id, self._totals = until_id, None
            return self._read(until_id, last_id)

    def _past_totals(self, catalog: Catalog, end: int, day: int, parameters: Parameters) -> Totals:
        key = (end, day, parameters)
        if not self._totals or self._totals[0] is not catalog.table or self._totals[1] != key:
            outcomes, _, _ = _outcomes(catalog, self._past[:end], 0.0, parameters)
            self._totals = catalog.table, key, totals_of(outcomes, _sizes(catalog), day, parameters)
        return self._totals[2]

    def current(self, catalog: Catalog, opinions: Floats, parameters: Parameters) -> Record:
        now = self._store.now()
        day = int(now // DAY)
        until = now + CLOCK_TOLERANCE_SECONDS
        with self._lock:
            live = self._catch_up()
            end = bisect_right(self._past["at"], until)
            past_totals = self._past_totals(catalog, end, day, parameters)
            until_id = self._until_id
            rows = _in_time_order(self._past[:end][-_RECENT:], live[live["at"] <= until])
        recent, labelled, log_odds = _outcomes(catalog, rows, now, parameters)
        live_totals = totals_of(recent[labelled["id"] > until_id], _sizes(catalog), day, parameters)
        return Record(
            catalog,
            parameters,
            now,
            past_totals.plus(live_totals),
            recent,
            labelled["id"],
            labelled["song"],
            rows["song"][sitting_start(rows["at"], now) :],
            log_odds,
            opinions,
        )

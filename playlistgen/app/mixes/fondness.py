"""What the listener's history says of each song, in the terms that mixes need."""

from dataclasses import dataclass

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.library import Library
from playlistgen.domain import COLUMN_FIELDS, Floats, Label, Mask
from playlistgen.learn.stations.record import DAY
from playlistgen.store import MY_MIX_ID

_HALF_LIFE_DAYS, _LATELY_DAYS = 10, 30
_OF_ALL_PLAYS, _OF_STARS = 0.1, 0.5  # what they add to the warmth, where a play just now adds 1
_LOVED_PLAYS = 3


@dataclass(frozen=True)
class Fondness:
    """Arrays have an entry for each row of the catalog."""

    warmth: Floats  # 0 unless it is liked
    plays_lately: Floats
    loved: Mask
    unwanted: Mask
    untried: Mask
    days_unheard: Floats
    merit: Floats  # the record's log odds, which for an untried song are its artist's


def _column(library: Library, catalog: Catalog, name: str) -> Floats:
    ids, thousandths = library.store.finder.values(COLUMN_FIELDS[name])
    rows = catalog.locate(ids)
    values = np.zeros(len(catalog.ids), np.float32)
    values[rows[rows >= 0]] = thousandths[rows >= 0] / 1000
    return values


def _excused(library: Library, catalog: Catalog) -> Floats:
    """(2, rows): the plays and the skips of each one's recording that were to teach nothing."""
    counts = np.array(library.store.listens.excused(), np.int64).reshape(-1, 3)
    rows = catalog.locate(counts[:, 0])
    recordings = catalog.keys.recording
    by_recording = np.zeros((recordings.max(initial=0) + 1, 2), np.float32)
    np.add.at(by_recording, recordings[rows[rows >= 0]], counts[rows >= 0, 1:])
    return by_recording[recordings].T


def fondness_of(library: Library, catalog: Catalog) -> Fondness:
    record = library.record(catalog)
    plays, skips, played = (_column(library, catalog, name) for name in ("plays", "skips", "played"))
    untried = plays + skips + played == 0
    excused_plays, excused_skips = _excused(library, catalog)
    plays, skips = (plays - excused_plays).clip(0), (skips - excused_skips).clip(0)
    recordings = catalog.keys.recording
    recent = record.recent
    ages = (record.now - recent.times) / DAY

    def summed(values: np.ndarray) -> Floats:
        return np.bincount(recent.recordings, values, recordings.max(initial=0) + 1)[recordings].astype(np.float32)

    verdicts = library.store.verdicts.given(MY_MIX_ID)
    latest = {verdict.song_id: verdict.label for verdict in reversed(verdicts)}
    disliked = catalog.copies(id_ for id_, label in latest.items() if label is Label.DISLIKED)
    opinions = record.opinions
    lately = ages < _LATELY_DAYS
    # One skip may have been the mood, so it counts only for a while.
    is_skipped = (skips > 2 * plays) & ((skips > 1) | (summed(lately & ~recent.played) > 0))
    unwanted = disliked | (opinions < 0) | (is_skipped & (opinions <= 0))
    fading_plays = summed(recent.played * 0.5 ** (ages / _HALF_LIFE_DAYS))
    warmth = fading_plays + _OF_ALL_PLAYS * plays**0.75 + _OF_STARS * opinions.clip(0)
    return Fondness(
        warmth=np.where(unwanted, 0, warmth * (plays + 1) / (plays + skips + 1)).astype(np.float32),
        plays_lately=summed(lately & recent.played),
        loved=~unwanted & ((plays >= _LOVED_PLAYS) | (opinions > 0.5)),
        unwanted=unwanted,
        untried=untried & (opinions == 0),
        days_unheard=np.asarray((record.now - played) / DAY, np.float32),
        merit=record.merit,
    )

"""Sittings: stretches of listening with no long break in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from heapq import merge
from itertools import pairwise

import msgspec
import numpy as np

from playlistgen.app.stations.course import Nudge
from playlistgen.domain import BREAK_SECONDS, CLOCK_TOLERANCE_SECONDS, Floats
from playlistgen.learn.stations.following import Sitting
from playlistgen.learn.stations.svm import Examples
from playlistgen.store import Store

HEARD_READ = 5000  # songs of a station, after which one counts as unheard again
_NUDGES = "nudges"  # among the options of a station

_SATURDAY = 5
_END_OF_DATES = 4e9  # some systems have no calendar far from the present


@dataclass(frozen=True)
class PresentSitting:
    """Of one station. It begins now if none is under way."""

    began: float
    heard_ids: list[int]  # newest first, from earlier sittings too
    length: int  # how many of those are from this one
    nudges: list[Nudge]  # oldest first


def _saved_nudges(store: Store, station_id: int) -> list[Nudge]:
    return msgspec.convert((store.stations.options(station_id) or {}).get(_NUDGES, []), list[Nudge])


def present_sitting(store: Store, station_id: int, now: float) -> PresentSitting:
    """Steering is a sign of a listener, as a song is."""
    until = now + CLOCK_TOLERANCE_SECONDS
    heard = store.history.heard(station_id, HEARD_READ, until)
    nudges = [nudge for nudge in _saved_nudges(store, station_id) if nudge.at <= until]
    spans = merge(
        ((at, seconds) for _, at, seconds in heard), ((nudge.at, 0.0) for nudge in nudges[::-1]), reverse=True
    )
    began = now
    for at, seconds in spans:
        if at + seconds + BREAK_SECONDS < began:
            break
        began = min(began, at)
    return PresentSitting(
        began,
        [song_id for song_id, _, _ in heard],
        sum(at >= began for _, at, _ in heard),
        [nudge for nudge in nudges if nudge.at >= began],
    )


def save_nudges(store: Store, station_id: int, nudges: Sequence[Nudge]) -> None:
    store.stations.change_options(station_id, {_NUDGES: msgspec.to_builtins(nudges)})


def sitting_at(began: float, labels: Examples) -> Sitting:
    local = datetime.fromtimestamp(min(max(began, 86_400), _END_OF_DATES))
    return Sitting(labels, local.hour + local.minute / 60, local.weekday() >= _SATURDAY)


def into_sittings(times: Floats, labels: Examples) -> list[Sitting]:
    """Both are in order of time."""
    starts = np.flatnonzero(np.abs(np.diff(times, prepend=-np.inf)) > BREAK_SECONDS).tolist()
    return [sitting_at(float(times[start]), labels[start:end]) for start, end in pairwise([*starts, len(times)])]

"""The first step of a pick: what a station has been told, as weighted labels on rows of the catalog."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.stations.course import Course
from playlistgen.app.stations.labels import implicit_weights, signed_strength, unwitnessed
from playlistgen.app.stations.sittings import into_sittings, sitting_at
from playlistgen.domain import CLOCK_TOLERANCE_SECONDS, Floats, Ints, Label, Listen, Mask, Verdict
from playlistgen.learn.stations.following import Sitting
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.svm import Examples

# These bound the cost of retraining, however long the station has been listened to.
LISTENS_READ = 1000
_VERDICTS_IN_MOODS = 300
# The oldest labels are let go this many at a time, so that the moods of the past are seldom worked out again.
_LET_GO = 50


@dataclass(frozen=True)
class Evidence:
    """Verdicts and listens are newest first."""

    seeds: dict[int, float]  # when each was added, by song id
    verdicts: Sequence[Verdict] = ()
    listens: Sequence[Listen] = ()
    sitting_began: float = 0.0
    lead_in: Sequence[int] = ()  # seeds for as long as the listener goes along with them
    course: Course = field(default_factory=Course)
    leanings: Mapping[int, float] = field(default_factory=dict)  # from stars and other players, by song id


class Timeline(NamedTuple):
    """Labels, oldest first. The arrays have an entry for each label of the sittings."""

    earlier: list[Sitting]
    present: Sitting
    faded: Floats  # each label's weight in the SVM; 0 for a verdict, which is counted apart
    unwitnessed: Mask


class _Event(NamedTuple):
    at: float
    row: int
    strength: float
    faded: float
    unwitnessed: bool = False


def _labels(events: Sequence[_Event]) -> Examples:
    rows = np.array([event.row for event in events], np.int64)
    return Examples(rows, np.array([event.strength for event in events], np.float32))


class EvidenceRows:
    """One row stands for each recording, since its copies share their labels."""

    def __init__(self, catalog: Catalog, evidence: Evidence, parameters: Parameters) -> None:
        self._parameters = parameters
        self._evidence = evidence
        told = {verdict.song_id for verdict in evidence.verdicts} | {listen.song_id for listen in evidence.listens}
        rows = catalog.rows(
            sorted({*evidence.seeds, *evidence.lead_in, *evidence.course.turned_from, *evidence.leanings, *told})
        )
        recordings = catalog.keys.recording
        self._recording_of = dict(zip(catalog.ids[rows].tolist(), recordings[rows].tolist(), strict=True))
        teachable = rows[catalog.teachable[rows]]
        self._row_of: dict[int, int] = dict(zip(recordings[teachable].tolist(), teachable.tolist(), strict=True))
        self._standing = self._latest_verdicts()

    def _row(self, song_id: int) -> int:
        """-1 for a song that cannot teach."""
        return self._row_of.get(self._recording_of.get(song_id, -1), -1)

    def rows(self, song_ids: Sequence[int]) -> Ints:
        return np.array([row for row in dict.fromkeys(map(self._row, song_ids)) if row >= 0], np.int64)

    def _latest_verdicts(self) -> list[tuple[int, Label | None]]:
        """Of the seeds and verdicts of one recording, the latest stands. None stands for a seed."""
        evidence = self._evidence
        given: list[tuple[float, int, Label | None]] = [(at, id_, None) for id_, at in evidence.seeds.items()]
        given += [(verdict.given_at, verdict.song_id, verdict.label) for verdict in reversed(evidence.verdicts)]
        given.sort(key=lambda item: item[0])
        return list({self._recording_of.get(id_): (id_, label) for _, id_, label in given}.values())

    @property
    def disliked_ids(self) -> list[int]:
        return [id_ for id_, label in self._standing if label is Label.DISLIKED]

    def deliberate(self) -> Examples:
        """Seeds, likes and dislikes."""
        wanted = self.rows([id_ for id_, label in self._standing if label is not Label.DISLIKED])
        unwanted = self.rows(self.disliked_ids)
        weight = self._parameters.deliberate_weight
        return Examples.alike(wanted, weight) + Examples.alike(unwanted, -weight)

    def leanings(self) -> Examples:
        by_row = {self._row(id_): leaning for id_, leaning in self._evidence.leanings.items()}
        by_row.pop(-1, None)
        return Examples(np.fromiter(by_row, np.int64), np.fromiter(by_row.values(), np.float32))

    def _events(self, now: float) -> list[_Event]:
        listens = self._evidence.listens
        since = -math.inf
        if len(listens) >= LISTENS_READ:
            oldest = listens[-1].id // _LET_GO
            listens = [listen for listen in listens if listen.id // _LET_GO != oldest]
            since = listens[-1].started_at
        verdicts = [verdict for verdict in reversed(self._evidence.verdicts) if verdict.given_at >= since]
        verdicts = verdicts[max(0, len(verdicts) - _VERDICTS_IN_MOODS) // _LET_GO * _LET_GO :]
        events = [
            _Event(verdict.given_at, self._row(verdict.song_id), 1 if verdict.label is Label.LIKED else -1, 0)
            for verdict in verdicts
        ]
        parameters = self._parameters
        fading = implicit_weights(listens, now, parameters)
        events += [
            _Event(listen.started_at, self._row(listen.song_id), signed_strength(listen, parameters), faded, alone)
            for listen, faded, alone in zip(listens, fading, unwitnessed(listens, parameters.trusted_run), strict=True)
        ][::-1]
        return sorted((event for event in events if event.row >= 0), key=lambda event: event.at)

    def timeline(self, now: float) -> Timeline:
        """Asking for something different starts the sitting afresh, as if its songs had been skipped."""
        course = self._evidence.course
        began = course.turns[-1].at if course.turns else self._evidence.sitting_began
        earlier = list[_Event]()
        present = [_Event(began, row, -1, -1) for row in self.rows(course.turned_from).tolist()]
        for event in self._events(now):
            (present if began <= event.at <= now + CLOCK_TOLERANCE_SECONDS else earlier).append(event)
        return Timeline(
            into_sittings(np.array([event.at for event in earlier]), _labels(earlier)),
            sitting_at(began, _labels(present)),
            np.array([event.faded for event in (*earlier, *present)], np.float32),
            np.array([event.unwitnessed for event in (*earlier, *present)], bool),
        )

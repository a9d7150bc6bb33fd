"""From a station's seeds and listens to the examples that its SVM is trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.stations.labels import DELIBERATE_WEIGHT, MOST_IMPLICIT_WEIGHT, implicit_weights
from playlistgen.domain import Floats, Ints, Label, Listen, Mask
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import Metric, facet_sums
from playlistgen.learn.stations import BACKGROUND_SONGS, Examples, condense, decision_values

# These bound the cost of retraining, however long the station has been listened to.
LISTENS_READ = 1000
MOST_IMPLICIT = 200
MOST_DELIBERATE = 180
_FAINTEST = 1e-3


@dataclass(frozen=True)
class Evidence:
    """Listens are newest first."""

    seeds: dict[int, float]  # when each was added, by song id
    deliberate: Sequence[Listen] = ()
    implicit: Sequence[Listen] = ()


@dataclass(frozen=True)
class Resemblance:
    """Why a song was chosen: the wanted song that it is most like, and in what."""

    song_id: int
    facets: tuple[str, ...]


class Taste:
    """What one station wants, at one moment. Copies of a recording share their labels."""

    def __init__(self, catalog: Catalog, metric: Metric, evidence: Evidence, now: float, seed: int) -> None:
        self._catalog = catalog
        self._metric = metric
        self._how: dict[int, str] = {}  # by recording
        self._row_of: dict[int, int] = {}
        deliberate = self._deliberate(evidence)
        implicit = self._implicit(evidence.implicit, now)
        self.disliked_ids = [int(catalog.ids[self._row_of[r]]) for r, weight in deliberate.items() if weight < 0]
        firm = condense(metric, self._examples(deliberate), MOST_DELIBERATE)
        faint = self._examples({r: w for r, w in implicit.items() if r not in deliberate and abs(w) > _FAINTEST})
        heaviest = smallest(-np.abs(faint.weights), MOST_IMPLICIT)
        self.examples = Examples(
            np.concatenate([firm.rows, faint.rows[heaviest]]),
            np.concatenate([firm.weights, faint.weights[heaviest]]),
        )
        self.scores = self._score(seed)

    def _recordings(self, song_ids: Sequence[int]) -> list[int | None]:
        catalog = self._catalog
        found = []
        for row in catalog.locate(song_ids).tolist():
            recording = int(catalog.keys.recording[row]) if row >= 0 else None
            if recording is not None and (catalog.teachable[row] or recording not in self._row_of):
                self._row_of[recording] = row
            found.append(recording)
        return found

    def _deliberate(self, evidence: Evidence) -> dict[int, float]:
        """The latest word on each recording stands."""
        words = [(at, id_, "seed") for id_, at in evidence.seeds.items()]
        words += [(listen.started_at, listen.song_id, str(listen.label)) for listen in reversed(evidence.deliberate)]
        words.sort(key=lambda word: word[0])
        for recording, (_, _, how) in zip(self._recordings([word[1] for word in words]), words, strict=True):
            if recording is not None:
                self._how[recording] = how
        return {r: -DELIBERATE_WEIGHT if how == Label.DISLIKED else DELIBERATE_WEIGHT for r, how in self._how.items()}

    def _implicit(self, listens: Sequence[Listen], now: float) -> dict[int, float]:
        totals: dict[int, float] = defaultdict(float)
        recordings = self._recordings([listen.song_id for listen in listens])
        for recording, weight in zip(recordings, implicit_weights(listens, now), strict=True):
            if recording is not None:
                totals[recording] += weight
        return {r: max(-MOST_IMPLICIT_WEIGHT, min(MOST_IMPLICIT_WEIGHT, total)) for r, total in totals.items()}

    def _examples(self, weight_of: dict[int, float]) -> Examples:
        rows = np.array([self._row_of[recording] for recording in weight_of], np.int64)
        usable = self._catalog.teachable[rows]
        return Examples(rows[usable], np.array(list(weight_of.values()), np.float32)[usable])

    def _score(self, seed: int) -> Floats:
        catalog = self._catalog
        tickets = stable_random(catalog.ids, seed)
        if not len(self.examples.rows):
            return tickets
        unlabelled = np.flatnonzero(catalog.teachable & ~catalog.copies(catalog.ids[self.examples.rows]))
        background = unlabelled[smallest(tickets[unlabelled], BACKGROUND_SONGS)]
        return decision_values(self._metric, self.examples, background)

    @property
    def trained(self) -> bool:
        return len(self.examples.rows) > 0

    def tolerable(self, rows: Ints) -> Mask:
        """Whether each song is nearer to a wanted song than to any unwanted one."""
        accepted = self.examples.accepted
        rejected = self.examples.rejected
        if not len(rejected):
            return np.ones(len(rows), bool)
        if not len(accepted):
            return np.asarray(self.scores[rows] >= np.median(self.scores[rows]))
        between = self._metric.between
        return np.asarray(between(rows, accepted).min(axis=1) < between(rows, rejected).min(axis=1))

    def resemblance(self, song_id: int) -> Resemblance | None:
        catalog = self._catalog
        rows = catalog.rows([song_id])
        accepted = self.examples.accepted
        accepted = accepted[~np.isin(catalog.keys.recording[accepted], catalog.keys.recording[rows])]
        if not len(accepted) or not catalog.described[rows].any():
            return None
        like = accepted[self._metric.between(rows, accepted).argmin()]
        own, other = self._metric.stretched(np.array([rows[0], like]))
        # What two songs share is where both depart from the library's average in the same direction.
        shared = facet_sums(own * other, catalog.facet_sizes)
        facets = tuple(catalog.facets[index].name for index in np.argsort(-shared)[:2] if shared[index] > 0)
        return Resemblance(int(catalog.ids[like]), facets)

"""What a station wants: the examples that its SVM is trained on, and the scores that come out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.stations.labels import DELIBERATE_WEIGHT, MOST_IMPLICIT_WEIGHT, implicit_weights
from playlistgen.domain import Floats, Ints, Label, Listen, Mask, Verdict
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import Metric, facet_sums
from playlistgen.learn.stations import BACKGROUND_SONGS, Examples, condense

# These bound the cost of retraining, however long the station has been listened to.
LISTENS_READ = 1000
MOST_IMPLICIT = 200
MOST_DELIBERATE = 180
_FAINTEST = 1e-3
_REMOTE = 1.6  # two songs usually lie a squared distance of about 1.9 apart


@dataclass(frozen=True)
class Evidence:
    """Verdicts and listens are newest first."""

    seeds: dict[int, float]  # when each was added, by song id
    verdicts: Sequence[Verdict] = ()
    listens: Sequence[Listen] = ()


@dataclass(frozen=True)
class Resemblance:
    """The wanted song that a pick is most like, and the facets in which it is, the strongest first."""

    song_id: int
    facets: tuple[str, ...]
    remote: bool  # hardly nearer than any two songs


class TrainingSet:
    """One weighted example for each recording, since its copies share their labels."""

    def __init__(self, catalog: Catalog, metric: Metric, evidence: Evidence, now: float) -> None:
        self._catalog = catalog
        self._row_of: dict[int, int] = {}  # by recording
        deliberate = self._deliberate_weights(evidence)
        implicit = self._implicit_weights(evidence.listens, now)
        self.disliked_ids = [int(catalog.ids[self._row_of[r]]) for r, weight in deliberate.items() if weight < 0]
        firm = condense(metric, self._examples(deliberate), MOST_DELIBERATE)
        faint = self._examples({r: w for r, w in implicit.items() if r not in deliberate and abs(w) > _FAINTEST})
        heaviest = smallest(-np.abs(faint.weights), MOST_IMPLICIT)
        self.examples = Examples(
            np.concatenate([firm.rows, faint.rows[heaviest]]),
            np.concatenate([firm.weights, faint.weights[heaviest]]),
        )

    def background(self, random_seed: int) -> Ints:
        """Rows of random songs that have no label."""
        catalog = self._catalog
        unlabelled = np.flatnonzero(catalog.teachable & ~catalog.copies(catalog.ids[self.examples.rows]))
        return unlabelled[smallest(stable_random(catalog.ids[unlabelled], random_seed), BACKGROUND_SONGS)]

    def _by_recording(self, song_ids: Sequence[int], weights: Iterable[float]) -> Iterator[tuple[int, float]]:
        """Also notes a row for each recording, one that can teach if there is any."""
        catalog = self._catalog
        for row, weight in zip(catalog.locate(song_ids).tolist(), weights, strict=True):
            if row >= 0:
                recording = int(catalog.keys.recording[row])
                if catalog.teachable[row] or recording not in self._row_of:
                    self._row_of[recording] = row
                yield recording, weight

    def _deliberate_weights(self, evidence: Evidence) -> dict[int, float]:
        """Of the seeds and verdicts of one recording, the latest stands."""
        given = [(added_at, song_id, DELIBERATE_WEIGHT) for song_id, added_at in evidence.seeds.items()]
        for verdict in reversed(evidence.verdicts):
            weight = DELIBERATE_WEIGHT if verdict.label is Label.LIKED else -DELIBERATE_WEIGHT
            given.append((verdict.given_at, verdict.song_id, weight))
        given.sort(key=lambda item: item[0])
        return dict(self._by_recording([item[1] for item in given], [item[2] for item in given]))

    def _implicit_weights(self, listens: Sequence[Listen], now: float) -> dict[int, float]:
        totals: dict[int, float] = defaultdict(float)
        song_ids = [listen.song_id for listen in listens]
        for recording, weight in self._by_recording(song_ids, implicit_weights(listens, now)):
            totals[recording] += weight
        return {r: max(-MOST_IMPLICIT_WEIGHT, min(MOST_IMPLICIT_WEIGHT, total)) for r, total in totals.items()}

    def _examples(self, weight_of: dict[int, float]) -> Examples:
        rows = np.array([self._row_of[recording] for recording in weight_of], np.int64)
        usable = self._catalog.teachable[rows]
        return Examples(rows[usable], np.array(list(weight_of.values()), np.float32)[usable])


@dataclass(frozen=True, eq=False)
class Taste:
    """What one station wants at one moment."""

    catalog: Catalog
    metric: Metric
    examples: Examples
    disliked_ids: Sequence[int]
    scores: Floats  # for each row of the catalog; random ones without examples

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
        between = self.metric.between
        return np.asarray(between(rows, accepted).min(axis=1) < between(rows, rejected).min(axis=1))

    def resemblance(self, song_id: int) -> Resemblance | None:
        catalog = self.catalog
        rows = catalog.rows([song_id])
        accepted = self.examples.accepted
        accepted = accepted[~np.isin(catalog.keys.recording[accepted], catalog.keys.recording[rows])]
        if not len(accepted) or not catalog.described[rows].any():
            return None
        distances = self.metric.between(rows, accepted)[0]
        like = accepted[distances.argmin()]
        own, other = self.metric.vectors[[rows[0], like]]
        # What two songs share is where both depart from the library's average in the same direction.
        shared = facet_sums(own * other * self.metric.weights, catalog.facet_sizes)
        facets = tuple(catalog.facets[index].name for index in np.argsort(-shared) if shared[index] > 0)
        return Resemblance(int(catalog.ids[like]), facets, bool(distances.min() > _REMOTE))

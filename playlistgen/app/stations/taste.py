"""What a station wants: the examples that its SVM is trained on, and the scores that come out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.scaling import facet_sums
from playlistgen.learn.stations.svm import Examples

_REMOTE = 1.6  # two songs usually lie a squared distance of about 1.9 apart


@dataclass(frozen=True)
class Resemblance:
    """The wanted song that a pick is most like, and the facets in which it is, the strongest first."""

    song_id: int
    facets: tuple[str, ...]
    remote: bool  # hardly nearer than any two songs


@dataclass(frozen=True, eq=False)
class Taste:
    """What one station wants at one moment."""

    catalog: Catalog
    metric: Metric
    examples: Examples
    disliked_ids: Sequence[int]
    scores: Floats  # for each row of the catalog; random ones without examples
    liked: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # rows that are known to suit this mood
    skipped: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # and those known not to
    miss_rate: float = 0.0  # the share of other songs that have lately been skipped for not suiting it
    settled: bool = True  # whether a song has been played in this mood since it began
    in_doubt: bool = False  # whether a liked song should come next, to tell a change of mood from bad picks
    searching: bool = False  # for the mood. The wanted example is then only a guess

    @property
    def trained(self) -> bool:
        return len(self.examples.rows) > 0

    def tolerable(self, rows: Ints) -> Mask:
        """Whether each song is nearer to a wanted song than to any unwanted one."""
        accepted = self.examples.accepted
        rejected = self.examples.rejected
        if not len(rejected) or not len(rows):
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

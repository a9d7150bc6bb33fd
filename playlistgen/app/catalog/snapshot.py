"""The library as arrays, with one row for each song. Weights are stored by facet name, and used as one vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from playlistgen.domain import Facet, FacetWeights, Floats, Ints, Mask, Status, facet_slices
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.packed import PackedVectors
from playlistgen.learn.similarity.paths import flowing_order
from playlistgen.learn.similarity.scaling import facet_sums
from playlistgen.learn.similarity.weighting import facet_means
from playlistgen.learn.stations.scheduling import SongKeys
from playlistgen.store import Space

SongRows = NDArray[np.void]
STATUS_CODES = {status.value: code for code, status in enumerate(Status)}
SONG_COLUMNS = np.dtype(
    [
        ("id", "i8"),
        ("recording", "i8"),
        ("status", "i1"),
        ("duration", "f4"),
        ("artist", "i8"),
        ("album", "i8"),
        ("energy", "i1"),
        ("tempo", "f2"),
    ]
)


def weight_vector(weights: FacetWeights, facets: Sequence[Facet]) -> Floats:
    """The facets' means average 1. A new facet has its usual share, and the others keep their proportions."""
    known = [facet for facet in facets if weights.get(facet.name)]
    known_total = sum(np.mean(weights[facet.name]) for facet in known)
    unit = known_total / sum(facet.usual for facet in known) if known_total else 1.0
    parts = []
    for facet in facets:
        stored = weights.get(facet.name) or [facet.usual * unit]
        parts.append(np.array(stored) if len(stored) == facet.size else np.full(facet.size, np.mean(stored)))
    vector = np.concatenate([[], *parts]).astype(np.float32)
    if not parts or weights.keys() == {facet.name for facet in facets}:
        return vector
    mean = np.mean([part.mean() for part in parts])
    return vector / np.float32(mean) if mean else weight_vector({}, facets)


def weights_by_name(vector: Floats, facets: Sequence[Facet]) -> FacetWeights:
    return {name: vector[values].tolist() for name, values in facet_slices(facets).items()}


def no_vectors(songs: int) -> PackedVectors:
    return PackedVectors.of(np.empty((songs, 0), np.float32))


@dataclass(frozen=True, eq=False)
class Catalog:
    """A snapshot, in order of id, that never changes. A vector has zeros for the sources that its song lacks."""

    table: SongRows = field(default_factory=lambda: np.empty(0, SONG_COLUMNS))
    has_source: Mask = field(default_factory=lambda: np.empty((0, 0), bool))  # (songs, the space's sources)
    kept_out: Mask = field(default_factory=lambda: np.empty(0, bool))
    space: Space | None = None
    metric: Metric = field(default_factory=lambda: Metric(no_vectors(0), np.empty(0, np.float32)))

    @cached_property
    def ids(self) -> Ints:
        return np.ascontiguousarray(self.table["id"])

    @cached_property
    def keys(self) -> SongKeys:
        return SongKeys(*(np.ascontiguousarray(self.table[name]) for name in ("recording", "artist", "album")))

    @cached_property
    def durations(self) -> Floats:
        return np.ascontiguousarray(self.table["duration"])

    @cached_property
    def energies(self) -> Ints:
        """From 1 to 100, and 0 where it is not known."""
        return self.table["energy"].astype(np.int64)

    @cached_property
    def described(self) -> Mask:
        return np.asarray(self.has_source[:, :1].any(axis=1))

    @cached_property
    def suggestable(self) -> Mask:
        return self.having(Status.READY) & self.described & ~self.kept_out

    @cached_property
    def teachable(self) -> Mask:
        """Offline songs are included: what they taught still holds."""
        return self.described & ~self.kept_out

    @property
    def facets(self) -> tuple[Facet, ...]:
        return self.space.facets if self.space else ()

    @property
    def facet_sizes(self) -> list[int]:
        return [facet.size for facet in self.facets]

    @cached_property
    def facet_weights(self) -> dict[str, float]:
        return self.by_facet(self.metric.weights)

    @cached_property
    def usual_weights(self) -> dict[str, float]:
        """As they are before any judgement."""
        return self.by_facet(weight_vector({}, self.facets))

    def by_facet(self, weights: Floats) -> dict[str, float]:
        means = facet_means(weights, self.facet_sizes).tolist() if self.facets else []
        return {facet.name: mean for facet, mean in zip(self.facets, means, strict=True)}

    def metric_with(self, vectors: PackedVectors, weights: FacetWeights) -> Metric:
        """Over this catalog's vectors."""
        vector = weight_vector(weights, self.facets)
        if not self.space:
            return Metric(vectors, vector)
        usual_lengths = facet_means(vector, self.facet_sizes) / len(self.facets)
        by_source = facet_sums(usual_lengths.astype(np.float32), [len(source.facets) for source in self.space.sources])
        return Metric(vectors, vector, np.asarray(~self.has_source @ by_source, np.float32))

    def having(self, status: Status) -> Mask:
        return np.asarray(self.table["status"] == STATUS_CODES[status])

    def locate(self, song_ids: Iterable[int]) -> Ints:
        """The row of each id, or -1."""
        wanted = song_ids if isinstance(song_ids, np.ndarray) else np.fromiter(song_ids, np.int64)
        if not len(self.ids):
            return np.full(len(wanted), -1)
        rows = self.ids[:-1].searchsorted(wanted)
        return np.where(self.ids[rows] == wanted, rows, -1)

    def rows(self, song_ids: Iterable[int]) -> Ints:
        """The rows of the ids that are known."""
        rows = self.locate(song_ids)
        return rows[rows >= 0]

    def teachable_rows(self, song_ids: Iterable[int]) -> Ints:
        rows = self.rows(song_ids)
        return rows[self.teachable[rows]]

    def mask(self, song_ids: Iterable[int]) -> Mask:
        chosen = np.zeros(len(self.ids), bool)
        chosen[self.rows(song_ids)] = True
        return chosen

    def copies(self, song_ids: Iterable[int]) -> Mask:
        """These songs and every other copy of their recordings."""
        recordings = self.keys.recording
        wanted = np.zeros(recordings.max(initial=0) + 1, bool)
        wanted[recordings[self.rows(song_ids)]] = True
        return wanted[recordings]

    def one_copy_each(self, rows: Ints) -> Ints:
        """The rows in their order, without later copies of a recording."""
        return rows[np.sort(np.unique(self.keys.recording[rows], return_index=True)[1])]

    def sample(self, rows: Ints, count: int, seed: int = 0) -> Ints:
        """At most so many of the rows, in a random order that stays put while the library grows."""
        return rows[smallest(stable_random(self.ids[rows], seed), count)]

    def flowing(self, rows: Ints, metric: Metric | None = None) -> Ints:
        """The rows in an order in which neighbours sound alike. The first stays first."""
        return rows[flowing_order((metric or self.metric).stretched(rows), self.keys.artist[rows])]

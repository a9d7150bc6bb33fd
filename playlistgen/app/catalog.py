"""The library as arrays, one row for each song, kept in step with the database."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playlistgen.app.steering import KeptOut
from playlistgen.domain import Facet, Floats, Ints, Mask, Status
from playlistgen.learn.metric import Metric
from playlistgen.learn.picking import Credits
from playlistgen.learn.space import project
from playlistgen.store import Store
from playlistgen.store.descriptors import StoredSpace

_STATUS_CODES = {status.value: code for code, status in enumerate(Status)}
_COLUMNS = np.dtype(
    [
        ("id", "i8"),
        ("recording", "i8"),
        ("status", "i1"),
        ("duration", "f4"),
        ("artist", "i8"),
        ("album", "i8"),
    ]
)
_TOPICS = ("songs", "removals", "descriptors", "space", "steering", "weights")


@dataclass(frozen=True, eq=False)
class Catalog:
    """A snapshot, in order of id. Songs that are not `described` have a zero vector."""

    table: "np.ndarray[tuple[int], np.dtype[np.void]]" = field(default_factory=lambda: np.empty(0, _COLUMNS))
    described: Mask = field(default_factory=lambda: np.empty(0, bool))
    kept_out: Mask = field(default_factory=lambda: np.empty(0, bool))
    space: StoredSpace | None = None
    metric: Metric = field(default_factory=lambda: Metric(np.empty((0, 0), np.float32), np.empty(0, np.float32)))

    @cached_property
    def ids(self) -> Ints:
        return np.ascontiguousarray(self.table["id"])

    @cached_property
    def credits(self) -> Credits:
        return Credits(*(np.ascontiguousarray(self.table[name]) for name in ("recording", "artist", "album")))

    @cached_property
    def durations(self) -> Floats:
        return np.ascontiguousarray(self.table["duration"])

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

    def having(self, status: Status) -> Mask:
        return np.asarray(self.table["status"] == _STATUS_CODES[status])

    def locate(self, song_ids: Iterable[int]) -> Ints:
        """The row of each id, or -1."""
        wanted = np.fromiter(song_ids, np.int64)
        if not len(self.ids):
            return np.full(len(wanted), -1)
        rows = np.searchsorted(self.ids, wanted).clip(max=len(self.ids) - 1)
        return np.where(self.ids[rows] == wanted, rows, -1)

    def rows(self, song_ids: Iterable[int]) -> Ints:
        """The rows of the ids that are known."""
        rows = self.locate(song_ids)
        return rows[rows >= 0]

    def mask(self, song_ids: Iterable[int]) -> Mask:
        chosen = np.zeros(len(self.ids), bool)
        chosen[self.rows(song_ids)] = True
        return chosen

    def copies(self, song_ids: Iterable[int]) -> Mask:
        """These songs and every other copy of their recordings."""
        return np.isin(self.credits.recording, self.credits.recording[self.rows(song_ids)])

    def one_copy_each(self, rows: Ints) -> Ints:
        """The rows in their order, without later copies of a recording."""
        return rows[np.sort(np.unique(self.credits.recording[rows], return_index=True)[1])]


class CatalogCache:
    """Reads only what changed, so that a scan does not make every question reload the library."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._catalog = Catalog()
        self._seen = dict.fromkeys(_TOPICS, -1)
        self._descriptor_mark = 0
        self._names: dict[str, int] = {"": -1}
        self._buffer = np.empty((0, 0), np.float32)

    def current(self) -> Catalog:
        with self._lock, self._store.snapshot():
            revisions = self._store.revisions()
            now = {topic: revisions.get(topic, 0) for topic in _TOPICS}
            if now != self._seen:
                if now["removals"] != self._seen["removals"]:
                    self._forget()
                try:
                    self._update({topic for topic in _TOPICS if now[topic] != self._seen[topic]})
                except BaseException:
                    self._forget()
                    raise
                self._seen = now
            return self._catalog

    def _update(self, changed: set[str]) -> None:
        catalog = self._catalog
        if "songs" in changed:
            catalog = replace(catalog, table=self._read_songs(catalog))
        if changed & {"songs", "steering"}:
            catalog = replace(catalog, kept_out=catalog.mask(KeptOut.load(self._store).song_ids(self._store)))
        if "space" in changed:
            catalog = replace(catalog, space=self._store.descriptors.space(), described=np.empty(0, bool))
            self._descriptor_mark = 0
            self._buffer = np.empty((0, sum(catalog.facet_sizes)), np.float32)
        if changed & {"space", "descriptors", "weights"} or len(catalog.ids) != len(catalog.described):
            described = self._read_vectors(catalog)
            metric = Metric(self._buffer[: len(catalog.ids)], fitting_weights(self._store.maps.weights(), catalog))
            catalog = replace(catalog, described=described, metric=metric)
        self._catalog = catalog

    def _read_songs(self, catalog: Catalog) -> "np.ndarray[tuple[int], np.dtype[np.void]]":
        def code(name: str) -> int:
            return self._names.setdefault(name, len(self._names))

        fresh = np.array(
            [
                (id_, recording, _STATUS_CODES[status], duration, code(artist), code(album))
                for id_, recording, status, duration, artist, album in self._store.songs.changed_since(
                    self._seen["songs"]
                )
            ],
            _COLUMNS,
        )
        rows = catalog.locate(fresh["id"])
        table = np.concatenate([catalog.table, fresh[rows < 0]])  # ids only ever rise, so it stays sorted
        table[rows[rows >= 0]] = fresh[rows >= 0]
        return table

    def _read_vectors(self, catalog: Catalog) -> Mask:
        count = len(catalog.ids)
        described = np.zeros(count, bool)
        described[: len(catalog.described)] = catalog.described
        if count > len(self._buffer):
            larger = np.zeros((count + count // 4, self._buffer.shape[1]), np.float32)
            larger[: len(self._buffer)] = self._buffer
            self._buffer = larger
        if space := catalog.space:
            batches = self._store.descriptors.added_since(self._descriptor_mark, space.descriptor_version)
            for self._descriptor_mark, ids, descriptors in batches:
                rows = catalog.locate(ids)
                # Older snapshots share the buffer, but do not look at rows that they think undescribed.
                self._buffer[rows] = project(descriptors, space.mean, space.spread, catalog.facet_sizes)
                described[rows] = True
        return described


def fitting_weights(saved: list[float] | Floats | None, catalog: Catalog) -> Floats:
    """Saved weights, or uniform ones when there are none or they belong to another descriptor."""
    size = sum(catalog.facet_sizes)
    return np.array(saved, np.float32) if saved is not None and len(saved) == size else np.ones(size, np.float32)

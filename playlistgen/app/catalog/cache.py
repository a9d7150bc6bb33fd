"""Keeping the catalog in step with the database."""

import threading
from dataclasses import replace

import numpy as np

from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.catalog.snapshot import SONG_COLUMNS, STATUS_CODES, Catalog, fitting_weights
from playlistgen.domain import Mask, Topic
from playlistgen.learn.similarity import Metric, project
from playlistgen.store import Store

_TOPICS = (Topic.SONGS, Topic.REMOVALS, Topic.DESCRIPTORS, Topic.SPACE, Topic.KEPT_OUT, Topic.SIMILARITY)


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
            now = {topic: revisions[topic] for topic in _TOPICS}
            if now != self._seen:
                if now[Topic.REMOVALS] != self._seen[Topic.REMOVALS]:
                    self._forget()
                try:
                    self._update({topic for topic in _TOPICS if now[topic] != self._seen[topic]})
                except BaseException:
                    self._forget()
                    raise
                self._seen = now
            return self._catalog

    def _update(self, changed: set[Topic]) -> None:
        catalog = self._catalog
        if Topic.SONGS in changed:
            catalog = replace(catalog, table=self._read_songs(catalog))
        if changed & {Topic.SONGS, Topic.KEPT_OUT}:
            catalog = replace(catalog, kept_out=catalog.mask(KeptOut.load(self._store).song_ids(self._store)))
        if Topic.SPACE in changed:
            catalog = replace(catalog, space=self._store.descriptors.space(), described=np.empty(0, bool))
            self._descriptor_mark = 0
            self._buffer = np.empty((0, sum(catalog.facet_sizes)), np.float32)
        if changed & {Topic.SPACE, Topic.DESCRIPTORS, Topic.SIMILARITY} or len(catalog.ids) != len(catalog.described):
            described = self._read_vectors(catalog)
            metric = Metric(self._buffer[: len(catalog.ids)], fitting_weights(self._store.maps.weights(), catalog))
            catalog = replace(catalog, described=described, metric=metric)
        self._catalog = catalog

    def _read_songs(self, catalog: Catalog) -> "np.ndarray[tuple[int], np.dtype[np.void]]":
        def code(name: str) -> int:
            return self._names.setdefault(name, len(self._names))

        fresh = np.array(
            [
                (id_, recording, STATUS_CODES[status], duration, code(artist), code(album))
                for id_, recording, status, duration, artist, album in self._store.songs.changed_since(
                    self._seen[Topic.SONGS]
                )
            ],
            SONG_COLUMNS,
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

"""Keeping the catalog in step with the database."""

import threading
from dataclasses import replace

import numpy as np

from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.catalog.snapshot import SONG_COLUMNS, STATUS_CODES, Catalog, SongRows, no_vectors
from playlistgen.app.catalog.vectors import Packer
from playlistgen.domain import Mask, Topic
from playlistgen.learn.similarity.packed import PackedVectors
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
        self._packer: Packer | None = None
        self._codes: dict[str, int] = {"": -1}  # of artists and albums

    def current(self) -> Catalog:
        with self._lock, self._store.snapshot():
            revisions = self._store.revisions()
            if revisions[Topic.REMOVALS] != self._seen[Topic.REMOVALS]:
                self._forget()
            if changed := {topic for topic in _TOPICS if revisions[topic] != self._seen[topic]}:
                try:
                    self._catalog = self._updated(self._catalog, changed)
                except BaseException:
                    self._forget()
                    raise
                self._seen = revisions
            return self._catalog

    def _updated(self, catalog: Catalog, changed: set[Topic]) -> Catalog:
        if Topic.SONGS in changed:
            catalog = replace(catalog, table=self._read_songs(catalog))
        if changed & {Topic.SONGS, Topic.KEPT_OUT}:
            catalog = replace(catalog, kept_out=catalog.mask(KeptOut.load(self._store).song_ids(self._store)))
        vectors = catalog.metric.vectors
        if Topic.SPACE in changed:
            catalog = replace(catalog, space=self._store.descriptors.space(), has_source=np.empty((0, 0), bool))
            self._packer = None
        if changed & {Topic.SPACE, Topic.DESCRIPTORS} or len(catalog.ids) != len(catalog.has_source):
            vectors, has_source = self._read_vectors(catalog)
            catalog = replace(catalog, has_source=has_source)
        if Topic.SIMILARITY in changed or vectors is not catalog.metric.vectors:
            catalog = replace(catalog, metric=catalog.metric_with(vectors, self._store.similarity.weights().learned))
        return catalog

    def _read_songs(self, catalog: Catalog) -> SongRows:
        def code(name: str) -> int:
            return self._codes.setdefault(name, len(self._codes))

        changed = self._store.songs.changed_since(self._seen[Topic.SONGS])
        values = (
            (id_, recording, STATUS_CODES[status], duration, code(artist), code(album), energy, tempo)
            for id_, recording, status, duration, artist, album, energy, tempo in changed
        )
        fresh = np.fromiter(values, SONG_COLUMNS)
        rows = catalog.locate(fresh["id"])
        table = np.concatenate([catalog.table, fresh[rows < 0]])  # ids only ever rise, so it stays sorted
        table[rows[rows >= 0]] = fresh[rows >= 0]
        return table

    def _read_vectors(self, catalog: Catalog) -> tuple[PackedVectors, Mask]:
        if not catalog.space:
            return no_vectors(len(catalog.ids)), np.empty((len(catalog.ids), 0), bool)
        self._packer = self._packer or Packer(self._store, catalog.space)
        return self._packer.read(catalog)

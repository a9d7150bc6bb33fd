"""Songs in order. Ranks are kept until the songs change, so that a keystroke sorts nothing."""

import threading

import numpy as np

from playlistgen.domain import COLUMN_FIELDS, FieldKind, Ints, SongField, Topic
from playlistgen.store import Store


class SongOrder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._revision = -1
        self._ids: Ints = np.empty(0, np.int64)  # album by album, which settles every tie
        self._ranks: dict[SongField, Ints] = {}  # of each of the ids
        self._latest: tuple[SongField, bool, Ints] | None = None

    def find(self, search: str, field: SongField, descending: bool) -> list[int]:
        """Songs without a value come last in both directions."""
        with self._lock, self._store.snapshot():
            revision = self._store.revisions()[Topic.SONGS]
            if revision != self._revision:
                self._ids = self._store.songs.in_album_order()
                self._ranks = {}
                self._latest = None
                self._revision = revision
            if not self._latest or self._latest[:2] != (field, descending) or field.kind is FieldKind.COUNT:
                self._latest = field, descending, self._sorted(field, descending)
            ids = self._latest[2]
            if search.strip():
                ids = ids[np.isin(ids, self._store.songs.matching(search))]
            return list(ids.tolist())

    def _sorted(self, field: SongField, descending: bool) -> Ints:
        tie_breaks = [self._keys(COLUMN_FIELDS["artist"], False)] if field.ties_by_artist else []
        return self._ids[np.lexsort([*tie_breaks, self._keys(field, descending)])]

    def _keys(self, field: SongField, descending: bool) -> Ints:
        if field not in self._ranks or field.kind is FieldKind.COUNT:  # counts change without the songs changing
            ids, ranks = self._store.songs.ranks(field)
            by_id = np.zeros(self._ids.max(initial=0) + 1, np.int64)
            by_id[ids] = ranks
            self._ranks[field] = by_id[self._ids]
        ranks = self._ranks[field]
        return -ranks if descending else np.where(ranks > 0, ranks, len(ranks) + 1)

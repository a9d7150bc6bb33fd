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
            ids = self._all(field, descending)
            if search.strip():
                ids = ids[np.isin(ids, self._store.finder.matching(search))]
            return list(ids.tolist())

    def best_first(self, search: str) -> list[int]:
        """Equally good matches are by artist."""
        with self._lock, self._store.snapshot():
            ids = self._all(COLUMN_FIELDS["artist"], False)
            matching, scores = self._store.finder.scored(search)
            by_id = np.full(ids.max(initial=0) + 1, -1)
            by_id[matching] = scores
            ids = ids[by_id[ids] >= 0]
            return list(ids[np.argsort(-by_id[ids], kind="stable")].tolist())

    def _all(self, field: SongField, descending: bool) -> Ints:
        revision = self._store.revisions()[Topic.SONGS]
        if revision != self._revision:
            self._ids = self._store.finder.in_album_order()
            self._ranks = {}
            self._latest = None
            self._revision = revision
        if not self._latest or self._latest[:2] != (field, descending) or field.kind is FieldKind.HISTORY:
            self._latest = field, descending, self._sorted(field, descending)
        return self._latest[2]

    def _sorted(self, field: SongField, descending: bool) -> Ints:
        tie_breaks = [self._keys(COLUMN_FIELDS["artist"], False)] if field.ties_by_artist else []
        return self._ids[np.lexsort([*tie_breaks, self._keys(field, descending)])]

    def _keys(self, field: SongField, descending: bool) -> Ints:
        if field not in self._ranks or field.kind is FieldKind.HISTORY:
            ids, ranks = self._store.finder.ranks(field)
            by_id = np.zeros(self._ids.max(initial=0) + 1, np.int64)
            by_id[ids] = ranks
            self._ranks[field] = by_id[self._ids]
        ranks = self._ranks[field]
        return -ranks if descending else np.where(ranks > 0, ranks, len(ranks) + 1)

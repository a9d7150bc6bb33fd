"""Songs in order. Ranks are kept until the songs change, so that a keystroke sorts nothing."""

import threading

import numpy as np

from playlistgen.domain import Ints
from playlistgen.store import Store

_THEN_BY_ARTIST = ("title", "genre", "year")
_COUNTS = ("plays", "skips")


class SongOrder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._revision = -1
        self._ids: Ints = np.empty(0, np.int64)  # album by album, which settles every tie
        self._ranks: dict[str, Ints] = {}  # of each of the ids
        self._latest: tuple[str, bool, Ints] | None = None

    def find(self, search: str, order: str, descending: bool) -> list[int]:
        """Songs without a value come last in both directions."""
        with self._lock, self._store.snapshot():
            if (revision := self._store.revisions().get("songs", 0)) != self._revision:
                self._ids = self._store.songs.in_album_order()
                self._ranks = {}
                self._latest = None
                self._revision = revision
            if not self._latest or self._latest[:2] != (order, descending) or order in _COUNTS:
                self._latest = order, descending, self._sorted(order, descending)
            ids = self._latest[2]
            return list((ids[np.isin(ids, self._store.songs.matching(search))] if search.strip() else ids).tolist())

    def _sorted(self, order: str, descending: bool) -> Ints:
        keys = [self._keys("artist", False)] if order in _THEN_BY_ARTIST else []
        return self._ids[np.lexsort([*keys, self._keys(order, descending)])]

    def _keys(self, by: str, descending: bool) -> Ints:
        if by not in self._ranks or by in _COUNTS:
            ids, ranks = self._store.songs.ranks(by)
            by_id = np.zeros(self._ids.max(initial=0) + 1, np.int64)
            by_id[ids] = ranks
            self._ranks[by] = by_id[self._ids]
        ranks = self._ranks[by]
        return -ranks if descending else np.where(ranks > 0, ranks, len(ranks) + 1)

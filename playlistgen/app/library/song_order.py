"""Songs that match a search, in the order of a column or with the best match first."""

import threading
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from playlistgen.app.library.index import Index, by_id
from playlistgen.domain import COLUMN_FIELDS, FieldKind, Ints, SongField, Topic
from playlistgen.store import Store

_ARTIST = COLUMN_FIELDS["artist"]
_MOST_RANKED = 2000  # of more matches, only those that are a whole tag come first
_FIRST_TRIED, _SCREENFUL = 3000, 50


@dataclass(frozen=True)
class SongQuery:
    search: str = ""
    field: SongField = _ARTIST
    descending: bool = False
    best_first: bool = False  # equally good matches are then in the order of the field


def _stably_sorted(ids: Ints, keys: Ints) -> Ints:
    """With each position in its key's low bits, since a plain sort of integers is ten times as quick."""
    bits = len(ids).bit_length()
    packed = keys.astype(np.int64) << bits | np.arange(len(ids))
    packed.sort()
    return ids.take(packed & (1 << bits) - 1)


class SongOrder:
    """Any thread may use it. `settled` is as for the index; which songs match is always up to date."""

    def __init__(self, store: Store, index: Index) -> None:
        self._store = store
        self._index = index
        self._orders = LRUCache[object, Ints](4)
        self._lock = threading.Lock()

    def find(self, query: SongQuery, settled: bool = True) -> list[int]:
        finder = self._store.finder
        ids, is_current = self._in_order(query, settled)
        if query.search.strip() or not is_current:
            matching = finder.matching(query.search)
            ids = np.append(ids[np.isin(ids, matching, kind="table")], matching[~np.isin(matching, ids, kind="table")])
        ranked = ids if len(ids) <= _MOST_RANKED else None
        song_ids: list[int] = (self._best_first(query.search, ids, ranked) if query.best_first else ids).tolist()
        return song_ids

    def beginning(self, query: SongQuery) -> list[int]:
        """The first screenful or more of a search with very many matches. Nothing for any other, which is quick."""
        ids, _ = self._in_order(query, settled=False)
        if not query.search.strip() or len(ids) <= _FIRST_TRIED:
            return []
        first = ids[:_FIRST_TRIED]
        first = first[np.isin(first, self._store.finder.matching(query.search, first))]
        if len(first) < _SCREENFUL:
            return []
        if query.best_first:
            named = self._store.finder.matching(query.search, self._store.finder.named(query.search, _MOST_RANKED))
            first = self._best_first(query.search, ids[np.isin(ids, np.append(first, named), kind="table")], named)
        song_ids: list[int] = first.tolist()
        return song_ids

    def _best_first(self, search: str, ids: Ints, ranked: Ints | None) -> Ints:
        finder = self._store.finder
        scores = finder.scored(search, finder.named(search, _MOST_RANKED) if ranked is None else ranked)
        return _stably_sorted(ids, -by_id(*scores, 0).take(ids, mode="clip"))

    def _in_order(self, query: SongQuery, settled: bool) -> tuple[Ints, bool]:
        """Every song that the index knows, and whether that is up to date. Ties go album by album."""
        albums = self._index.listing("album order", settled)
        steps = [(_ARTIST, False)] * query.field.ties_by_artist + [(query.field, query.descending)]
        texts = {
            field: self._index.listing(f"by {field.name}", settled)
            for field, _ in steps
            if field.kind is FieldKind.TEXT
        }
        revisions = self._store.revisions()
        numbers = (
            [] if query.field in texts else [revisions[topic] for topic in (Topic.SONGS, Topic.RATINGS, Topic.HISTORY)]
        )
        key = (albums, *texts.values(), query.field, query.descending, *numbers)
        with self._lock:
            ids = self._orders.get(key)
        if ids is None:
            ids = albums.song_ids
            for field, descending in steps:
                if listing := texts.get(field):
                    listed = listing.song_ids
                    ids = _sorted(ids, listed[listed > 0], np.cumsum(listed == 0)[listed > 0], descending)
                else:
                    ids = _sorted(ids, *self._store.finder.values(field), descending)
            if not self._store.is_busy:  # what a transaction has changed may yet be rolled back
                with self._lock:
                    self._orders[key] = ids
        return ids, albums.revision == self._store.listings.tags_revision()


def _sorted(ids: Ints, having: Ints, values: Ints, descending: bool) -> Ints:
    """By the values of the songs that have one. The others come last in both directions."""
    keys = -values if descending else values
    keys = keys - keys.min(initial=0)
    return _stably_sorted(ids, by_id(having, keys, int(keys.max(initial=0)) + 1).take(ids, mode="clip"))

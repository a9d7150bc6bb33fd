"""Songs in order. Ranks and an index of words are kept, so that a keystroke or a sort reads no table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from playlistgen.domain import COLUMN_FIELDS, FieldKind, Ints, SongField, Topic
from playlistgen.store import Store, WordIndex

Value = TypeVar("Value")

_OF_TAGS = (Topic.TAGS, Topic.FOLDERS, Topic.REMOVALS)
_MEASURED = ("tempo", "loudness", "energy")
_WORDS = "words"
_ARTIST = COLUMN_FIELDS["artist"]


class FoundSongs(NamedTuple):
    song_ids: list[int]
    up_to_date: bool


class _Kept(NamedTuple):
    revisions: list[int]
    value: Any


def _topics(field: SongField) -> tuple[Topic, ...]:
    if field.kind is FieldKind.HISTORY:
        return (*_OF_TAGS, Topic.HISTORY, Topic.RATINGS)
    return (*_OF_TAGS, Topic.SONGS) if field.name in _MEASURED else _OF_TAGS


def _by_id(ids: Ints, values: Ints, missing: int) -> Ints:
    """Its last entry stands for every later id: read it with `take(mode="clip")`."""
    table = np.full(ids.max(initial=0) + 2, missing, np.int32)
    table[ids] = values
    return table


def _stably_sorted(ids: Ints, keys: Ints) -> Ints:
    """With each position in its key's low bits, since a plain sort of integers is ten times as quick."""
    packed = keys.astype(np.int64) << 32 | np.arange(len(ids))
    packed.sort()
    return ids.take(packed & 0xFFFF_FFFF)


@dataclass
class _Question:
    """One look at the library. In a hurry, it makes do with what was kept before the latest changes."""

    store: Store
    kept: dict[str, _Kept]
    hurry: bool
    up_to_date: bool = True

    def __post_init__(self) -> None:
        self._revisions = self.store.revisions()

    def _wanted(self, topics: Iterable[Topic]) -> list[int]:
        return [self._revisions[topic] for topic in topics]

    def usable(self, name: str, topics: Iterable[Topic]) -> _Kept | None:
        if (kept := self.kept.get(name)) and kept.revisions != self._wanted(topics):
            self.up_to_date = not self.hurry
            return kept if self.hurry else None
        return kept

    def get(self, name: str, topics: Iterable[Topic], work_out: Callable[[], Value]) -> Value:
        if not (kept := self.usable(name, topics)):
            kept = self.kept[name] = _Kept(self._wanted(topics), work_out())
        value: Value = kept.value
        return value

    def _sorted(self, ids: Ints, field: SongField, descending: bool) -> Ints:
        table = self.get(field.name, _topics(field), lambda: _by_id(*self.store.finder.ranks(field), 0))
        ranks = table.take(ids, mode="clip")
        return _stably_sorted(ids, -ranks if descending else np.where(ranks > 0, ranks, len(table)))

    def in_order(self, field: SongField, descending: bool) -> Ints:
        """Songs without a value come last in both directions. Ties go album by album."""
        ids = self.get("album order", _OF_TAGS, self.store.finder.in_album_order)
        return self._sorted(self._sorted(ids, _ARTIST, False) if field.ties_by_artist else ids, field, descending)

    def indexed(self, search: str) -> tuple[Ints, Ints] | None:
        kept = self.usable(_WORDS, _OF_TAGS)
        index: WordIndex | None = kept.value if kept else None
        return index.scored(search) if index else None

    def matching(self, search: str) -> Ints:
        return found[0] if (found := self.indexed(search)) else self.store.finder.matching(search)


class SongOrder:
    """Any thread may use it, and none waits for another."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[str, _Kept] = {}

    def find(self, search: str, field: SongField, descending: bool, hurry: bool = False) -> FoundSongs:
        with self._store.snapshot():
            question = _Question(self._store, self._kept, hurry)
            ids = question.in_order(field, descending)
            if search.strip():
                ids = ids[np.isin(ids, question.matching(search), kind="table")]
        return FoundSongs(ids.tolist(), question.up_to_date)

    def matching(self, search: str) -> Ints:
        """Ids, in no order."""
        return _Question(self._store, self._kept, hurry=False).matching(search)

    def best_first(self, search: str, hurry: bool = False) -> FoundSongs:
        """Equally good matches are by artist."""
        with self._store.snapshot():
            question = _Question(self._store, self._kept, hurry)
            ids = question.in_order(_ARTIST, False)
            scores = _by_id(*question.indexed(search) or self._store.finder.scored(search), -1).take(ids, mode="clip")
        return FoundSongs(_stably_sorted(ids[scores >= 0], -scores[scores >= 0]).tolist(), question.up_to_date)

    def kept_until_tags_change(self, name: str, work_out: Callable[[], Value]) -> Value:
        with self._store.snapshot():
            return _Question(self._store, self._kept, hurry=False).get(name, _OF_TAGS, work_out)

    def prepare(self, fields: Iterable[SongField], renew_words: bool) -> None:
        """Works out what a search or a sort in a hurry will need, which takes seconds in a large library."""
        with self._store.snapshot():
            _Question(self._store, self._kept, not renew_words).get(_WORDS, _OF_TAGS, self._store.finder.word_index)
        for field in fields:
            with self._store.snapshot():
                _Question(self._store, self._kept, hurry=True).in_order(field, False)

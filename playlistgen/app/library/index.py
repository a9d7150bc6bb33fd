"""What is derived from the tags: the albums, the artists, the genres and the like, and the order of songs by each tag.

Each listing is stored with the revision of the tags that it was made from. A `settled` read makes it again if they have
changed. The window reads the last one that was finished, while its indexer calls `refresh`.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Literal

import numpy as np

from playlistgen.app.library.albums import UNKNOWN, albums_of, shared_title
from playlistgen.app.library.credits import artists_in
from playlistgen.domain import COLUMN_FIELDS, FieldKind, Ints, SongField, SongGroup, natural, search_key, split_genres
from playlistgen.store import Store

_SONGS_AT_ONCE = 2000
_TEXT_FIELDS = {name: field for name, field in COLUMN_FIELDS.items() if field.kind is FieldKind.TEXT}


class Listing:
    def __init__(self, revision: int, groups: list[SongGroup]) -> None:
        self.revision = revision
        self.groups = groups

    @cached_property
    def song_ids(self) -> Ints:
        """Of one group after another."""
        return np.frombuffer(b"".join(group.members for group in self.groups), "<i4")

    @cached_property
    def starts(self) -> Ints:
        """Where each group begins in `song_ids`, and where the last ends."""
        return np.cumsum([0, *(len(group.members) // 4 for group in self.groups)])

    def holding(self, song_ids: Ints | Sequence[int]) -> list[SongGroup]:
        """The groups with any of these songs, whole."""
        places = np.flatnonzero(np.isin(self.song_ids, song_ids))
        return [self.groups[number] for number in np.unique(self.starts.searchsorted(places, "right") - 1).tolist()]

    def narrowed_to(self, song_ids: Ints) -> list[SongGroup]:
        """The groups with any of these songs, and only with those."""
        kept = np.isin(self.song_ids, song_ids)
        members = self.song_ids[kept].tobytes()
        edges = (4 * np.append(0, np.cumsum(kept))[self.starts]).tolist()
        spans = zip(self.groups, edges, edges[1:], strict=False)
        return [group._replace(members=members[start:end]) for group, start, end in spans if end > start]


def by_id(ids: Ints, values: Ints, missing: int) -> Ints:
    """A table of values. Its last entry stands for every later id, so read it with `take(mode="clip")`."""
    table = np.full(ids.max(initial=0) + 2, missing, np.int64)
    table[ids] = values
    return table


class Index:
    """Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listings: dict[str, Listing] = {}
        self._making = threading.RLock()
        self._makers: dict[str, Callable[[], Iterable[SongGroup]]] = {
            "albums": self._albums,
            "album order": self._album_order,
            **{f"by {name}": partial(self._by_text, field) for name, field in _TEXT_FIELDS.items()},
            "artists": self._artists,
            "genres": partial(self._by_tag, "genre", split_genres),
            "composers": partial(self._by_tag, "composer", lambda tag: tag.split("; ")),
            "folders": self._folders,
        }

    def listing(self, name: str, settled: bool = True) -> Listing:
        listing = self._last_finished(name)
        if listing and not (settled and listing.revision != self._store.listings.tags_revision()):
            return listing
        return self._make(name)

    def stale(self, first: Sequence[str] = ()) -> list[str]:
        """The names of the listings that are due to be made again."""
        stored = self._store.listings.revisions()
        revision = self._store.listings.tags_revision()
        return [name for name in dict.fromkeys([*first, *self._makers]) if stored.get(name) != revision]

    def refresh(self, names: Iterable[str] | None = None) -> None:
        for name in self.stale() if names is None else names:
            self._make(name)

    def _last_finished(self, name: str) -> Listing | None:
        with self._store.snapshot():
            known = self._listings.get(name)
            stored = self._store.listings.revisions().get(name, -1)
            if stored > (known.revision if known else -1):
                known = self._listings[name] = Listing(stored, self._store.listings.read(name))
        return known

    def _make(self, name: str) -> Listing:
        store = self._store
        if store.is_busy:  # what a transaction has changed may yet be rolled back
            return Listing(-1, list(self._makers[name]()))
        with self._making:
            revision = store.listings.tags_revision()  # read first, so that a change meanwhile leaves it stale
            listing = self._last_finished(name)
            if not listing or listing.revision != revision:
                listing = self._listings[name] = Listing(revision, list(self._makers[name]()))
            store.listings.save(name, revision, listing.groups)
        return listing

    def _name_order(self) -> Callable[[str], tuple[bool, str]]:
        """As in the table of songs: by the sort tag, or else without a leading "The"."""
        sort_tags = self._store.finder.sort_names()
        return lambda name: (
            name == UNKNOWN,
            natural(sort_tags.get(key := search_key(name)) or key.removeprefix("the ")),
        )

    def _albums(self) -> list[SongGroup]:
        """By artist. Only songs of one title can make an album, so a large library is read a few titles at a time."""
        finder = self._store.finder
        by_title = defaultdict[str, list[int]](list)
        for album, song_ids in finder.by_tag("album"):
            by_title[shared_title(album)] += song_ids
        albums: list[SongGroup] = []
        batch: list[int] = []
        while by_title:
            batch += by_title.popitem()[1]
            if len(batch) >= _SONGS_AT_ONCE or not by_title:
                albums += albums_of(finder.browsed(batch))
                batch = []
        order = self._name_order()
        return sorted(albums, key=lambda own: (order(own.artist), own.year or 0, natural(own.title)))

    def _album_order(self) -> Iterator[SongGroup]:
        """Every song, album by album in the order of their titles. It settles the ties of every other order."""
        albums = sorted(self.listing("albums").groups, key=lambda album: natural(album.title))
        yield SongGroup("", "", None, b"".join(album.members for album in albums))

    def _by_text(self, field: SongField) -> Iterator[SongGroup]:
        yield SongGroup("", "", None, self._store.finder.by_text(field).astype("<i4").tobytes())

    def _by_name(self, named: Iterable[tuple[str, bytes]]) -> list[SongGroup]:
        """Names that differ only in case or accents are one."""
        spellings = dict[str, str]()
        groups = defaultdict[str, list[bytes]](list)
        for name, members in named:
            groups[spellings.setdefault(search_key(name), name)].append(members)
        return [SongGroup(name, "", None, b"".join(groups[name])) for name in sorted(groups, key=self._name_order())]

    def _artists(self) -> list[SongGroup]:
        """An album of several is listed under each, and so is a song with a joint credit."""
        albums = self.listing("albums").groups
        credits = list(self._store.finder.by_tag("artist"))
        known = {search_key(name) for name in (*(album.artist for album in albums), *(name for name, _ in credits))}
        named = [(name, album.members) for album in albums for name in artists_in(album.artist, known)]
        for credit, song_ids in credits:
            if len(names := artists_in(credit, known)) > 1:
                named += [(name, SongGroup.of(name, song_ids).members) for name in names]
        return list(self._album_by_album(self._by_name(named)))

    def _album_by_album(self, groups: Iterable[SongGroup]) -> Iterator[SongGroup]:
        in_order = self.listing("albums").song_ids
        places = by_id(in_order, np.arange(len(in_order)), -1)
        for group in groups:
            own = np.unique(places.take(np.frombuffer(group.members, "<i4"), mode="clip"))
            yield group._replace(members=in_order[own[own >= 0]].tobytes())

    def _by_tag(self, tag: Literal["genre", "composer"], names: Callable[[str], Iterable[str]]) -> Iterator[SongGroup]:
        tagged = (SongGroup.of(value, song_ids) for value, song_ids in self._store.finder.by_tag(tag))
        return self._album_by_album(
            self._by_name((name, own.members) for own in tagged for name in names(own.title) if name)
        )

    def _folders(self) -> list[SongGroup]:
        """Each with the songs in and below it. Parents come first."""
        by_folder = self._store.finder.by_folder().items()
        paths = (
            SongGroup.of("\0".join([root, *filter(None, below.split("/"))]), ids) for (root, below), ids in by_folder
        )
        tree = defaultdict[str, list[bytes]](list)
        for folder in sorted(self._album_by_album(paths), key=lambda folder: natural(folder.title)):
            for above in accumulate(folder.title.split("\0"), "{}\0{}".format):
                tree[above].append(folder.members)
        return [SongGroup(path, "", None, b"".join(members)) for path, members in tree.items()]

"""The library as albums, artists, composers, genres and folders. `settled` is as for the index."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from playlistgen.app.library.albums import UNKNOWN, VARIOUS
from playlistgen.app.library.index import by_id
from playlistgen.app.library.library import Library
from playlistgen.domain import COLUMN_FIELDS, Ints, SongGroup, natural, search_key
from playlistgen.learn.sampling import smallest

ALBUM_ORDERS = {"artist": "Artist", "year": "Year", "added": "Date added", "plays": "Plays"}

Grouping = Literal["artists", "genres", "composers", "folders"]
Search = str | Sequence[int]  # or the ids of the songs that were found


def _matching(library: Library, search: Search) -> Ints | None:
    """None for all songs."""
    if isinstance(search, str):
        return library.store.finder.matching(search) if search.strip() else None
    return np.array(search, np.int64)


def list_albums(library: Library, search: Search = "", order: str = "artist", settled: bool = True) -> list[SongGroup]:
    """Those with a song that matches, whole. In the other ALBUM_ORDERS the newest or most played come first."""
    listing = library.index.listing("albums", settled)
    albums = listing.groups if (matching := _matching(library, search)) is None else listing.holding(matching)
    if order == "year":
        return sorted(albums, key=lambda album: -(album.year or 0))
    if order == "artist" or not albums:
        return albums
    values = by_id(*library.store.finder.values(COLUMN_FIELDS[order]), 0).take(listing.song_ids, mode="clip")
    totals = (np.add if order == "plays" else np.maximum).reduceat(values, listing.starts[:-1])
    return sorted(albums, key=dict(zip(listing.groups, (-totals).tolist(), strict=True)).__getitem__)


def album_of(library: Library, song_id: int) -> SongGroup | None:
    song_ids = [library.song(song_id).id]
    albums = (library.index.listing("albums", settled).holding(song_ids) for settled in (False, True))
    return next((found[0] for found in albums if found), None)


def albums_by(library: Library, artist: str, settled: bool = True) -> tuple[list[SongGroup], list[int]]:
    """The albums that the artist is on, their own first, and their songs on them."""
    key = search_key(artist)
    credit = re.compile(rf"(?<!\w){re.escape(key)}(?!\w)")
    credited = {id_ for id_, names in library.store.finder.credited(artist) if credit.search(names)}
    artists = library.index.listing("artists", settled).groups
    own = {id_ for group in artists if search_key(group.title) == key for id_ in group.song_ids}
    matching = own | credited
    albums = library.index.listing("albums", settled).holding(list(matching))
    albums.sort(key=lambda album: (album.song_ids[0] not in own, album.year or 0, natural(album.title)))
    return albums, [id_ for album in albums for id_ in album.song_ids if id_ in matching]


def similar_groups(
    library: Library, grouping: Literal["albums", "artists"], song_ids: Sequence[int], count: int
) -> list[SongGroup]:
    """Those whose songs sound most like these on average, and that hold none of them."""
    catalog = library.catalog()
    listing = library.index.listing(grouping, settled=False)
    if not len(rows := catalog.teachable_rows(song_ids)) or not listing.groups:
        return []
    metric = catalog.metric
    (likeness,) = metric.vectors.products_with_all(metric.vectors.mean(rows)[None] * metric.weights)
    members = catalog.locate(listing.song_ids)
    usable = (members >= 0) & catalog.teachable[members]
    sums, sizes, shared = (
        np.add.reduceat(values.astype(np.float32), listing.starts[:-1])
        for values in (likeness[members] * usable, usable, catalog.copies(song_ids)[members] & usable)
    )
    others = np.flatnonzero((sizes > 0) & (shared == 0))
    # One more song of no likeness, or single songs would always win.
    best = others[smallest(-sums[others] / (sizes[others] + 1), count + 2)]
    groups = [listing.groups[number] for number in best.tolist()]
    return [group for group in groups if group.title not in (VARIOUS, UNKNOWN)][:count]


def list_groups(library: Library, grouping: Grouping, search: Search = "", settled: bool = True) -> list[SongGroup]:
    """Each with its songs that match, album by album. An artist's albums stay whole.

    A folder's title is its names from its music folder down, with a zero between them.
    """
    listing = library.index.listing(grouping, settled)
    if (matching := _matching(library, search)) is None:
        return listing.groups
    if grouping == "artists":
        members = b"".join(album.members for album in library.index.listing("albums", settled).holding(matching))
        return listing.narrowed_to(np.frombuffer(members, "<i4"))
    return listing.narrowed_to(matching)

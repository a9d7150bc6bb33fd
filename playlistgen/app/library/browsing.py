"""The library as albums, artists, composers, genres and folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Literal, TypeVar

import numpy as np

from playlistgen.app.library.albums import UNKNOWN, VARIOUS, Album, albums_of, shared_title
from playlistgen.app.library.library import Library
from playlistgen.domain import natural, search_key, split_genres

ALBUM_ORDERS = {"artist": "Artist", "year": "Year", "added": "Date added", "plays": "Plays"}
_SONGS_AT_ONCE = 2000

NameOrder = Callable[[str], tuple[bool, str]]
Key = TypeVar("Key")


def _name_order(library: Library) -> NameOrder:
    """As in the table of songs: by the sort tag, or else without a leading "The"."""
    sort_tags = library.order.kept_until_tags_change("sort names", library.store.finder.sort_names)
    return lambda name: (name == UNKNOWN, natural(sort_tags.get(key := search_key(name)) or key.removeprefix("the ")))


def _songs_by_title(library: Library) -> dict[str, list[int]]:
    groups = defaultdict[str, list[int]](list)
    for album, song_ids in library.store.finder.by_tag("album"):
        groups[shared_title(album)] += song_ids
    return groups


def _albums_titled(library: Library, titles: Collection[str] | None = None) -> Iterator[Album]:
    """Only songs of one title can make an album, so a large library is read a few titles at a time."""
    groups = library.order.kept_until_tags_change("titles", partial(_songs_by_title, library))
    batch: list[int] = []
    for title in groups if titles is None else titles:
        batch += groups.get(title, ())
        if len(batch) >= _SONGS_AT_ONCE:
            yield from albums_of(library.store.finder.browsed(batch))
            batch = []
    yield from albums_of(library.store.finder.browsed(batch))


def _all_albums(library: Library) -> list[Album]:
    """By artist."""

    def work_out() -> list[Album]:
        order = _name_order(library)
        return sorted(_albums_titled(library), key=lambda own: (order(own.artist), own.year or 0, natural(own.title)))

    return library.order.kept_until_tags_change("albums", work_out)


def list_albums(library: Library, search: str = "", order: str = "artist") -> list[Album]:
    """Those with a song that matches, whole. In the other ALBUM_ORDERS the newest or most played come first."""
    albums = list(_all_albums(library))
    if search.strip():
        matching = set(library.order.matching(search).tolist())
        albums = [album for album in albums if not matching.isdisjoint(album.song_ids)]
    if order == "year":
        albums.sort(key=lambda album: -(album.year or 0))
    elif order != "artist":
        values = library.store.finder.values(order)
        combine = sum if order == "plays" else max
        totals = [-combine([values.get(id_, 0) for id_ in album.song_ids]) for album in albums]
        albums = [albums[place] for place in np.argsort(totals, kind="stable").tolist()]
    return albums


def album_of(library: Library, song_id: int) -> Album | None:
    albums = _albums_titled(library, [shared_title(library.song(song_id).album)])
    return next((album for album in albums if song_id in album.song_ids), None)


def albums_by(library: Library, artist: str) -> tuple[list[Album], list[int]]:
    """The albums that the artist is on, their own first, and their songs on them."""
    key = search_key(artist)
    credit = re.compile(rf"(?<!\w){re.escape(key)}(?!\w)")
    credited = {id_: album for id_, album, names in library.store.finder.credited(key) if credit.search(names)}
    titles = set(map(shared_title, credited.values()))
    albums = _all_albums(library) if artist in (VARIOUS, UNKNOWN) else list(_albums_titled(library, titles))
    own = {id_ for album in albums if key in map(search_key, album.artist.split("; ")) for id_ in album.song_ids}
    matching = own | credited.keys()
    albums = [album for album in albums if not matching.isdisjoint(album.song_ids)]
    albums.sort(key=lambda album: (album.song_ids[0] not in own, album.year or 0, natural(album.title)))
    return albums, [id_ for album in albums for id_ in album.song_ids if id_ in matching]


def _by_name(named: Iterable[tuple[str, list[int]]], order: NameOrder) -> dict[str, list[int]]:
    spellings = dict[str, str]()
    groups = defaultdict[str, list[int]](list)
    for name, song_ids in named:
        groups[spellings.setdefault(search_key(name), name)] += song_ids
    return {name: groups[name] for name in sorted(groups, key=order)}


def list_artists(library: Library, search: str = "") -> dict[str, list[int]]:
    """The songs of each album artist, album by album. An album of several is listed under each."""
    named = ((name, album.song_ids) for album in list_albums(library, search) for name in album.artist.split("; "))
    return _by_name(named, _name_order(library))


def _album_by_album(library: Library, search: str, groups: Mapping[Key, list[int]]) -> dict[Key, list[int]]:
    """The songs of each group that match. Groups without any are left out."""
    in_order = np.concatenate([[0], *(album.song_ids for album in _all_albums(library))])
    if search.strip():
        in_order = in_order[np.isin(in_order, np.append(library.order.matching(search), 0))]
    places = np.zeros(in_order.max() + 2, np.int64)  # 0 for a song that is left out
    places[in_order] = np.arange(len(in_order))
    found = ((key, np.unique(places.take(song_ids, mode="clip"))) for key, song_ids in groups.items())
    return {key: in_order[own[own > 0]].tolist() for key, own in found if own.any()}


def _by_tag(
    library: Library, search: str, tag: Literal["genre", "composer"], names: Callable[[str], Iterable[str]]
) -> dict[str, list[int]]:
    def work_out() -> dict[str, list[int]]:
        named = ((name, ids) for value, ids in library.store.finder.by_tag(tag) for name in names(value) if name)
        return _by_name(named, _name_order(library))

    return _album_by_album(library, search, library.order.kept_until_tags_change(f"{tag}s", work_out))


def list_composers(library: Library, search: str = "") -> dict[str, list[int]]:
    return _by_tag(library, search, "composer", lambda tag: tag.split("; "))


def list_genres(library: Library, search: str = "") -> dict[str, list[int]]:
    return _by_tag(library, search, "genre", split_genres)


def list_folders(library: Library, search: str = "") -> dict[tuple[str, ...], list[int]]:
    """The songs in and below each folder, which is named by its path from its music folder. Parents come first."""
    groups = _album_by_album(library, search, library.store.finder.by_folder())
    paths = {(root, *filter(None, below.split("/"))): ids for (root, below), ids in groups.items()}
    tree = defaultdict[tuple[str, ...], list[int]](list)
    for path in sorted(paths, key=lambda path: "\0".join(map(natural, path))):
        for depth in range(len(path)):
            tree[path[: depth + 1]] += paths[path]
    return dict(tree)

"""The library as albums, artists, composers, genres and folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from playlistgen.app.library.albums import UNKNOWN, Album, albums_of, natural, shared_title
from playlistgen.app.library.library import Library
from playlistgen.domain import search_key, split_genres
from playlistgen.store import BrowsedSong

ALBUM_ORDERS = {"artist": "Artist", "year": "Year", "added": "Date added", "plays": "Plays"}

NameOrder = Callable[[str], tuple[bool, str]]


def _name_order(library: Library) -> NameOrder:
    """As in the table of songs: by the sort tag, or else without a leading "The"."""
    sort_tags = library.store.finder.sort_names()
    return lambda name: (name == UNKNOWN, sort_tags.get(key := search_key(name)) or key.removeprefix("the "))


def _by_artist(songs: Iterable[BrowsedSong], order: NameOrder) -> list[Album]:
    return sorted(albums_of(songs), key=lambda album: (order(album.artist), album.year or 0, natural(album.title)))


def list_albums(library: Library, search: str = "", order: str = "artist") -> list[Album]:
    """Those with a song that matches, whole. In the other ALBUM_ORDERS the newest or most played come first."""
    albums = _by_artist(library.store.finder.for_browsing(search), _name_order(library))
    if order == "year":
        albums.sort(key=lambda album: -(album.year or 0))
    elif order != "artist":
        values = library.store.finder.values(order)
        combine = sum if order == "plays" else max
        albums.sort(key=lambda album: -combine([values.get(id_, 0) for id_ in album.song_ids]))
    return albums


def album_of(library: Library, song_id: int) -> Album | None:
    songs = library.store.finder.with_title(shared_title(library.song(song_id).album))
    return next((album for album in albums_of(songs) if song_id in album.song_ids), None)


def albums_by(library: Library, artist: str) -> tuple[list[Album], list[int]]:
    """The albums that the artist is on, their own first, and their songs on them."""
    key = search_key(artist)
    credit = re.compile(rf"(?<!\w){re.escape(key)}(?!\w)")
    songs = [
        song._replace(matches=bool(credit.search(search_key(f"{song.artist}\n{song.album_artist}"))))
        for song in library.store.finder.for_browsing("")
    ]
    matching = {song.id for song in songs if song.matches}
    albums = albums_of(song._replace(matches=True) for song in songs)
    own = [album for album in albums if key in map(search_key, album.artist.split("; "))]
    matching |= {id_ for album in own for id_ in album.song_ids}
    albums = [album for album in albums if not matching.isdisjoint(album.song_ids)]
    albums.sort(key=lambda album: (album not in own, album.year or 0, natural(album.title)))
    return albums, [id_ for album in albums for id_ in album.song_ids if id_ in matching]


def _by_name(named: Iterable[tuple[str, Album]], order: NameOrder) -> dict[str, list[int]]:
    spellings = dict[str, str]()
    groups = defaultdict[str, list[int]](list)
    for name, album in named:
        groups[spellings.setdefault(search_key(name), name)] += album.song_ids
    return {name: groups[name] for name in sorted(groups, key=order)}


def list_artists(library: Library, search: str = "") -> dict[str, list[int]]:
    """The songs of each album artist, album by album. An album of several is listed under each."""
    named = ((name, album) for album in list_albums(library, search) for name in album.artist.split("; "))
    return _by_name(named, _name_order(library))


def _by_tag(library: Library, search: str, names: Callable[[BrowsedSong], Iterable[str]]) -> dict[str, list[int]]:
    order = _name_order(library)
    groups = defaultdict(list)
    for song in library.store.finder.for_browsing(search):
        for name in filter(None, names(song)) if song.matches else ():
            groups[name].append(song)
    return _by_name(((name, album) for name, songs in groups.items() for album in _by_artist(songs, order)), order)


def list_composers(library: Library, search: str = "") -> dict[str, list[int]]:
    return _by_tag(library, search, lambda song: song.composer.split("; "))


def list_genres(library: Library, search: str = "") -> dict[str, list[int]]:
    return _by_tag(library, search, lambda song: split_genres(song.genre))


def list_folders(library: Library, search: str = "") -> dict[tuple[str, ...], list[int]]:
    """The songs in and below each folder, which is named by its path from its music folder. Parents come first."""
    order = _name_order(library)
    groups = defaultdict(list)
    tree = defaultdict[tuple[str, ...], list[int]](list)
    for song in library.store.finder.for_browsing(search):
        if song.matches:
            groups[song.root, *song.relative.split("/")[:-1]].append(song)
    for path in sorted(groups, key=lambda path: tuple(map(natural, path))):
        ids = [id_ for album in _by_artist(groups[path], order) for id_ in album.song_ids]
        for depth in range(len(path)):
            tree[path[: depth + 1]] += ids
    return dict(tree)

"""The library as albums, artists, composers and folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from playlistgen.app.library.library import Library
from playlistgen.domain import Song, fold, shown_path
from playlistgen.store import BrowsedSong

VARIOUS, UNKNOWN = "Various artists", "Unknown artist"
_DISC_FOLDER = re.compile(r"(?i)(^|/)(cd|dis[ck])[ _-]*\d+\b[^/]*$")


@dataclass(frozen=True)
class Album:
    title: str
    artist: str
    year: int | None
    song_ids: list[int]  # in disc and track order


@lru_cache(maxsize=2**16)
def _natural(text: str) -> str:
    """Sorts 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), fold(text))


def _folder(song: BrowsedSong) -> str:
    return song.relative.rpartition("/")[0]


def _album_key(song: BrowsedSong) -> tuple[object, ...]:
    """Without an album artist, an album is known by its folder, so that it is not split by artist."""
    if song.album and song.album_artist:
        return fold(song.album), fold(song.album_artist)
    if song.album and song.compilation:
        return fold(song.album), song.year
    return fold(song.album), song.root, _DISC_FOLDER.sub("", _folder(song))


def _in_order(songs: Iterable[BrowsedSong]) -> list[BrowsedSong]:
    def place(song: BrowsedSong) -> tuple[object, ...]:
        disc_folder = _DISC_FOLDER.search(_folder(song))
        disc = song.disc or 1, _natural(disc_folder[0] if disc_folder else "")
        return disc, song.track or 0, "" if song.track else _natural(song.relative), song.start

    return sorted(songs, key=place)


def _album(songs: list[BrowsedSong]) -> Album:
    first = songs[0]
    artists = {fold(song.artist): song.artist for song in songs if song.artist}
    sole = VARIOUS if first.compilation or len(artists) > 1 else next(iter(artists.values()), UNKNOWN)
    title = first.album or shown_path(PurePath(first.root, _DISC_FOLDER.sub("", _folder(first))).name)
    year = max((song.year for song in songs if song.year), default=None)
    return Album(title, first.album_artist or sole, year, [song.id for song in songs])


def _albums(songs: Iterable[BrowsedSong]) -> list[Album]:
    groups = defaultdict(list)
    for song in songs:
        groups[_album_key(song)].append(song)
    found = [_album(_in_order(group)) for group in groups.values() if any(song.matches for song in group)]
    return sorted(found, key=lambda album: (*_name_order(album.artist), album.year or 0, _natural(album.title)))


def _name_order(name: str) -> tuple[bool, str]:
    return name == UNKNOWN, fold(name).removeprefix("the ")


def list_albums(library: Library, search: str = "") -> list[Album]:
    """Those with a song that matches, whole. Songs with no album tag make an album of their folder."""
    return _albums(library.store.songs.for_browsing(search))


def _by_name(named: Iterable[tuple[str, Album]]) -> dict[str, list[int]]:
    spellings = dict[str, str]()
    groups = defaultdict[str, list[int]](list)
    for name, album in named:
        groups[spellings.setdefault(fold(name), name)] += album.song_ids
    return {name: groups[name] for name in sorted(groups, key=_name_order)}


def list_artists(library: Library, search: str = "") -> dict[str, list[int]]:
    """The songs of each album artist, album by album."""
    return _by_name((album.artist, album) for album in list_albums(library, search))


def list_composers(library: Library, search: str = "") -> dict[str, list[int]]:
    works = defaultdict(list)
    for song in library.store.songs.for_browsing(search):
        for name in song.composer.split("; ") if song.composer and song.matches else ():
            works[name].append(song)
    return _by_name((name, album) for name, songs in works.items() for album in _albums(songs))


def list_folders(library: Library, search: str = "") -> dict[tuple[str, ...], list[int]]:
    """The songs in and below each folder, which is named by its path from its music folder. Parents come first."""
    groups = defaultdict(list)
    tree = defaultdict[tuple[str, ...], list[int]](list)
    for song in library.store.songs.for_browsing(search):
        if song.matches:
            groups[song.root, *song.relative.split("/")[:-1]].append(song)
    for path in sorted(groups, key=lambda path: tuple(map(_natural, path))):
        ids = [id_ for album in _albums(groups[path]) for id_ in album.song_ids]
        for depth in range(len(path)):
            tree[path[: depth + 1]] += ids
    return dict(tree)


def cover_pixels(song: Song, side: int) -> bytes | None:
    """The song's cover as a square of RGBA pixels. It reads files, so it belongs off the window's thread."""
    from playlistgen.files.covers import read_cover  # here, so that the launch does not wait for its libraries

    return read_cover(song.path, side)

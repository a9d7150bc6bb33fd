"""What makes an album: songs of one title in one folder are a part, and parts that complete each other are joined."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePath
from typing import TypeVar

from playlistgen.domain import SongGroup, natural, search_key, shown_path
from playlistgen.files.discs import disc_in_file_name, disc_in_name, is_stock_title, title_and_disc
from playlistgen.store import BrowsedSong

VARIOUS, UNKNOWN = "Various artists", "Unknown artist"
_GUESTS = re.compile(r"(?i)\s*(?:;|[ (\[](?:feat|ft|featuring|with|vs)\b\.?).*")
_MOST_COMPARED = 50

Item = TypeVar("Item")
Key = TypeVar("Key")


_title_and_disc = lru_cache(maxsize=2**16)(title_and_disc)


def _suffix(song: BrowsedSong) -> str:
    return song.relative.rpartition(".")[2].lower()


def _main_artist(songs: list[BrowsedSong]) -> str:
    """The one who is credited first on most of the songs, with or without guests."""
    credited = [_GUESTS.sub("", song.artist) or song.artist for song in songs if song.artist]
    if any(song.compilation for song in songs) or not credited:
        return VARIOUS if credited else UNKNOWN
    if len(whole := {song.artist for song in songs if song.artist}) == 1:
        return whole.pop()
    keys = list(map(search_key, credited))
    counts = Counter(keys)
    commonest = max(counts, key=lambda key: (counts[key], -len(key)))
    count = sum(key == commonest or key.startswith((f"{commonest} ", f"{commonest},")) for key in keys)
    return credited[keys.index(commonest)] if count > len(keys) / 2 else VARIOUS


def _album_artist(songs: list[BrowsedSong]) -> str:
    """Some taggers copy each song's artist into it, guests and all."""
    names = {song.album_artist for song in songs} - {""}
    return min(names, key=lambda name: (len(name), name)) if len(set(map(_host, names))) == 1 else ""


@lru_cache(maxsize=2**12)
def _host(name: str) -> str:
    return search_key(_GUESTS.sub("", name))


def _discs_by_file(songs: list[BrowsedSong]) -> list[int] | None:
    """For several discs in one folder that have no disc tags: "1-01", or one file and sheet for each."""
    tracks = [song.track for song in songs if song.track]
    if len(set(tracks)) == len(tracks):
        return None
    names = [song.relative.rpartition("/")[2] for song in songs]
    if all(discs := [disc_in_file_name(name) or 0 for name in names]):
        return discs
    images = sorted(set(names), key=natural)
    return [images.index(name) + 1 for name in names] if 2 * len(images) <= len(songs) else None


@dataclass(eq=False)
class _Part:
    folder: str
    songs: list[BrowsedSong]
    discs: list[int] = field(init=False)  # of each song

    def __post_init__(self) -> None:
        first = self.songs[0]
        in_folder = disc_in_name(os.path.basename(self.folder))
        self.in_disc_folder = bool(in_folder)
        stated = {song.disc for song in self.songs} - {None}
        by_name = _title_and_disc(first.album)[1] or in_folder
        # Rippers often tag every disc as the first.
        self.discs = [by_name if by_name and stated <= {1} else song.disc or 1 for song in self.songs]
        if len(stated) <= 1 and (by_file := _discs_by_file(self.songs)):
            self.discs = by_file
        self.title = search_key(_title_and_disc(first.album)[0])
        self.album_artist = _album_artist(self.songs)
        self.owner = search_key(self.album_artist or _main_artist(self.songs))
        self.release = next((song.release for song in self.songs if song.release), "")
        self.flagged = any(song.compilation for song in self.songs)
        self.year = max(song.year or 0 for song in self.songs)
        self.suffix = _suffix(first)

    @property
    def places(self) -> set[Hashable]:
        return {(disc, song.track or song.title) for disc, song in zip(self.discs, self.songs, strict=True)}

    def absorb(self, other: "_Part", disc_offset: int = 0) -> None:
        self.songs = [*self.songs, *other.songs]
        self.discs += [disc + disc_offset for disc in other.discs]
        self.release = self.release or other.release


def _are_namesakes(songs: list[BrowsedSong], folder: str) -> bool:
    """Whether songs of one title in one folder are of several artists' albums, and not of one."""
    if any(song.compilation or song.album_artist or song.release for song in songs):
        return False
    artists = _grouped(songs, lambda song: _host(song.artist))
    if len(artists) == 1 or "" in artists:
        return False
    title = shared_title(songs[0].album)
    few_artists = len(artists) <= len(songs) / 2
    a_year_each = len(artists) == len({song.year for song in songs}) == len({(_host(s.artist), s.year) for s in songs})
    whole = len(songs) > 2 and {song.track for song in songs} == set(range(1, len(songs) + 1))
    signs_of_one_album = [whole, title in search_key(os.path.basename(folder)), not few_artists]
    return (is_stock_title(title) or (few_artists and a_year_each)) and sum(signs_of_one_album) < 2


def _split(songs: list[BrowsedSong], folder: str) -> Iterator[list[BrowsedSong]]:
    """One folder can hold two albums of one title, or one album in two formats."""
    places = [(song.disc or 1, song.track or song.title) for song in songs]
    clashing = len(set(places)) < len(places)
    if not clashing and len({(song.album_artist, song.release, song.artist) for song in songs}) == 1:
        yield songs
        return
    signs: list[Callable[[BrowsedSong], Hashable]] = [
        lambda song: "" if song.compilation and not clashing else _host(song.album_artist),
        lambda song: song.release,
    ]
    if clashing:
        signs += [_suffix, lambda song: song.year, lambda song: _host(song.artist)]
    for number, sign in enumerate(signs):
        groups = _grouped(songs, sign)
        tells_apart = len({(sign(song), place) for song, place in zip(songs, places, strict=True)}) > len(set(places))
        if len(list(filter(None, groups))) > 1 and (number < 2 or (tells_apart and len(groups) <= len(songs) / 2)):
            for group in groups.values():
                yield from _split(group, folder)
            return
    yield from _grouped(songs, lambda song: _host(song.artist)).values() if _are_namesakes(songs, folder) else [songs]


def _grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _complete_each_other(one: _Part, other: _Part, near: bool) -> bool:
    """`near` parts lie in folders side by side."""
    if not one.places.isdisjoint(other.places):
        return False
    if one.release and other.release:
        return one.release == other.release
    other_discs = set(one.discs).isdisjoint(other.discs)
    same_year = one.year == other.year or not (one.year and other.year)
    if near and other_discs and one.folder != other.folder:
        related = same_year or other.in_disc_folder or search_key(VARIOUS) in (one.owner, other.owner)
        return one.owner == other.owner or (related and not (one.album_artist and other.album_artist))
    both_flagged = one.flagged and other.flagged
    known_owner = one.owner not in (search_key(VARIOUS), search_key(UNKNOWN)) or bool(one.album_artist)
    return one.owner == other.owner and (both_flagged or (known_owner and (same_year or other_discs)))


def _are_unnumbered_discs(one: _Part, other: _Part) -> bool:
    """Folders such as "First half" and "Second half" within the album's own, without disc tags."""
    in_its_folder = one.title in search_key(os.path.basename(os.path.dirname(one.folder))) and one.title != one.owner
    alike = (one.owner, one.year, one.suffix, one.release) == (other.owner, other.year, other.suffix, other.release)
    titles = {song.title for song in one.songs}
    return (
        in_its_folder and alike and one.folder != other.folder and titles.isdisjoint(song.title for song in other.songs)
    )


def _shared_depth(one: _Part, other: _Part) -> int:
    pairs = zip(PurePath(one.folder).parts, PurePath(other.folder).parts, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _joined(parts: list[_Part], near: bool) -> list[_Part]:
    wholes: list[_Part] = []
    for part in parts:
        recent = wholes[-_MOST_COMPARED:]
        if fitting := [whole for whole in recent if _complete_each_other(whole, part, near)]:
            likeliest = max(
                fitting,
                key=lambda whole: (whole.suffix == part.suffix, _shared_depth(whole, part)),
            )
            likeliest.absorb(part)
        elif near and (whole := next((whole for whole in recent if _are_unnumbered_discs(whole, part)), None)):
            whole.absorb(part, disc_offset=max(whole.discs))
        else:
            wholes.append(part)
    return wholes


def _album(part: _Part) -> SongGroup:
    def place(pair: tuple[int, BrowsedSong]) -> tuple[object, ...]:
        disc, song = pair
        return disc, song.track or 0, "" if song.track else natural(song.relative), song.start

    songs = [song for _, song in sorted(zip(part.discs, part.songs, strict=True), key=place)]
    folder = PurePath(part.folder).parent if part.in_disc_folder else PurePath(part.folder)
    titles = {song.album for song in songs}
    title = _title_and_disc(songs[0].album)[0] if len(titles) > 1 else songs[0].album
    artist = _album_artist(songs) or _main_artist(songs)
    year = max((song.year for song in songs if song.year), default=None)
    return SongGroup.of(title or shown_path(folder.name), [song.id for song in songs], artist, year)


def shared_title(album: str) -> str:
    """The same for all discs of an album."""
    return search_key(_title_and_disc(album)[0])


def albums_of(songs: Iterable[BrowsedSong]) -> list[SongGroup]:
    """In the order of their folders. Songs with no album tag make an album of their folder."""
    by_folder = _grouped(songs, lambda song: (song.root, song.relative.rpartition("/")[0], search_key(song.album)))
    parts = [
        _Part(os.path.join(root, below) if below else root, group)
        for (root, below, title), own in by_folder.items()
        for group in (_split(own, below or root) if title else [own])
    ]
    parts.sort(key=lambda part: natural(part.folder))

    holders = {(part.title, os.path.dirname(part.folder)) for part in parts if part.title}

    def neighbourhood(part: _Part) -> Hashable:
        if (part.title, part.folder) in holders:  # a further disc lies in a folder within its own
            return part.title, part.folder
        return part.title, os.path.dirname(part.folder) if part.title or part.in_disc_folder else part

    parts = [whole for near in _grouped(parts, neighbourhood).values() for whole in _joined(near, near=True)]
    namesakes = _grouped(parts, lambda part: (part.title, part.owner) if part.title else part)
    parts = [whole for far in namesakes.values() for whole in _joined(far, near=False)]
    return [_album(part) for part in sorted(parts, key=lambda part: natural(part.folder))]

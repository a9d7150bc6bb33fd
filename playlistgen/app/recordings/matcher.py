"""The one matcher: which songs of the library are the one that a file, a backup or a playlist speaks of.

It goes by all that can be known without listening. Where there is sound to compare, `joining` lets that overrule it.
"""

import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from playlistgen.domain import Identity, names_backwards, path_ending, search_key, shared_names
from playlistgen.files.discs import disc_in_name, is_stock_title
from playlistgen.store import Store

SAME_LENGTH_SECONDS = 2.0
# What rippers and players write when they know nothing.
_PLACEHOLDER = re.compile(
    r"(\d+ )?((audio ?)?track|titel|piste|pista|untitled|unknown|no)? ?(artist|title)? ?\d*|various( artists)?"
)
GUEST = re.compile(r"(?i)[;,&/]|\b(?:and|feat|ft|featuring|with|vs)\b")
_SAME_PATH, _FORMER_PATH = 1000, 999  # in place of a number of names

Agreement = bool | None  # None if either side does not say


@lru_cache(maxsize=4096)
def name_words(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", search_key(text)) or text.split()
    return () if _PLACEHOLDER.fullmatch(" ".join(words)) else tuple(words)


def _titles_agree(titles: Sequence[str], others: Sequence[str]) -> Agreement:
    """One that only adds to the other, such as "(Live)" or "(Remastered)", leaves it open."""
    pairs = [
        (one, other) for one in filter(None, map(name_words, titles)) for other in filter(None, map(name_words, others))
    ]
    if any(one == other for one, other in pairs):
        return True
    return False if pairs and not any(_one_holds_other(*pair) for pair in pairs) else None


def _one_holds_other(one: Iterable[str], other: Iterable[str]) -> bool:
    return set(one) <= set(other) or set(other) <= set(one)


@lru_cache(maxsize=4096)
def credited_names(artist: str) -> set[frozenset[str]]:
    """The credit as a whole, and each name in it, as words in any order."""
    names = (frozenset(name_words(name)) for name in (GUEST.sub(" ", artist), *GUEST.split(artist)))
    return {name - {"the"} or name for name in names if name}


def _artists_agree(artists: Sequence[str], others: Sequence[str]) -> Agreement:
    """Guests, "The" and the order of names make no difference."""
    own, theirs = (set[frozenset[str]]().union(*map(credited_names, names)) for names in (artists, others))
    return not own.isdisjoint(theirs) if own and theirs else None


def _path_likeness(wanted: Identity, song: Identity) -> int:
    if song.paths[0] and song.paths[0] in wanted.paths:
        return _SAME_PATH
    if any(set(song.paths).intersection(wanted.paths)):
        return _FORMER_PATH
    return max((shared_names(path, other) for path in wanted.paths for other in song.paths), default=0)


def _names_needed(wanted: Identity, song: Identity) -> int:
    """For a path's end to name one file. Many albums have a "01", and many artists a "Greatest Hits" or a "CD1"."""
    folder = "".join(names_backwards(song.paths[0])[1:2])
    enough = 3 if disc_in_name(folder) or is_stock_title(folder) else 2
    return max(1, min(enough, song.depth, *(len(names_backwards(path)) for path in wanted.paths)))


def are_as_long(one: float, other: float) -> bool:
    return abs(one - other) <= SAME_LENGTH_SECONDS


def _overlap(one: Identity, other: Identity) -> float:
    starts = [one.start or 0.0, other.start or 0.0]
    return min(starts[0] + one.duration, starts[1] + other.duration) - max(starts)


def same_format(one: Identity, other: Identity) -> bool:
    return len({os.path.splitext(song.paths[0])[1].lower() for song in (one, other)}) == 1


class Signs(NamedTuple):
    """How a song of the library compares with a wanted one."""

    song: Identity
    same_bytes: bool  # the same opening audio, and the same stretch of it
    other_bytes: bool  # in the same format, so it is no conversion
    title: Agreement
    artist: Agreement
    album: bool
    length: Agreement
    path: int  # how many names its path shares with the wanted one's, from the end
    place: bool  # those are enough to name one file, and it is the same stretch of it
    name: bool  # at least its file's name is shared, and that is more than a number
    overlaps: bool  # they are stretches of the same audio, and share some of it
    whole_file: bool  # the wanted one is not this track, but all of its file

    @classmethod
    def of(cls, wanted: Identity, song: Identity) -> "Signs":
        as_long = are_as_long(wanted.duration, song.duration)
        off_the_file = abs(wanted.duration - song.file_duration) if wanted.duration else 0.0
        as_long_as_file = off_the_file < min(SAME_LENGTH_SECONDS, abs(wanted.duration - song.duration))
        whole_file = song.tracks > 1 and wanted.tracks == 1 and not wanted.start and as_long_as_file
        same_stretch = whole_file or are_as_long(wanted.start or 0.0, song.start or 0.0)
        same_opening = wanted.fingerprint == song.fingerprint != ""
        artist = _artists_agree(wanted.artists, song.artists)
        title = None if whole_file else _titles_agree(wanted.titles, song.titles)
        path = _path_likeness(wanted, song)
        return cls(
            song,
            same_bytes=same_opening and same_stretch and (whole_file or as_long),
            other_bytes=bool(wanted.fingerprint and song.fingerprint)
            and not same_opening
            and same_format(wanted, song),
            title=title or (None if artist is None else title),  # without tags, it is only a file's name
            artist=artist,
            album=search_key(wanted.album) == search_key(song.album),
            length=(whole_file or as_long) if wanted.duration and song.duration else None,
            path=path,
            place=same_stretch and path >= _names_needed(wanted, song),
            name=same_stretch and path > 0 and any(map(name_words, names_backwards(song.paths[0])[:1])),
            overlaps=same_opening and _overlap(wanted, song) > SAME_LENGTH_SECONDS,
            whole_file=whole_file,
        )

    @property
    def by_tags(self) -> bool:
        return bool(self.title and self.artist and self.length)

    @property
    def is_same(self) -> bool:
        if self.same_bytes or self.by_tags:
            return True
        facts = [self.title, self.artist, self.length]
        if self.other_bytes:
            return False
        if False not in facts:
            return self.place or (self.name and bool(self.length))
        # One tag may have been put right since, and players misjudge the length of some MP3s.
        at_one_path = self.path >= _FORMER_PATH
        outweighed = facts.count(False) == 1 and facts.count(True) >= (1 if at_one_path else 2)
        return self.place and outweighed and (self.artist is not False or self.path >= 3)

    @property
    def doubt(self) -> str:
        """Why it may be the song all the same, if it is not surely that."""
        if self.overlaps:
            return "it lies in the same part of the file, which its CUE sheet now divides differently"
        if self.title and self.artist:
            return "it has the same title and artist, but " + (
                "another length" if self.length is False else "no length is known"
            )
        if self.place and self.length:
            return "it has the same file name and length, but other " + ("audio" if self.other_bytes else "tags")
        if self.title and self.length and self.artist is None:
            return "it has the same title and length, but no artist is known"
        return ""

    @property
    def rank(self) -> tuple[int, ...]:
        return self.same_bytes, self.by_tags, self.path if self.place else 0, self.album, self.song.listed, self.path


class Found(NamedTuple):
    song_ids: list[int]  # one song, or all the tracks of a file, or none
    doubts: Sequence[tuple[int, str]] = ()  # without any, the songs that it may be, each with the reason
    listed: bool = False  # it is found, and not as a song that is hidden
    on_other_album: bool = False  # by its title, artist and length alone


class Matcher:
    def __init__(self, store: Store) -> None:
        self._store = store

    def candidates(self, wanted: Identity, further_ids: Iterable[int] = ()) -> list[Signs]:
        """The songs that share any sign with it, the likeliest first."""
        table = self._store.identities
        ids = {*further_ids, *table.with_fingerprint(wanted.fingerprint)}
        for title in filter(name_words, wanted.titles):
            ids.update(table.titled(title.rstrip("!?.") or title, wanted.duration))
        return self.compared(wanted, ids | self._ending_like(wanted))

    def compared(self, wanted: Identity, song_ids: Iterable[int]) -> list[Signs]:
        songs = (song for song in self._store.identities.get(song_ids) if song.file_id != wanted.file_id)
        return sorted(
            (Signs.of(wanted, song) for song in songs), key=lambda signs: (signs.rank, -signs.song.id), reverse=True
        )

    def _ending_like(self, wanted: Identity) -> set[int]:
        """The songs whose paths share the longest ending with one of its own."""
        for depth in (3, 2, 1):
            endings = {path_ending(path, depth) for path in wanted.paths}
            if ids := {id_ for ending in endings for id_ in self._store.identities.ending_in(ending)} - {wanted.id}:
                return ids
        return set()

    def find(self, wanted: Identity) -> Found:
        candidates = self.candidates(wanted)
        found = self.choose(candidates)
        best = next((signs for signs in candidates if signs.song.id in found.song_ids), None)
        has_albums = best and wanted.album and best.song.album
        return found._replace(on_other_album=bool(best and has_albums and not (best.album or best.place)))

    def choose(self, candidates: Sequence[Signs]) -> Found:
        if not (same := [signs for signs in candidates if signs.is_same]):
            return Found([], [(signs.song.id, signs.doubt) for signs in candidates if signs.doubt][:3])
        best = same[0]
        rivals = [signs for signs in same if signs.rank == best.rank and not _are_copies(best, signs)]
        if rivals:
            reason = f"it could be any of {len(rivals) + 1:,} songs"
            return Found([], [(signs.song.id, reason) for signs in (best, *rivals[:2])])
        song_ids = self._store.songs.of_files([best.song.file_id]) if best.whole_file else [best.song.id]
        return Found(song_ids, listed=best.song.listed or all(self._store.songs.shown(song_ids)))


def _are_copies(one: Signs, other: Signs) -> bool:
    """Also before they have been heard to be."""
    if one.song.recording == other.song.recording or (one.whole_file and one.song.file_id == other.song.file_id):
        return True
    return one.same_bytes or (one.by_tags and search_key(one.song.album) == search_key(other.song.album))

"""Finding a backup's songs in a library whose music lies elsewhere."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from playlistgen.domain import fold
from playlistgen.store import Identity

_SAME_SECONDS = 2.0
_SIGNS = 5  # of `_keys`
_MOST_CANDIDATES = 200


def _backwards(song: Identity) -> tuple[str, ...]:
    return PurePosixPath(fold(song.folder), fold(os.path.splitext(song.relative)[0])).parts[::-1]


def _keys(song: Identity) -> list[object]:
    """From the surest sign to the least sure: the audio, the tags, the file's name and folder."""
    tags = (fold(song.title), fold(song.artist), fold(song.album))
    both = (song.fingerprint, _backwards(song)[:2]) if song.fingerprint else None  # tells copies apart
    return [both, song.fingerprint, tags if song.artist else None, _backwards(song)[:2], fold(song.relative)]


def match(wanted: Sequence[Identity], present: Sequence[Identity]) -> dict[int, Identity]:
    """For each id of `wanted` that is there, its song. No song is given out twice; earlier ones choose first."""
    found: dict[int, Identity] = {}
    wanted_keys = [_keys(song) for song in wanted]
    present_keys = [_keys(song) for song in present]
    for sign in range(_SIGNS):
        taken = {song.id for song in found.values()}
        by_key = defaultdict(list)
        for song, keys in zip(present, present_keys, strict=True):
            if keys[sign] and song.id not in taken:
                by_key[keys[sign]].append(song)
        for song, keys in zip(wanted, wanted_keys, strict=True):
            candidates = [] if song.id in found else by_key[keys[sign]]
            fitting = [other for other in candidates[:_MOST_CANDIDATES] if _fits(song, other, by_audio=sign < 2)]
            if fitting:
                found[song.id] = max(fitting, key=lambda other: (_shared_ending(song, other), -_gap(song, other)))
                candidates.remove(found[song.id])
    return found


def _gap(song: Identity, other: Identity) -> float:
    return max(abs(other.duration - song.duration), abs(other.start - song.start))


def _fits(song: Identity, other: Identity, by_audio: bool) -> bool:
    return _gap(song, other) <= _SAME_SECONDS and (by_audio or not _tags_disagree(song, other))


def relocated_folder(folder: str, pairs: Iterable[tuple[Identity, Identity]]) -> str | None:
    """Where most of a folder's songs lie now, given each song as it was and as it is. None if none is here."""
    votes = Counter[str]()
    for was, now in pairs:
        old_path = PurePosixPath(was.folder, was.relative)
        if old_path.is_relative_to(folder):
            below = old_path.relative_to(folder).parts
            new_path = Path(now.folder, now.relative)
            if new_path.parts[-len(below) : -1] == below[:-1]:
                votes[str(new_path.parents[len(below) - 1])] += 1
    return max(votes, key=votes.__getitem__, default=None)


def _tags_disagree(song: Identity, other: Identity) -> bool:
    """A path alone proves little, since many albums called "Greatest Hits" have a 01.mp3."""
    tagged = bool(song.artist and other.artist)
    return tagged and fold(song.artist) != fold(other.artist) and fold(song.title) != fold(other.title)


def _shared_ending(song: Identity, other: Identity) -> list[bool]:
    return [a == b for a, b in zip(_backwards(song), _backwards(other), strict=False)]

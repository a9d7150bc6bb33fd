"""Finding an export's songs in a library whose music lies elsewhere."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from playlistgen.domain import Tags, fold
from playlistgen.store import Identity, Store

_SAME_SECONDS = 2.0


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
    keys = [[_keys(song) for song in songs] for songs in (wanted, present)]
    for sign in range(5):
        taken = {song.id for song in found.values()}
        index = defaultdict(list)
        for song, own in zip(present, keys[1], strict=True):
            if own[sign] and song.id not in taken:
                index[own[sign]].append(song)
        for song, own in zip(wanted, keys[0], strict=True):
            candidates = [] if song.id in found else index[own[sign]]
            gaps = [(max(abs(o.duration - song.duration), abs(o.start - song.start)), o) for o in candidates[:200]]
            if fitting := [
                (gap, other) for gap, other in gaps if gap <= _SAME_SECONDS and (sign < 2 or not _clash(song, other))
            ]:
                _, found[song.id] = max(fitting, key=lambda fit: (_shared(song, fit[1]), -fit[0]))
                candidates.remove(found[song.id])
    return found


def _clash(song: Identity, other: Identity) -> bool:
    """Every "Greatest Hits" has a 01.mp3."""
    tagged = bool(song.artist and other.artist)
    return tagged and fold(song.artist) != fold(other.artist) and fold(song.title) != fold(other.title)


def _shared(song: Identity, other: Identity) -> list[bool]:
    return [a == b for a, b in zip(_backwards(song), _backwards(other), strict=False)]


def add_offline(store: Store, songs: Sequence[Identity]) -> dict[int, int]:
    """Lists songs whose files are not here, so that a later scan knows them again. Returns their new ids."""
    ids = {}
    files = set()
    # Not the folder in the file, which could be any place, such as a share on a stranger's server.
    folder = store.files.add_folder(store.path.with_name("restored"), watched=False)
    for song in songs:
        stem = re.sub(r"[^\w .-]", "_", PurePosixPath(song.relative).name)
        name = f"{stem} ({hashlib.sha256(os.fsencode(song.folder + song.relative)).hexdigest()[:8]})"
        file_id = store.files.save(None, folder.id, name, -1, 0, song.fingerprint)
        tags = Tags(song.title, song.duration, song.artist, song.album, start=song.start, end=song.end)
        earlier = [own.id for own in store.songs.get(store.songs.in_file(folder.id, name)) if own.start == song.start]
        ids[song.id] = store.songs.save(earlier[0] if earlier else None, file_id, folder.path / name, name, tags)
        files.add(file_id)
    store.files.set_online(files, False)
    return ids

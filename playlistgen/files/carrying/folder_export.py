"""The simple case: one playlist's songs as they are, side by side in a folder."""

import math
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from playlistgen.domain import InputError, Song, Status, is_here, long_path, real_path, shown_path
from playlistgen.files.carrying.carrier import (
    LISTING,
    NO_ROOM,
    UNREADABLE,
    Carrier,
    Copy,
    CopyReport,
    OnProgress,
    PlaylistFile,
    expected_size,
    job_for,
)
from playlistgen.files.carrying.ledger import LedgerFolder, safe_stem


def _source(song: Song) -> str:
    return f"{song.path}\n{song.start:.3f}" if song.is_part_of_a_file else str(song.path)


def _choose(songs: Sequence[Song], limit: int | None) -> tuple[list[Copy], list[tuple[Song, str]]]:
    """Those that can be copied, and the others with the cause."""
    chosen, left_out = [], []
    total = 0
    for source, song in {_source(song): song for song in songs}.items():
        if song.status is Status.FAILED:
            left_out.append((song, song.reason))
        elif not is_here(song.path) or not os.access(long_path(song.path), os.R_OK):
            left_out.append((song, UNREADABLE))
        else:
            facts = long_path(song.path).stat()
            size = expected_size(song, facts.st_size, "keep")
            if limit is not None and total + size > limit:
                left_out.append((song, NO_ROOM))
                continue
            job = partial(job_for, song) if song.is_part_of_a_file else None
            chosen.append(Copy(source, song, "", f"{facts.st_size} {facts.st_mtime_ns}", size, job))
            total += size
    return chosen, left_out


def size_of(songs: Sequence[Song]) -> int:
    """In bytes, of the files that can be copied."""
    return sum(copy.size for copy in _choose(songs, None)[0])


def _take_over(folder: LedgerFolder, name: str, sources: set[str]) -> None:
    """The ledgers of 0.1 know an export by its name alone. One that shares most of its songs is this one."""
    files = [file for file in folder.ours.values() if name in file.playlists]
    if files and 2 * sum(file.source in sources for file in files) >= len(files) - 1:
        for file in files:
            file.playlists = [folder.owner if each == name else each for each in file.playlists]
        if listing := folder.ours.pop(LISTING + name, None):
            listing.source = LISTING + folder.owner
            folder.ours[listing.source] = listing


def export_folder(
    path: Path,
    name: str,
    songs: Sequence[Song],
    limit: int | None = None,
    on_progress: OnProgress = lambda *_: None,
    owner: str = "",
    numbered: bool = False,
) -> CopyReport:
    """`limit` is in bytes, for this playlist's songs. Those that come first have the first claim.

    `owner` tells this export from others of the same name.
    """
    chosen, left_out = _choose(songs, limit)
    if not chosen:
        causes = [f"For “{song.title}”, {cause}." for song, cause in left_out] or ["The playlist is empty."]
        raise InputError(f"Nothing can be copied. {causes[0]}")
    target = long_path(path)
    if target.exists() and not target.is_dir():
        raise InputError(f"{shown_path(path)} is a file, not a folder.")
    target.mkdir(exist_ok=True)
    folder = LedgerFolder(long_path(real_path(path)), owner or name)
    _take_over(folder, name, {str(song.path) for song in songs})
    ending = f"\n{folder.owner}" * numbered  # a numbered copy serves one export only
    by_source = {copy.key: copy for copy in chosen}
    # A song that is only out of reach keeps its copy.
    away = (song for song, cause in left_out if cause == UNREADABLE and _source(song) + ending in folder.ours)
    by_source |= {_source(song): Copy("", song, "", "", 0) for song in away}
    there = {source: by_source[source] for source in map(_source, songs) if source in by_source}
    digits = max(2, len(str(len(there))))
    for number, (source, copy) in enumerate(there.items(), 1):
        stem = f"{number:0{digits}} " * numbered + " - ".join(filter(None, [copy.song.artist, copy.song.title]))
        there[source] = copy._replace(key=source + ending, stem=safe_stem(stem))
    keys = {copy.key for copy in there.values()}
    listing = PlaylistFile(
        LISTING + folder.owner, name, [there[source] for source in map(_source, songs) if source in there]
    )
    carrier = Carrier(folder, on_progress)
    report = carrier.report
    report.left_out = [(song, cause) for song, cause in left_out if _source(song) not in there]
    report.unchanged = sum(map(carrier.is_current, there.values()))
    carrier.make_room([listing], keys, {long_path(copy.song.path) for copy in chosen})
    others = folder.used - sum(
        folder.ours[copy.key].size for copy in there.values() if copy.version and copy.key in folder.ours
    )
    carrier.bring(list(there.values()), others + (math.inf if limit is None else limit))
    for copy in there.values() if numbered else ():
        if copy.key in folder.ours:
            folder.rename(copy.key, copy.stem)
    carrier.write_listings([listing], keys)
    folder.tidy()
    return report

"""Bringing a folder to hold some songs and their playlists, in an order that is safe to interrupt anywhere."""

import math
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playlistgen.domain import Song, counted, for_reading, long_path, usual_path
from playlistgen.files.carrying.ledger import LedgerFolder, safe_stem
from playlistgen.files.device_formats import TARGETS, Format, is_small
from playlistgen.files.playlists import render_names
from playlistgen.files.worker_pool import Answer, ConvertJob, WorkerPool, core_count

NO_ROOM, UNREADABLE = "there is no room within the size limit", "the file cannot be read at the moment"
LISTING = "playlist:"  # how the key of each begins
_BLOCK = 2**20
_FLAC_BIT_RATE, _TAG_BYTES, _GIVE = 1_100_000, 30_000, 1.04
_LONGEST_CONVERSION_SECONDS, _POLL_SECONDS = 3600, 0.2

OnProgress = Callable[[int, int], None]  # about so many bytes done, and in all; it may raise, to stop the work


class Copy(NamedTuple):
    key: str
    song: Song
    stem: str
    version: str  # empty while the source is out of reach, when any copy will do
    size: int  # as it is expected to be
    job: Callable[[Path], ConvertJob] | None = None  # given a place to work; None for the file as it is


class PlaylistFile(NamedTuple):
    key: str
    name: str
    copies: Sequence[Copy]
    suffix: str = ".m3u8"


@dataclass
class CopyReport:
    playlist_file: Path = Path()
    copied: int = 0
    unchanged: int = 0
    removed: int = 0
    left_out: list[tuple[Song, str]] = field(default_factory=list)

    def __str__(self) -> str:
        counts = {"already there": self.unchanged, "removed": self.removed, "left out": len(self.left_out)}
        others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        return f"{counted(self.copied, 'song')} copied{others}."


def expected_size(song: Song, file_size: int, format: Format) -> int:
    """Rather too large than too small."""
    if format == "keep":
        return round(song.duration * _FLAC_BIT_RATE / 8) if song.is_part_of_a_file else file_size
    if not song.is_part_of_a_file and is_small(format, song.path.suffix.lower(), 8 * file_size / max(song.duration, 1)):
        return file_size
    return round(_GIVE * song.duration * TARGETS[format].bit_rate / 8) + _TAG_BYTES


def job_for(song: Song, target: Path, format: Format = "keep") -> ConvertJob:
    tags = {
        name: getattr(song, name) or None
        for name in ("title", "artist", "album", "composer", "genre", "year", "disc", "track")
    }
    return ConvertJob(
        song.path, target, format, song.start, song.end, tags | {"albumartist": song.album_artist or None}
    )


class Carrier:
    """Conversions are made in `staging`, so that a copy's size is known before it is written."""

    def __init__(self, folder: LedgerFolder, on_progress: OnProgress, staging: Path | None = None) -> None:
        self.folder = folder
        self.report = CopyReport()
        self._on_progress = on_progress
        self._staging = staging

    def is_current(self, copy: Copy) -> bool:
        return copy.key in self.folder.ours and copy.version in ("", self.folder.ours[copy.key].version)

    def write_listings(self, listings: Sequence[PlaylistFile], keys: Collection[str]) -> None:
        """With those of their songs that are whole on the folder, and among `keys`."""
        ours = self.folder.ours
        for listing in listings:
            there = (copy for copy in listing.copies if copy.key in keys and copy.key in ours)
            songs = [replace(copy.song, path=Path(ours[copy.key].name), start=0, end=None) for copy in there]
            text = render_names(songs).encode()
            if (
                listing.key not in ours
                or ours[listing.key].sha256 != sha256(text).hexdigest()
                or not ours[listing.key].name.endswith(listing.suffix)
            ):
                self.folder.write(listing.key, "", safe_stem(listing.name), listing.suffix, [text])
            self.report.playlist_file = usual_path(self.folder.path) / ours[listing.key].name

    def make_room(self, listings: Sequence[PlaylistFile], keys: set[str], spared: Collection[Path] = ()) -> None:
        """Removes all but `keys`. The playlists go first, so that none names a file that has gone."""
        folder = self.folder
        kept = keys | {listing.key for listing in listings}
        if leaving := {key for key, file in folder.ours.items() if key not in kept and folder.owner in file.playlists}:
            songs = {key for key in leaving if not key.startswith(LISTING)}
            folder.keep_only(kept | songs, spared)
            self.write_listings([listing for listing in listings if listing.key in folder.ours], keys)
        self.report.removed += len(folder.keep_only(kept, spared))

    def _prepared(self, copies: Sequence[Copy]) -> Generator[tuple[Copy, Future[Answer] | None], None, None]:
        """In order, with the next few being converted on every core."""
        with (
            TemporaryDirectory(prefix="playlistgen-", dir=self._staging) as staging,
            closing(WorkerPool(core_count(), _LONGEST_CONVERSION_SECONDS)) as pool,
        ):
            ahead = deque[tuple[Copy, Future[Answer] | None]]()
            for number, copy in enumerate(copies):
                ahead.append((copy, pool.submit(copy.job(Path(staging, str(number)))) if copy.job else None))
                if len(ahead) > 4 * pool.size:
                    yield ahead.popleft()
            yield from ahead

    def _put(self, copy: Copy, file: Path, room: float, tell: Callable[[], None]) -> str:
        """Returns why it was left out, if it was."""
        try:
            content = for_reading(file).open("rb")
        except OSError:
            return UNREADABLE

        def blocks() -> Iterator[bytes]:
            for block in iter(partial(content.read, _BLOCK), b""):
                tell()
                yield block

        with content:
            excess = self.folder.used + long_path(file).stat().st_size - room
            outdated = self.folder.ours.get(copy.key)
            if excess > (outdated.size if outdated else 0) or (excess > 0 and not self.folder.discard(copy.key)):
                return NO_ROOM
            self.folder.write(copy.key, copy.version, copy.stem, file.suffix.lower(), blocks())
        return ""

    def bring(self, copies: Sequence[Copy], room: float = math.inf) -> None:
        """Those that are not there as they should be, unless that would take the folder's files past `room` bytes."""
        if not (due := [copy for copy in copies if copy.version and not self.is_current(copy)]):
            return
        done, total = 0, sum(copy.size for copy in due)
        with closing(self._prepared(due)) as prepared:
            for copy, converting in prepared:
                while converting and not wait([converting], _POLL_SECONDS).done:
                    self._on_progress(done, total)
                done += copy.size
                answer = converting.result() if converting else Answer(copy=copy.song.path)
                cause = (
                    self._put(copy, answer.copy, room, partial(self._on_progress, done, total))
                    if answer.copy
                    else answer.reason
                )
                if cause:
                    self.report.left_out.append((copy.song, cause))
                else:
                    self.report.copied += 1
                if answer.copy and answer.copy != copy.song.path:
                    answer.copy.unlink()

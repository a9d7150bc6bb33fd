"""Syncing a device: its listens come back, and its folder is brought up to date within its limit."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from filelock import FileLock, Timeout

from playlistgen.app.devices.contents import Part, by_claim, likeliest, parts_of
from playlistgen.app.devices.device import Device, change_device, check_present
from playlistgen.app.devices.listens import take_in_listens
from playlistgen.app.library.library import Library
from playlistgen.app.playback.tracks import replay_gains
from playlistgen.app.playlists.exporting import MEGABYTE, check_outside_music
from playlistgen.domain import InputError, Song, Status, counted, long_path, real_path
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
from playlistgen.files.spelling import caseless
from playlistgen.files.timeouts import facts_of, holds_anything
from playlistgen.files.worker_pool import ConvertJob

_LONGEST_FOLDER_BYTES, _LONGEST_TITLE_BYTES = 60, 90  # so that a path stays under the 260 characters of many players
_RECORD_BYTES, _LEFT_FREE = 260, MEGABYTE
_USABLE = 0.97  # of a drive's free space, since files take whole clusters
_LEAST_BIT_RATE = 96_000
_MOST_ROUNDS = 4


@dataclass
class SyncReport:
    copies: CopyReport
    listens: int

    def __str__(self) -> str:
        listens = f" {counted(self.listens, 'listen')} came back." if self.listens else ""
        return f"{self.copies}{listens} It is safe to unplug, once your system has ejected it."


class _Plan(NamedTuple):
    """Copies are by their keys, and sizes in bytes."""

    listings: list[PlaylistFile]
    listing_keys: set[str]  # also of those that stay as they are
    asked: dict[str, Copy]
    wanted: dict[str, Copy]  # with what must stay and the fill, the first claim first
    costs: dict[str, int]  # what each adds to the ledger and the playlists
    limit: float
    foreign: int  # of others' files


def _stem(song: Song) -> str:
    artist = safe_stem(song.album_artist or song.artist or "Unknown artist", _LONGEST_FOLDER_BYTES)
    album = safe_stem(song.album or song.folder, _LONGEST_FOLDER_BYTES)
    disc = f"{song.disc}-" if song.disc and song.disc > 1 else ""
    title = f"{disc}{song.track:02} {song.title}" if song.track else song.title
    return f"{artist}/{album}/{safe_stem(title, _LONGEST_TITLE_BYTES)}"


def _song_id(key: str) -> int:
    return int(key.split()[1])


class _Sync:
    def __init__(self, library: Library, device: Device) -> None:
        self._library = library
        self._device = device
        self.folder = LedgerFolder(long_path(real_path(device.path)), device.mark, True, partial(check_present, device))
        self._keys_there = {_song_id(key): key for key in self.folder.ours if key.startswith(f"{device.mark} ")}
        shown = dict(zip(self._keys_there, library.store.songs.shown(self._keys_there), strict=True))
        self._keys_there |= {now: self._keys_there[id_] for id_, now in shown.items() if now not in self._keys_there}
        self._there = library.songs_by_id(set(filter(None, shown.values())))
        self._copies: dict[int, Copy] = {}

    def songs_by_name(self) -> dict[str, Song]:
        return {caseless(self.folder.ours[self._keys_there[song.id]].name): song for song in self._there}

    def _job(self, song: Song, is_corrected: bool, target: Path) -> ConvertJob:
        job = job_for(song, target, self._device.format)
        return msgspec.structs.replace(job, gains=replay_gains(self._library.store, song), is_corrected=is_corrected)

    def _copies_of(self, songs: Sequence[Song]) -> list[Copy]:
        """A copy's key changes with its name and format, and its version with its source and tags."""
        device = self._device
        new = list({song.id: song for song in songs if song.id not in self._copies}.values())
        corrected = self._library.store.tags.corrections(song.id for song in new)
        for song, facts in zip(new, facts_of([song.path for song in new]), strict=True):
            stem = _stem(song)
            if not facts or song.status is Status.FAILED:
                self._copies[song.id] = Copy(
                    self._keys_there.get(song.id, f"{device.mark} {song.id}"), song, stem, "", 0
                )
                continue
            tags = (song.title, song.artist, song.album, song.album_artist, song.composer, song.genre, song.year)
            version = f"{facts.st_size} {facts.st_mtime_ns} {crc32(ascii((tags, song.start, song.end)).encode())}"
            key = f"{device.mark} {song.id} {device.format} {crc32(stem.encode())}"
            is_corrected = bool(corrected.get(song.id))
            is_plain = device.format == "keep" and not (is_corrected or song.is_part_of_a_file)
            job = None if is_plain else partial(self._job, song, is_corrected)
            self._copies[song.id] = Copy(
                key, song, stem, version, expected_size(song, facts.st_size, device.format), job
            )
        return [self._copies[song.id] for song in songs]

    def _unplugged(self) -> list[Copy]:
        """Copies whose source's folder is gone or empty. They stay, whether or not they are asked for now."""
        away = [copy for copy in self._copies_of(self._there) if not copy.version]
        is_there = {folder: holds_anything(folder) for folder in {copy.song.path.parent for copy in away}}
        return [copy for copy in away if not is_there[copy.song.path.parent]]

    def _limit(self) -> float:
        on_the_drive = self.folder.used + _USABLE * shutil.disk_usage(self.folder.path).free - _LEFT_FREE
        return min(self._device.megabytes * MEGABYTE or on_the_drive, on_the_drive)

    def _chosen(self, wanted: Iterable[Copy], room: float, costs: dict[str, int]) -> list[Copy]:
        """Those that fit, the earlier first. One that is there counts with its true size."""
        chosen = []
        for copy in wanted:
            there = self.folder.ours.get(copy.key)
            cost = (there.size if there else copy.size) + costs[copy.key]
            if (there or copy.version) and (cost <= room or not copy.version):
                chosen.append(copy)
                room -= cost
        return chosen

    def _plan(self, parts: Sequence[Part]) -> _Plan:
        device, folder = self._device, self.folder
        keyed = {f"{LISTING}{device.mark} {part.key}": part for part in parts if part.key}
        listings = [
            PlaylistFile(key, part.name, self._copies_of(part.songs), device.playlist_suffix)
            for key, part in keyed.items()
            if part.songs is not None
        ]
        asked = {copy.key: copy for copy in self._copies_of(list(by_claim(parts)))}
        limit = self._limit()
        wanted = {copy.key: copy for copy in self._unplugged()} | asked
        if device.fill:
            more = likeliest(self._library, self._keys_there, 8 * limit / _LEAST_BIT_RATE)
            wanted |= {copy.key: copy for copy in self._copies_of(more)}
        # The ledger and the playlists are there twice while they are replaced.
        costs = {key: 3 * (_RECORD_BYTES + len(ascii(copy.stem))) for key, copy in wanted.items()}
        for copy in (copy for listing in listings for copy in listing.copies):
            costs[copy.key] += 2 * (40 + len(copy.stem.encode()) + len(copy.song.caption.encode()))
        limit -= 6 * sum(_RECORD_BYTES + 2 * len(ascii(key)) for key in keyed)
        foreign = folder.used - sum(file.size for file in folder.ours.values() if file.playlists == [device.mark])
        return _Plan(listings if limit > foreign else [], set(keyed), asked, wanted, costs, limit, foreign)

    def _fill(self, carrier: Carrier, plan: _Plan) -> set[str]:
        """Returns the keys that got a place."""
        folder = self.folder
        tried: set[str] = set()
        keys: set[str] = set()
        # Converted songs come out smaller than was allowed for, which leaves room for a few more.
        for _ in range(_MOST_ROUNDS):
            given_up = tried - folder.ours.keys()
            left = (copy for key, copy in plan.wanted.items() if key not in given_up)
            chosen = self._chosen(left, plan.limit - plan.foreign, plan.costs)
            if tried and {copy.key for copy in chosen} <= tried:
                break
            keys = {copy.key for copy in chosen}
            carrier.make_room(plan.listings, keys | plan.listing_keys)
            folder.tidy()
            room = plan.limit - sum(plan.costs[key] for key in keys)
            try:
                carrier.bring([copy for copy in chosen if copy.key not in tried], room)
            finally:  # so that what has arrived can be played, even if the sync is stopped
                carrier.write_listings(plan.listings, keys)
            tried |= keys
        folder.tidy()
        return keys

    def run(self, parts: Sequence[Part], on_progress: OnProgress, staging: Path) -> CopyReport:
        plan = self._plan(parts)
        carrier = Carrier(self.folder, on_progress, staging)
        current = {key for key, copy in plan.wanted.items() if carrier.is_current(copy)}
        placed = self._fill(carrier, plan)
        report = carrier.report
        report.unchanged = len(current & placed)
        causes = {song.id: cause for song, cause in report.left_out}
        report.left_out = [
            (copy.song, causes.get(copy.song.id) or (NO_ROOM if copy.version else copy.song.reason or UNREADABLE))
            for copy in plan.asked.values()
            if not carrier.is_current(copy)
        ]
        return report


@contextmanager
def _staging(library: Library, device: Device) -> Iterator[Path]:
    """A place for conversions, for one sync at a time. What a killed one left there goes."""
    staging = library.data_folder / "converting" / device.mark
    staging.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(staging.with_suffix(".lock"), timeout=0):
            for left in staging.iterdir():
                shutil.rmtree(left, ignore_errors=True)
            yield staging
    except Timeout as error:
        raise InputError(f"“{device.name}” is being synced already.") from error


def sync_device(library: Library, device: Device, on_progress: OnProgress = lambda *_: None) -> SyncReport:
    check_present(device)
    check_outside_music(library, device.path)
    with _staging(library, device) as staging:
        sync = _Sync(library, device)
        listens = take_in_listens(library, device, sync.songs_by_name())
        try:
            report = sync.run(list(parts_of(library, device)), on_progress, staging)
        except OSError:
            check_present(device)  # that it was pulled out says more
            raise
        finally:
            folder = sync.folder
            songs = sum(key.startswith(f"{device.mark} ") for key in folder.ours)
            change_device(library, device.id, used=folder.used + folder.ledger_size, songs=songs)
        change_device(library, device.id, synced_at=library.now())
    return SyncReport(report, listens)

"""Copying a playlist's songs to a folder, for a phone or a car.

A ledger in the folder records each file written, with its hash. Only a file that still matches is ever replaced
or removed. Each record is added before its file appears, so an interrupted export is simply continued.
"""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

from playlistgen.domain import InputError, Song, Status, counted, is_here, long_path, one_line, real_path, shown_path
from playlistgen.files.playlists import render, replacing
from playlistgen.files.spelling import caseless

LEDGER = ".playlistgen-export.jsonl"
_LONGEST_STEM_BYTES = 120
_BLOCK = 2**20
_RESERVED = re.compile(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\s*(\.|$))")

OnProgress = Callable[[int, int], None]  # bytes copied and bytes to copy; it may raise, to stop the export


def safe_stem(text: str) -> str:
    """Valid on FAT, and free of what players take for a URI's punctuation."""
    plain = re.sub(r'[<>:"/\\|?*#%]', "_", unicodedata.normalize("NFC", one_line(text)))
    short = plain.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").strip(". ")
    return _RESERVED.sub(r"\1_", short) or "Untitled"


@dataclass
class _Written:
    name: str
    source: str  # a song's path, with the export if the copy is numbered for it; or the export, for its playlist
    version: str  # the source's size and time
    size: int
    sha256: str
    playlists: list[str]  # the exports that use it
    modified: float = 0.0


@dataclass
class ExportReport:
    playlist_file: Path = Path()
    copied: int = 0
    unchanged: int = 0
    removed: int = 0
    left_out: list[tuple[Song, str]] = field(default_factory=list)

    def __str__(self) -> str:
        counts = {"already there": self.unchanged, "removed": self.removed, "left out": len(self.left_out)}
        others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        return f"{counted(self.copied, 'song')} copied{others}."


class _Folder:
    def __init__(self, path: Path, playlist: str) -> None:
        self.path = path
        self._playlist = playlist
        names = set(os.listdir(path))
        self._taken = {caseless(name) for name in names}
        # Only names that the folder really holds count, so that no record can point outside it.
        present = {unicodedata.normalize("NFC", name) for name in names}
        self.ours = {file.source: file for file in self._ledger() if file.name in present and self._intact(file)}

    def _ledger(self) -> Iterable[_Written]:
        ledger = self.path / LEDGER
        for line in ledger.read_bytes().splitlines() if ledger.is_file() else []:
            try:
                yield _Written(**json.loads(line))
            except (ValueError, TypeError):
                continue  # cut short by a pulled plug; its file is then left alone

    def _intact(self, file: _Written) -> bool:
        path = self.path / file.name
        if path.is_symlink() or not path.is_file() or (status := path.stat()).st_size != file.size:
            return False
        if status.st_mtime != file.modified:  # FAT's times shift with the time zone
            if not self._untouched(file):
                return False
            file.modified = status.st_mtime
        return True

    def _untouched(self, file: _Written) -> bool:
        """By its contents, since a tagger can keep a file's size and time."""
        with (self.path / file.name).open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256

    def take_over(self, name: str, sources: set[str]) -> None:
        """Exports were once known by their name alone. One that shares most of its songs is this one."""
        files = [file for file in self.ours.values() if name in file.playlists]
        if files and 2 * sum(file.source in sources for file in files) >= len(files) - 1:
            for file in files:
                file.playlists = [self._playlist if each == name else each for each in file.playlists]
            if listing := self.ours.pop(f"playlist:{name}", None):
                listing.source = f"playlist:{self._playlist}"
                self.ours[listing.source] = listing

    def renumber(self, source: str, stem: str) -> None:
        file = self.ours[source]
        old = self.path / file.name
        if not old.stem.startswith(safe_stem(stem)):
            file.name = self._free_name(safe_stem(stem), old.suffix)
            self._record(file)
            old.rename(self.path / file.name)
            self._taken.discard(old.name.casefold())

    def _record(self, file: _Written) -> None:
        with (self.path / LEDGER).open("a", encoding="ascii") as ledger:
            ledger.write(f"\n{json.dumps(asdict(file))}")

    def _free_name(self, stem: str, suffix: str) -> str:
        name = stem + suffix
        number = 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{stem} ({number}){suffix}"
        self._taken.add(name.casefold())
        return name

    def write(self, source: str, version: str, stem: str, suffix: str, blocks: Iterable[bytes]) -> None:
        old = self.ours.get(source)
        digest = hashlib.sha256()
        name = old.name if old and self._untouched(old) else self._free_name(safe_stem(stem), suffix)
        with replacing(self.path / name) as file:
            for block in blocks:
                file.write(block)
                digest.update(block)
            new = _Written(
                name, source, version, file.tell(), digest.hexdigest(), old.playlists if old else [self._playlist]
            )
            self._record(new)
        self.ours[source] = replace(new, modified=(self.path / name).stat().st_mtime)

    def keep_only(self, sources: set[str], spared: set[Path]) -> int:
        """Removes the files that no playlist uses any more, and returns how many."""
        removed = 0
        for file in list(self.ours.values()):
            file.playlists = sorted(
                set(file.playlists) - {self._playlist} | ({self._playlist} if file.source in sources else set())
            )
            if not file.playlists and self.path / file.name not in spared:
                del self.ours[file.source]
                if self._untouched(file):
                    (self.path / file.name).unlink()
                    self._taken.discard(file.name.casefold())
                    removed += 1
        return removed

    def tidy_ledger(self) -> None:
        with replacing(self.path / LEDGER) as ledger:
            ledger.write("\n".join(json.dumps(asdict(file)) for file in self.ours.values()).encode())


def _choose(songs: Sequence[Song], limit: int | None, report: ExportReport) -> dict[Path, tuple[Song, os.stat_result]]:
    chosen: dict[Path, tuple[Song, os.stat_result]] = {}
    total = 0
    for song in {song.path: song for song in songs}.values():
        if song.status is Status.FAILED:
            report.left_out.append((song, song.reason))
        elif not is_here(song.path) or not os.access(long_path(song.path), os.R_OK):
            report.left_out.append((song, "the file cannot be read at the moment"))
        elif limit is not None and total + long_path(song.path).stat().st_size > limit:
            report.left_out.append((song, "there is no room within the size limit"))
        else:
            chosen[song.path] = song, long_path(song.path).stat()
            total += chosen[song.path][1].st_size
    return chosen


def size_of(songs: Sequence[Song]) -> int:
    """In bytes, of the files that can be copied."""
    return sum(status.st_size for _, status in _choose(songs, None, ExportReport()).values())


def _stem(song: Song) -> str:
    return " - ".join(filter(None, [song.artist, song.album if song.start or song.end else song.title]))


def export_folder(
    path: Path,
    name: str,
    songs: Sequence[Song],
    limit: int | None = None,
    on_progress: OnProgress = lambda *_: None,
    owner: str = "",
    numbered: bool = False,
) -> ExportReport:
    """`limit` is in bytes, for this playlist's songs. Those that come first have the first claim.

    `owner` tells this export from others of the same name.
    """
    report = ExportReport()
    if not (chosen := _choose(songs, limit, report)):
        causes = [f"For “{song.title}”, {cause}." for song, cause in report.left_out] or ["The playlist is empty."]
        raise InputError(f"Nothing can be copied. {causes[0]}")
    target = long_path(path)
    if target.exists() and not target.is_dir():
        raise InputError(f"{shown_path(path)} is a file, not a folder.")
    target.mkdir(exist_ok=True)
    owner = owner or name
    base = real_path(path)
    folder = _Folder(long_path(base), owner)
    folder.take_over(name, {str(song.path) for song in songs})
    listing = f"playlist:{owner}"
    keys = {song.path: f"{song.path}\n{owner}" if numbered else str(song.path) for song in songs}
    # A song that is only out of reach keeps its copy.
    away = {source for source, key in keys.items() if key in folder.ours and not is_here(source)}
    there = {song.path: song for song in songs if song.path in chosen or song.path in away}
    digits = max(2, len(str(len(there))))
    stems = {source: f"{n:0{digits}} " * numbered + _stem(song) for n, (source, song) in enumerate(there.items(), 1)}
    report.left_out = [(song, cause) for song, cause in report.left_out if song.path not in away]
    report.removed = folder.keep_only({listing, *(keys[source] for source in there)}, set(map(long_path, chosen)))
    versions = {source: f"{status.st_size} {status.st_mtime_ns}" for source, (_, status) in chosen.items()}
    due = [s for s in chosen if keys[s] not in folder.ours or folder.ours[keys[s]].version != versions[s]]
    done = 0
    total = sum(chosen[source][1].st_size for source in due)

    def blocks(source: Path) -> Iterable[bytes]:
        nonlocal done
        with long_path(source).open("rb") as file:
            for block in iter(partial(file.read, _BLOCK), b""):
                on_progress(done := done + len(block), total)
                yield block

    for source in due:
        folder.write(keys[source], versions[source], stems[source], source.suffix.lower(), blocks(source))
    for source in there if numbered else ():
        folder.renumber(keys[source], stems[source])
    copies = [replace(song, path=base / folder.ours[keys[song.path]].name) for song in songs if song.path in there]
    folder.write(listing, "", name, ".m3u8", [render(copies, "m3u8", base).encode()])
    folder.tidy_ledger()
    report.playlist_file = base / folder.ours[listing].name
    report.copied = len(due)
    report.unchanged = len(there) - len(due)
    return report

"""A folder in which only what we wrote is ever replaced or removed.

A ledger in it records each file, with its hash. Each record is added before its file appears, so work that was
interrupted is simply continued.
"""

import hashlib
import json
import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from playlistgen.domain import one_line, replacing
from playlistgen.files.spelling import caseless

LEDGER = ".playlistgen-export.jsonl"
_LONGEST_STEM_BYTES = 120
_RESERVED = re.compile(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\s*(\.|$))")
_HALF_WRITTEN = re.compile(r"\.playlistgen-[0-9a-f]{32}\.part")


def safe_stem(text: str, longest: int = _LONGEST_STEM_BYTES) -> str:
    """Valid on FAT, and free of what players take for a URI's punctuation."""
    plain = re.sub(r'[<>:"/\\|?*#%]', "_", unicodedata.normalize("NFC", one_line(text)))
    short = plain.encode()[:longest].decode(errors="ignore").strip(". ")
    return _RESERVED.sub(r"\1_", short) or "Untitled"


class Written(msgspec.Struct):
    """The field names are stored."""

    name: str  # from the folder, with slashes
    source: str  # the key of what it is a copy of
    version: str
    size: int
    sha256: str
    playlists: list[str]  # its owners: the exports or the device that use it
    modified: float = 0.0


def _line(file: Written) -> bytes:
    return f"\n{json.dumps(msgspec.structs.asdict(file))}".encode()  # in ASCII, since a path need not be valid text


def _entries(folder: str | Path, prefix: str, deep: bool) -> Iterator[tuple[str, os.DirEntry[str]]]:
    with os.scandir(folder) as found:
        entries = list(found)
    for entry in entries:
        yield (name := prefix + unicodedata.normalize("NFC", entry.name)), entry
        if deep and entry.is_dir(follow_symlinks=False):
            with suppress(PermissionError):  # such as the system's own folders on a stick
                yield from _entries(entry.path, f"{name}/", deep)


class LedgerFolder:
    """`check` raises if the folder is no longer the one that is meant. It is called before every change."""

    def __init__(self, path: Path, owner: str, deep: bool = False, check: Callable[[], None] = lambda: None) -> None:
        self.path = path
        self.owner = owner
        self._check = check
        self._folders: dict[str, str] = {}  # as they are spelt, by their caseless names
        self._taken: set[str] = set()
        files = {}
        for name, entry in _entries(path, "", deep):
            self._taken.add(caseless(name))
            if entry.is_dir(follow_symlinks=False):
                self._folders[caseless(name)] = name
            elif deep and _HALF_WRITTEN.fullmatch(name):
                os.unlink(entry.path)
            elif entry.is_file(follow_symlinks=False):
                files[name] = entry.stat()
        self.ledger_size = files.pop(LEDGER).st_size if LEDGER in files else 0
        self.used = sum(facts.st_size for facts in files.values())  # without the ledger
        records = list(self._records())
        # A device's songs, which an export into the same folder does not look at.
        self._unseen = [] if deep else [file for file in records if "/" in file.name]
        self._emptied = {file.name for file in records if file.name not in files}
        # Only names that the folder really holds count, so that no record can point outside it.
        self.ours = {
            file.source: file for file in records if file.name in files and self._intact(file, files[file.name])
        }

    def _records(self) -> Iterator[Written]:
        for line in (self.path / LEDGER).read_bytes().splitlines() if self.ledger_size else []:
            with suppress(ValueError, TypeError):  # cut short by a pulled plug; its file is then left alone
                yield Written(**json.loads(line))

    def _intact(self, file: Written, facts: os.stat_result) -> bool:
        # FAT's times shift with the time zone.
        if facts.st_size != file.size or (facts.st_mtime != file.modified and not self._untouched(file)):
            return False
        file.modified = facts.st_mtime
        return True

    def _untouched(self, file: Written) -> bool:
        """By its contents, since a tagger can keep a file's size and time."""
        with (self.path / file.name).open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256

    def _record(self, file: Written) -> None:
        with (self.path / LEDGER).open("ab") as ledger:
            self.ledger_size += ledger.write(_line(file))
            ledger.flush()
            os.fsync(ledger.fileno())

    def _free_name(self, stem: str, suffix: str) -> str:
        """A folder that differs only by case is the same one, as it is on FAT."""
        *parents, last = stem.split("/")
        folder = ""
        for parent in parents:
            folder = posixpath.join(folder, parent)
            while caseless(folder) in self._taken and caseless(folder) not in self._folders:
                folder += "_"
            folder = self._folders.setdefault(caseless(folder), folder)
            self._taken.add(caseless(folder))
        name, number = posixpath.join(folder, last + suffix), 1
        while caseless(name) in self._taken:
            number += 1
            name = posixpath.join(folder, f"{last} ({number}){suffix}")
        self._taken.add(caseless(name))
        return name

    def write(self, source: str, version: str, stem: str, suffix: str, blocks: Iterable[bytes]) -> None:
        """`stem` is made of safe names, with slashes between them."""
        self._check()
        old = self.ours.get(source)
        replaced = old if old and self._untouched(old) else None
        name = replaced.name if replaced and replaced.name.endswith(suffix) else self._free_name(stem, suffix)
        digest = hashlib.sha256()
        with replacing(self.path / name, self.path) as file:
            for block in blocks:
                file.write(block)
                digest.update(block)
            self._check()
            if replaced and replaced.name != name:
                self._remove(replaced)
                replaced = None
            new = Written(
                name, source, version, file.tell(), digest.hexdigest(), old.playlists if old else [self.owner]
            )
            self._record(new)
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        new.modified = (self.path / name).stat().st_mtime
        self.ours[source] = new
        self.used += new.size - (replaced.size if replaced else 0)

    def rename(self, source: str, stem: str) -> None:
        file = self.ours[source]
        old = self.path / file.name
        if not old.stem.startswith(stem):
            file.name = self._free_name(stem, old.suffix)
            self._record(file)
            old.rename(self.path / file.name)
            self._taken.discard(caseless(old.name))

    def _remove(self, file: Written) -> None:
        self._check()
        (self.path / file.name).unlink()
        self._taken.discard(caseless(file.name))
        self._emptied.add(file.name)
        self.used -= file.size

    def discard(self, source: str) -> bool:
        """Returns whether its file was still ours to remove."""
        if is_ours := self._untouched(file := self.ours.pop(source)):
            self._remove(file)
        return is_ours

    def keep_only(self, sources: Collection[str], spared: Collection[Path] = ()) -> list[Written]:
        """Removes the files that no owner uses any more, and returns them."""
        removed = []
        for file in list(self.ours.values()):
            owners = set(file.playlists) - {self.owner}
            file.playlists = sorted(owners | {self.owner} if file.source in sources else owners)
            if not file.playlists and self.path / file.name not in spared and self.discard(file.source):
                removed.append(file)
        return removed

    def tidy(self) -> None:
        """Shortens the ledger, and removes the folders that our files have left empty."""
        self._check()
        for folder in sorted(
            {caseless(parent.as_posix()) for name in self._emptied for parent in Path(name).parents}, reverse=True
        ):
            if folder in self._folders:
                with suppress(OSError):
                    (self.path / self._folders[folder]).rmdir()
        text = b"".join(map(_line, [*self._unseen, *self.ours.values()]))
        if len(text) != self.ledger_size or (text and text != (self.path / LEDGER).read_bytes()):
            with replacing(self.path / LEDGER) as ledger:
                self.ledger_size = ledger.write(text)

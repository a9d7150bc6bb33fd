"""A scan's first half: comparing folders with the library, to find what is new, changed, moved, gone or back."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path

from playlistgen.app.recordings.matcher import Signs
from playlistgen.app.scanning.saving import (
    FileChange,
    MissingFiles,
    hide_if_untaught,
    save_file,
    save_placeholder,
    total_duration,
)
from playlistgen.domain import Identity, InputError, NotFoundError, Topic, counted, long_path, real_path, shown_path
from playlistgen.files.spelling import Speller, caseless
from playlistgen.files.timeouts import StalledError, absent, only_in_cloud, within_reach
from playlistgen.files.walk import MAYBE_VIDEO, FoundFile, files_in, is_music, lies_in_litter, walk
from playlistgen.files.worker_pool import Answer
from playlistgen.store import NEVER_READ, Folder, KnownFile, Store

# A file that was written this recently may still be being copied.
_SETTLING_SECONDS = 15
UNUSED_SHEETS = "unused sheets"  # a setting

# Files that were deleted stay offline too, so others are tried each time.
_TRIED = 3


def checked_paths(paths: Sequence[Path]) -> list[Path]:
    speller = Speller()
    real = [speller.as_listed(real_path(path.expanduser())) for path in paths]
    for given, path in zip(paths, map(long_path, real), strict=True):
        if not os.path.exists(path):
            raise NotFoundError(f"There is no folder or file at {shown_path(given)}.")
        if not path.is_dir() and not (path.is_file() and is_music(path.name)):
            raise InputError(f"{shown_path(given)} is neither a folder nor a kind of music file that is supported.")
    return real


class FolderDiff:
    """`paths` are folders or single files; none means everything that is known."""

    def __init__(self, store: Store, paths: Sequence[Path], settled_only: bool = False) -> None:
        self._store = store
        self._settled_only = settled_only
        speller = Speller(folder.path for folder in store.files.folders())
        paths = [speller.as_known(path) for path in paths]
        for path in paths:
            is_folder = long_path(path).is_dir()
            store.files.add_folder(path if is_folder else path.parent, watched=is_folder)
        self._folders = {folder.id: folder for folder in store.files.folders()}
        self._known = {(file.folder_id, file.relative): file for file in store.files.known()}
        self._targets = [self._place(path) for path in paths] or self._everything()
        self._seen: dict[tuple[int, str], FoundFile] = {}
        self._beside: dict[tuple[int, str], dict[str, FoundFile]] = {}  # for files that were opened one by one
        self._stored_any = False
        self._stalled: set[int] = set()  # folders
        self._vanished: list[Folder] = []
        self._replaced: list[tuple[FileChange, Answer]] = []
        self._sheets_read: dict[str, str] = {}  # why each is not used, or nothing
        self.placeholders: dict[tuple[int, str], FileChange] = {}
        self.unreadable: dict[Path, str] = {}
        self.left_out = Counter[str]()

    @property
    def moved(self) -> int:
        return len(self._missing.claimed) if "_missing" in vars(self) else 0

    @property
    def first_time(self) -> bool:
        return not self._known

    @property
    def files_found(self) -> int:
        return len(self._seen)

    def file_ids(self) -> list[int]:
        known = self._store.files.known() if self._stored_any else self._known.values()
        return [file.id for file in known if (file.folder_id, file.relative) in self._seen]

    def _place(self, path: Path) -> tuple[Folder, str]:
        """Its music folder, and its path from there. A sub-folder's path ends in a slash."""
        holders = [folder for folder in self._folders.values() if path.is_relative_to(folder.path)]
        folder = max(holders, key=lambda folder: (folder.watched, len(folder.path.parts)))
        relative = "" if path == folder.path else path.relative_to(folder.path).as_posix()
        return folder, relative + "/" if relative and long_path(path).is_dir() else relative

    def _everything(self) -> list[tuple[Folder, str]]:
        files = (file for file in self._known.values() if not self._folders[file.folder_id].watched)
        singles = [(self._folders[file.folder_id], file.relative) for file in files if not (file.hidden or file.gone)]
        return [(folder, "") for folder in self._folders.values() if folder.watched] + singles

    def _files(self, folder: Folder, relative: str, visited: set[str]) -> Iterator[FoundFile]:
        def note(below: str, error: OSError) -> None:
            if isinstance(error, FileNotFoundError) and not below:
                self._vanished.append(folder)
            else:
                self.unreadable[folder.path / below] = (error.strerror or str(error)).lower()
            if isinstance(error, StalledError):
                self._stalled.add(folder.id)

        if not relative or relative.endswith("/"):
            yield from walk(folder.path, relative, visited, note, self.left_out)
            return
        prefix = relative[: relative.rfind("/") + 1]
        if (beside := self._beside.get((folder.id, prefix))) is None:
            beside = self._beside[folder.id, prefix] = {}
            try:
                beside.update((found.relative, found) for found in files_in(folder.path, prefix))
            except StalledError as error:
                note(prefix, error)
            except OSError:
                pass  # the file then counts as not there
        if relative in beside:
            yield beside[relative]

    def changes(self) -> Iterator[FileChange]:
        """New and changed files. When it is exhausted, the others are marked online or offline."""
        visited: set[str] = set()
        for folder, relative in self._targets:
            for found in self._files(folder, relative, visited):
                key = (folder.id, found.relative)
                if found.in_cloud:
                    self.placeholders[key] = FileChange(folder, found, self._known.get(key))
                elif key not in self._seen:
                    self._seen[key] = found
                    known = self._known.get(key)
                    if not known or (known.size, known.modified_ns) != (found.size, found.modified_ns):
                        if not (self._settled_only and 0 <= time.time() - found.modified_ns / 1e9 < _SETTLING_SECONDS):
                            yield FileChange(folder, found, known)
                    elif known.stale:
                        yield FileChange(folder, found, known)
        self._list_placeholders()
        self._hide_placeholders()
        returned = [key for key, file in self._known.items() if key in self._seen and not file.online]
        self._store.files.set_online([self._known[key].id for key in returned], True)
        unseen = [
            file for file in self._looked_for() if not file.hidden and (file.folder_id, file.relative) not in self._seen
        ]
        litter = [
            file for file in unseen if file.online and lies_in_litter(self._folders[file.folder_id].path, file.relative)
        ]
        self._store.files.set_online([file.id for file in self._gone([file for file in unseen if file.online])], False)
        self._store.files.hide(file.id for file in litter)

    def _list_placeholders(self) -> None:
        new = [change for change in self.placeholders.values() if not change.known]
        if new := [change for change in new if change.path.suffix.lower() not in MAYBE_VIDEO]:
            with self._store.transaction():
                for change in new:
                    save_placeholder(self._store, change)

    def _hide_placeholders(self) -> None:
        """Those that were moved or deleted before they were ever read, unless the listener has used them."""
        present = {folder_id for folder_id, _ in (*self._seen, *self.placeholders)} - self._stalled
        unread = [file for file in self._known.values() if file.size == NEVER_READ and not file.hidden]
        unread = [file for file in unread if file.folder_id in present]
        gone = self._left(self._gone(unread))
        for file in gone:
            hide_if_untaught(self._store, file.id)

    def _looked_for(self) -> list[KnownFile]:
        prefixes = defaultdict(list)
        for folder, relative in self._targets:
            prefixes[folder.id].append(relative)
        starts = {folder_id: tuple(relatives) for folder_id, relatives in prefixes.items()}
        return [file for file in self._known.values() if file.relative.startswith(starts.get(file.folder_id, ()))]

    def _gone(self, files: Sequence[KnownFile]) -> list[KnownFile]:
        # Where names ignore case, a file that was only respelt still answers to its old name.
        spelt = {(folder, caseless(relative)) for folder, relative in self._seen.keys() - self._known.keys()}
        gone = list[KnownFile]()
        unseen = defaultdict[int, list[KnownFile]](list)
        for file in files:
            if (file.folder_id, file.relative) not in self._seen:
                is_gone = file.hidden or file.gone or (file.folder_id, caseless(file.relative)) in spelt
                (gone if is_gone else unseen[file.folder_id]).append(file)
        for folder_id, own in unseen.items():
            paths = [self._folders[folder_id].path / file.relative for file in own]
            gone += own if folder_id in self._stalled else compress(own, absent(paths))
        return gone

    @cached_property
    def _missing(self) -> MissingFiles:
        return MissingFiles(self._left(self._gone(list(self._known.values()))))

    def _left(self, gone: Sequence[KnownFile]) -> list[KnownFile]:
        """One that has only gone to the cloud is still in its place."""
        asked = [file for file in gone if file.folder_id not in self._stalled and not file.gone]
        paths = [self._folders[file.folder_id].path / file.relative for file in asked]
        in_cloud = set(compress(asked, only_in_cloud(paths)))
        return [file for file in gone if file not in in_cloud]

    def store(self, answered: Sequence[tuple[FileChange, Answer]]) -> None:
        """Known paths must come before new ones, and `finish` after both."""
        self._stored_any = True
        away = {change for change, answer in answered if answer.trouble and not within_reach(change.path)}
        with self._store.transaction():
            self._store.files.set_online([change.known.id for change in away if change.known], False)
            watched = {folder.id for folder in self._store.files.folders() if folder.watched}
            for change, answer in answered:
                was_removed = change.folder.watched and change.folder.id not in watched  # by another process
                if change not in away and not was_removed:
                    self._store_one(change, answer)

    def _store_one(self, change: FileChange, answer: Answer) -> None:
        for name in (*change.found.sheets, change.path.name):
            sheet = os.path.normpath(change.path.parent / name)
            self._sheets_read[sheet] = self._sheets_read.get(sheet) or answer.refusals.get(Path(name), "")
        known = change.known
        if known and self._holds_the_same(known, change, answer):
            save_file(self._store, change, answer, known)
        elif known:
            # Renumbering an album puts other songs at known paths, so this one may turn up elsewhere.
            self._missing.add(known)
            self._replaced.append((change, answer))
        else:
            save_file(self._store, change, answer, self._origin(change, answer))

    def _origin(self, change: FileChange, answer: Answer) -> KnownFile | None:
        return self._missing.claim(change.found, answer.fingerprint, total_duration(answer))

    def _holds_the_same(self, known: KnownFile, change: FileChange, answer: Answer) -> bool:
        """Whether the file at a known path is still the one that was there. One that cannot be read is taken to be."""
        if change.tags_only or not answer.tags or not (known.duration or known.size == NEVER_READ):
            return True
        if known.size == NEVER_READ:  # only now can it be known for a file that has moved here
            return not self._missing.has(answer.fingerprint)
        if known.fingerprint and answer.fingerprint:
            return known.fingerprint == answer.fingerprint
        first = answer.tags[0]
        now = Identity([str(change.path)], [first.title], [first.artist], first.album, total_duration(answer))
        signs = (Signs.of(now, song) for song in self._store.identities.get(self._store.songs.of_files([known.id])))
        return any(each.length and each.is_same for each in signs)

    def finish(self) -> None:
        """Stores the paths whose audio has changed. Each is another known file that moved there, or a new one."""
        with self._store.transaction():
            for change, _ in self._replaced:
                if change.known and change.known.id not in self._missing.claimed:
                    self._store.files.vacate(change.folder.id, change.found.relative)
                    hide_if_untaught(self._store, change.known.id)
            for change, answer in self._replaced:
                save_file(self._store, replace(change, known=None), answer, self._origin(change, answer))

    def vanished_folders(self) -> dict[Path, str]:
        """With what that means. One whose songs have all been found elsewhere is no trouble."""
        return {
            folder.path: f"not there, with {counted(count, 'song')}. Plug in its drive, or add its new place"
            for folder in self._vanished
            if (count := self._store.songs.count_in_folder(folder.id))
        }

    def unused_sheets(self) -> dict[Path, str]:
        """Those in the scanned folders, with the reasons, which are kept for scans that do not read them again."""
        before = self._store.settings.get(UNUSED_SHEETS, {})
        known = {path: why for path, why in (before | self._sheets_read).items() if why}
        known = {
            path: known[path] for path, gone in zip(known, absent(list(map(Path, known))), strict=True) if not gone
        }
        if known != before:
            self._store.settings.set(UNUSED_SHEETS, known, topic=Topic.FILES)
        scanned = [folder.path / relative for folder, relative in self._targets if not relative or relative[-1] == "/"]
        return {
            Path(path): why
            for path, why in known.items()
            if path in self._sheets_read or any(map(Path(path).is_relative_to, scanned))
        }


def welcome_back(store: Store) -> bool:
    """Sets online the files that are there again, and returns whether there were any. It is quick if none is."""
    returned: list[int] = []
    for folder in store.files.folders():
        tried = store.files.offline_in(folder.id, _TRIED).values()
        if any(within_reach(folder.path / relative) for relative in tried):
            files = store.files.offline_in(folder.id)
            gone = absent([folder.path / relative for relative in files.values()])
            returned += (file_id for file_id, is_gone in zip(files, gone, strict=True) if not is_gone)
    store.files.set_online(returned, True)
    return bool(returned)

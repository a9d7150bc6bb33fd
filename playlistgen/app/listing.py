"""A scan's first half: comparing folders with the library, and storing the tags of what is new."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from playlistgen.audio.facets import DESCRIPTOR_VERSION
from playlistgen.audio.walk import FoundFile, is_music, title_from_name, walk
from playlistgen.audio.workers import Answer
from playlistgen.domain import InputError, NotFoundError, Status, Tags, shown_path
from playlistgen.store import Store
from playlistgen.store.files import Folder, KnownFile

# Tags at the end of a file shift the estimate of an MP3's length a little.
SAME_LENGTH_SECONDS = 1.0


@dataclass(frozen=True)
class Change:
    folder: Folder
    found: FoundFile
    known: KnownFile | None

    @property
    def path(self) -> Path:
        return self.folder.path / self.found.relative


def checked_paths(paths: Sequence[Path]) -> list[Path]:
    real = [Path(os.path.realpath(path.expanduser())) for path in paths]
    for given, path in zip(paths, real, strict=True):
        if not os.path.exists(path):
            raise NotFoundError(f"There is no folder or file at {shown_path(given)}.")
        if not path.is_dir() and not (path.is_file() and is_music(path.name)):
            raise InputError(f"{shown_path(given)} is neither a folder nor a kind of music file that is supported.")
    return real


class Listing:
    """`paths` are folders or single files; none means everything that is known."""

    def __init__(self, store: Store, paths: Sequence[Path]) -> None:
        self._store = store
        for path in paths:
            store.files.add_folder(path if path.is_dir() else path.parent, watched=path.is_dir())
        self._folders = {folder.id: folder for folder in store.files.folders()}
        self._known = {(file.folder_id, file.relative): file for file in store.files.known()}
        self._targets = [self._place(path) for path in paths] or self._everything()
        self._seen: set[tuple[int, str]] = set()
        self.unreadable: list[tuple[Path, str]] = []
        self.moved = 0

    @property
    def first_time(self) -> bool:
        return not self._known

    @property
    def files_found(self) -> int:
        return len(self._seen)

    def file_ids(self) -> list[int]:
        return [file.id for file in self._store.files.known() if (file.folder_id, file.relative) in self._seen]

    def _place(self, path: Path) -> tuple[Folder, str]:
        """The folder, and a relative path that is empty or ends in a slash unless it is a file's."""
        holders = [folder for folder in self._folders.values() if path.is_relative_to(folder.path)]
        folder = max(holders, key=lambda folder: (folder.watched, len(folder.path.parts)))
        relative = "" if path == folder.path else path.relative_to(folder.path).as_posix()
        return folder, relative + "/" if relative and path.is_dir() else relative

    def _everything(self) -> list[tuple[Folder, str]]:
        singles = [(self._folders[id_], relative) for id_, relative in self._known if not self._folders[id_].watched]
        return [(folder, "") for folder in self._folders.values() if folder.watched] + singles

    def _files(self, folder: Folder, relative: str, visited: set[str]) -> Iterator[FoundFile]:
        def note(below: str, error: OSError) -> None:
            self.unreadable.append((folder.path / relative / below, (error.strerror or str(error)).lower()))

        if not relative or relative.endswith("/"):
            for found in walk(folder.path / relative, visited, note):
                yield found._replace(relative=relative + found.relative)
        elif os.path.isfile(path := folder.path / relative):
            yield FoundFile(relative, path.stat().st_size, path.stat().st_mtime_ns)

    def changes(self) -> Iterator[Change]:
        """New and changed files. When it is exhausted, the others are marked online or offline."""
        visited: set[str] = set()
        for folder, relative in self._targets:
            for found in self._files(folder, relative, visited):
                key = (folder.id, found.relative)
                known = self._known.get(key)
                if key not in self._seen:
                    self._seen.add(key)
                    if not known or (known.size, known.modified_ns) != (found.size, found.modified_ns):
                        yield Change(folder, found, known)
        returned = [file.id for key, file in self._known.items() if key in self._seen and not file.online]
        self._store.files.set_online(returned, True)
        self._store.files.set_online([file.id for file in self._gone(self._looked_for()) if file.online], False)

    def _looked_for(self) -> list[KnownFile]:
        prefixes = defaultdict(list)
        for folder, relative in self._targets:
            prefixes[folder.id].append(relative)
        starts = {folder_id: tuple(relatives) for folder_id, relatives in prefixes.items()}
        return [file for file in self._known.values() if file.relative.startswith(starts.get(file.folder_id, ()))]

    def _gone(self, files: Sequence[KnownFile]) -> list[KnownFile]:
        unseen = (file for file in files if (file.folder_id, file.relative) not in self._seen)
        return [file for file in unseen if not os.path.isfile(self._folders[file.folder_id].path / file.relative)]

    @cached_property
    def _missing(self) -> dict[object, list[KnownFile]]:
        """Files that may have moved, by fingerprint or, if never analysed, by size and time."""
        missing: dict[object, list[KnownFile]] = defaultdict(list)
        for file in self._gone(list(self._known.values())):
            missing[file.fingerprint or (file.size, file.modified_ns)].append(file)
        return dict(missing)

    def needs_fingerprint(self, change: Change) -> bool:
        """It reads far more of a file than the tags do, so it waits for the analysis where it can."""
        return bool(change.known or self._missing)

    def _moved_from(self, change: Change, answer: Answer, duration: float) -> KnownFile | None:
        for key in (answer.fingerprint, (change.found.size, change.found.modified_ns)):
            candidates = self._missing.get(key, [])
            fitting = [file for file in candidates if abs(file.duration - duration) <= SAME_LENGTH_SECONDS]
            if fitting:
                origin = max(fitting, key=lambda file: Path(file.relative).name == change.path.name)
                candidates.remove(origin)
                self.moved += 1
                return origin
        return None

    def store(self, change: Change, answer: Answer) -> None:
        files, songs = self._store.files, self._store.songs
        if answer.tags is None and change.known:
            # It may be half copied or unreadable for now, so what is known of it stays.
            for song_id in songs.in_file(change.folder.id, change.found.relative):
                songs.set_status(song_id, Status.FAILED, answer.reason, DESCRIPTOR_VERSION)
                files.read_again(song_id)
            return
        tags = answer.tags or Tags(title_from_name(change.path), 0.0)
        known = change.known or self._moved_from(change, answer, tags.duration)
        file_id = files.save(known.id if known else None, change.folder.id, *change.found, answer.fingerprint)
        song_id = songs.save(file_id, change.path, change.found.relative, tags)
        if answer.trouble:
            songs.set_status(song_id, Status.FAILED, answer.reason, DESCRIPTOR_VERSION)
            if answer.trouble == "unreachable":
                files.read_again(song_id)
        elif known:
            same_audio = known.fingerprint == answer.fingerprint != ""
            if not same_audio or abs(known.duration - tags.duration) > SAME_LENGTH_SECONDS:
                songs.detach(song_id)
                songs.set_status(song_id, Status.PENDING)
            elif songs.get([song_id])[0].status is not Status.READY:
                songs.set_status(song_id, Status.PENDING)

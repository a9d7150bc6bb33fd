"""Music folders, and the files found in them."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from playlistgen.domain import Topic, path_ending
from playlistgen.store.database import AMONG, Database

# In place of a size.
NEVER_READ = -2  # a cloud placeholder
SET_ASIDE = -3  # it holds a song that its real file no longer lists
# Why a file is hidden.
_REMOVED, _UNLISTED = 1, 2


class Folder(NamedTuple):
    id: int
    path: Path
    watched: bool  # False for a folder that only holds songs opened one by one


class KnownFile(NamedTuple):
    id: int
    folder_id: int
    relative: str
    size: int
    modified_ns: int
    fingerprint: str
    online: bool
    duration: float
    stale: bool  # its tags are to be read again
    hidden: bool
    gone: bool  # it has no place to come back to


_KNOWN = """SELECT id, folder_id, relative, size, modified_ns, fingerprint, online,
    (SELECT total(duration) FROM songs WHERE file_id = files.id), stale, hidden, gone FROM files"""


class Files:
    def __init__(self, database: Database) -> None:
        self._db = database

    def folders(self) -> list[Folder]:
        rows = self._db.rows("SELECT id, path, watched FROM folders ORDER BY path")
        return [Folder(id_, Path(os.fsdecode(path)), bool(watched)) for id_, path, watched in rows]

    def add_folder(self, path: Path, watched: bool = True) -> Folder:
        """The folder that holds `path` from now on. No watched folder ever lies inside another."""
        with self._db.transaction() as connection:
            known = self.folders()
            for folder in known:
                if path.is_relative_to(folder.path) and folder.watched:
                    return folder
                if path == folder.path and not watched:
                    return folder
            sql = "INSERT INTO folders (path, watched) VALUES (?, ?) ON CONFLICT DO UPDATE SET watched = 1"
            self._db.write(Topic.FOLDERS, sql, [os.fsencode(path), watched])
            added = next(folder for folder in self.folders() if folder.path == path)
            for inner in known:
                if watched and inner.path != path and inner.path.is_relative_to(path):
                    prefix = os.fsencode(inner.path.relative_to(path).as_posix() + "/")
                    rows = self._db.rows("SELECT id, relative FROM files WHERE folder_id = ?", [inner.id])
                    for id_, relative in rows:
                        self.vacate(added.id, os.fsdecode(prefix + relative))
                        sql = "UPDATE files SET folder_id = ?, relative = ? WHERE id = ?"
                        connection.execute(sql, [added.id, prefix + relative, id_])
                    connection.execute("DELETE FROM folders WHERE id = ?", [inner.id])
            if watched:
                connection.execute(
                    "UPDATE files SET hidden = 0 WHERE folder_id = ? AND hidden = ?", [added.id, _REMOVED]
                )
            return added

    def remove_folder(self, folder_id: int) -> None:
        """Hides its songs until it is added again."""
        with self._db.transaction():
            self._db.write(Topic.FOLDERS, "UPDATE folders SET watched = 0 WHERE id = ?", [folder_id])
            self.set_online(self.online_in(folder_id), False)
            self._db.rows("UPDATE files SET hidden = ? WHERE folder_id = ? AND NOT hidden", [_REMOVED, folder_id])

    def removed_songs(self) -> list[int]:
        """The songs of removed folders for which no copy is listed."""
        sql = "SELECT songs.id FROM songs JOIN files ON files.id = file_id WHERE shown_as = 0 AND hidden = ?"
        return self._db.column(sql, [_REMOVED])

    def hide(self, file_ids: Iterable[int]) -> None:
        """Until a scan sees them."""
        if ids := list(file_ids):
            with self._db.transaction():
                self.set_online(ids, False)
                self._db.rows(f"UPDATE files SET hidden = ? WHERE id {AMONG}", [_UNLISTED, json.dumps(ids)])

    def known(self) -> list[KnownFile]:
        return [KnownFile(r[0], r[1], os.fsdecode(r[2]), *r[3:]) for r in self._db.rows(_KNOWN)]

    def save(
        self,
        file_id: int | None,
        folder_id: int,
        relative: str,
        size: int,
        modified_ns: int,
        fingerprint: str,
    ) -> int:
        """Adds a file, or gives a known one its new place and state."""
        values = [folder_id, os.fsencode(relative), size, modified_ns, fingerprint]
        with self._db.transaction() as connection:
            # Another process may have listed the same file meanwhile, or forgotten it.
            there = self._db.column("SELECT id FROM files WHERE folder_id = ? AND relative = ?", values[:2])
            if file_id := next(iter(there or self._db.column("SELECT id FROM files WHERE id = ?", [file_id])), None):
                sql = """UPDATE files SET folder_id = ?, relative = ?, size = ?, modified_ns = ?,
                    fingerprint = ?, online = 1, stale = 0, hidden = 0, gone = 0 WHERE id = ?"""
                connection.execute(sql, [*values, file_id])
            else:
                sql = "INSERT INTO files (folder_id, relative, size, modified_ns, fingerprint) VALUES (?, ?, ?, ?, ?)"
                file_id = connection.execute(sql, values).lastrowid or 0
            (folder,) = self._db.column("SELECT path FROM folders WHERE id = ?", [folder_id])
            self._add_place(file_id, os.path.normpath(os.path.join(os.fsdecode(folder), relative)))
        return file_id

    def _add_place(self, file_id: int, path: str, place_id: int | None = None) -> None:
        latest = self._db.column("SELECT path FROM places WHERE file_id = ? ORDER BY id DESC LIMIT 1", [file_id])
        if latest != [os.fsencode(path)] or place_id:
            self._db.rows("DELETE FROM places WHERE file_id = ? AND path = ?", [file_id, os.fsencode(path)])
            sql = "INSERT INTO places VALUES (?, ?, ?, ?)"
            self._db.rows(sql, [place_id, file_id, os.fsencode(path), path_ending(path)])

    def add_earlier_place(self, file_id: int, path: str) -> None:
        """Where a backup says that it was."""
        with self._db.transaction():
            paths = self._db.column("SELECT path FROM places WHERE file_id = ? ORDER BY id", [file_id])
            if paths[-1:] != [os.fsencode(path)] or len(paths) == 1:
                (lowest,) = self._db.column("SELECT coalesce(min(id), 0) FROM places")
                self._add_place(file_id, path, min(lowest, 0) - 1)

    def _add_gone(self, folder_id: int, name: str, size: int, fingerprint: str) -> tuple[int, str]:
        (number,) = self._db.column("SELECT coalesce(max(id), 0) + 1 FROM files")
        relative = f"{name} (former, {number})"
        sql = """INSERT INTO files (folder_id, relative, size, modified_ns, fingerprint, online, gone)
            VALUES (?, ?, ?, 0, ?, 0, 1)"""
        return self._db.write(Topic.FILES, sql, [folder_id, os.fsencode(relative), size, fingerprint]), relative

    def add_unseen(self, path: str, fingerprint: str) -> tuple[int, Path]:
        """A file that a backup or another player speaks of. Returns its id, and a harmless path to show for it.

        Its own path could be any place, such as a share on a stranger's server, so that is never opened.
        """
        folder = self._db.path.with_name("restored")
        with self._db.transaction():
            self._db.rows("INSERT OR IGNORE INTO folders (path, watched) VALUES (?, 0)", [os.fsencode(folder)])
            (folder_id,) = self._db.column("SELECT id FROM folders WHERE path = ?", [os.fsencode(folder)])
            name = re.sub(r"[^\w .-]", "_", re.split(r"[/\\]", path)[-1])[:100]
            file_id, relative = self._add_gone(folder_id, name, -1, fingerprint)
            self.add_earlier_place(file_id, path)
        return file_id, folder / relative

    def vacate(self, folder_id: int, relative: str, for_file: int = 0) -> None:
        """Frees a path. Any other file than `for_file` that is listed there goes offline, under another name."""
        sql = "SELECT id FROM files WHERE folder_id = ? AND relative = ? AND id != ?"
        for file_id in self._db.column(sql, [folder_id, os.fsencode(relative), for_file]):
            name = os.fsencode(f"{relative} (former, {file_id})")
            self._db.write(Topic.FILES, "UPDATE files SET relative = ?, gone = 1 WHERE id = ?", [name, file_id])
            self.set_online([file_id], False)

    def set_aside(self, song_id: int) -> int:
        """A song that its file no longer lists goes offline, in a file of its own, whose id it returns."""
        sql = (
            "SELECT id, folder_id, relative, fingerprint FROM files WHERE id = (SELECT file_id FROM songs WHERE id = ?)"
        )
        with self._db.transaction():
            ((before, folder_id, relative, fingerprint),) = self._db.rows(sql, [song_id])
            file_id, _ = self._add_gone(folder_id, os.fsdecode(relative), SET_ASIDE, fingerprint)
            sql = "INSERT INTO places SELECT NULL, ?, path, ending FROM places WHERE file_id = ? ORDER BY id"
            self._db.rows(sql, [file_id, before])
            self._db.rows("UPDATE songs SET file_id = ?, sought = 0 WHERE id = ?", [file_id, song_id])
            self.set_online([file_id], False)
        return file_id

    def set_online(self, file_ids: Iterable[int], online: bool) -> None:
        if ids := list(file_ids):
            with self._db.transaction() as connection:
                revision = self._db.announce(Topic.SONGS)
                sql = f"UPDATE files SET online = ?1, hidden = iif(?1, 0, hidden) WHERE id {AMONG}"
                connection.execute(sql, [online, json.dumps(ids)])
                connection.execute(f"UPDATE songs SET revision = ? WHERE file_id {AMONG}", [revision, json.dumps(ids)])

    def of_songs(self, song_ids: Iterable[int]) -> list[int]:
        sql = f"SELECT DISTINCT file_id FROM songs WHERE id {AMONG}"
        return self._db.column(sql, [json.dumps(list(song_ids))])

    def online_in(self, folder_id: int) -> list[int]:
        return self._db.column("SELECT id FROM files WHERE folder_id = ? AND online", [folder_id])

    def offline_in(self, folder_id: int, most: int = -1) -> dict[int, str]:
        """Paths from the folder by file id, in a random order. Without those that only a scan can bring online."""
        sql = """SELECT id, relative FROM files WHERE folder_id = ? AND NOT online AND size != ?
            AND NOT hidden AND NOT gone ORDER BY random() LIMIT ?"""
        return {id_: os.fsdecode(relative) for id_, relative in self._db.rows(sql, [folder_id, NEVER_READ, most])}

    def confirm_fingerprint(self, song_id: int, fingerprint: str) -> bool:
        """Stores it, unless the song's file had another, which means that it has changed since it was listed."""
        sql = """UPDATE files SET fingerprint = ?1
            WHERE id = (SELECT file_id FROM songs WHERE id = ?2) AND fingerprint IN ('', ?1) RETURNING 1"""
        with self._db.transaction():
            return bool(self._db.rows(sql, [fingerprint, song_id]))

    def read_again(self, song_id: int) -> None:
        """Makes the next scan treat the song's file as changed."""
        sql = "UPDATE files SET size = -1 WHERE id = (SELECT file_id FROM songs WHERE id = ?)"
        self._db.write(Topic.FILES, sql, [song_id])

    def mark_stale(self, song_ids: Iterable[int]) -> None:
        """Makes the next scan read the tags of the songs' files again."""
        sql = f"UPDATE files SET stale = 1 WHERE id {AMONG}"
        self._db.write(Topic.FILES, sql, [json.dumps(self.of_songs(song_ids))])

    def without_songs(self) -> list[int]:
        """Those that turned out to be videos."""
        return self._db.column("SELECT id FROM files WHERE id NOT IN (SELECT file_id FROM songs)")

"""Music folders, and the files found in them."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from playlistgen.store.database import Database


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


_KNOWN = """SELECT id, folder_id, relative, size, modified_ns, fingerprint, online,
    (SELECT total(duration) FROM songs WHERE file_id = files.id) FROM files"""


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
            self._db.write("folders", sql, [os.fsencode(path), watched])
            added = next(folder for folder in self.folders() if folder.path == path)
            for inner in known:
                if watched and inner.path != path and inner.path.is_relative_to(path):
                    prefix = os.fsencode(inner.path.relative_to(path).as_posix() + "/")
                    rows = self._db.rows("SELECT id, relative FROM files WHERE folder_id = ?", [inner.id])
                    connection.executemany(
                        "UPDATE files SET folder_id = ?, relative = ? WHERE id = ?",
                        [(added.id, prefix + relative, id_) for id_, relative in rows],
                    )
                    connection.execute("DELETE FROM folders WHERE id = ?", [inner.id])
            return added

    def remove_folder(self, folder_id: int) -> None:
        """Deletes its songs, and with them their history."""
        with self._db.transaction():
            self._db.write("folders", "DELETE FROM folders WHERE id = ?", [folder_id])
            for topic in ("songs", "removals", "stations", "listens", "playlists"):
                self._db.announce(topic)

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
            # Another process may have listed the same file meanwhile.
            there = self._db.column("SELECT id FROM files WHERE folder_id = ? AND relative = ?", values[:2])
            if file_id := there[0] if there else file_id:
                sql = """UPDATE files SET folder_id = ?, relative = ?, size = ?, modified_ns = ?,
                    fingerprint = ?, online = 1 WHERE id = ?"""
                connection.execute(sql, [*values, file_id])
                return file_id
            sql = "INSERT INTO files (folder_id, relative, size, modified_ns, fingerprint) VALUES (?, ?, ?, ?, ?)"
            return connection.execute(sql, values).lastrowid or 0

    def set_online(self, file_ids: Iterable[int], online: bool) -> None:
        if ids := list(file_ids):
            listed = "IN (SELECT value FROM json_each(?))"
            with self._db.transaction() as connection:
                revision = self._db.announce("songs")
                connection.execute(f"UPDATE files SET online = ? WHERE id {listed}", [online, json.dumps(ids)])
                connection.execute(f"UPDATE songs SET revision = ? WHERE file_id {listed}", [revision, json.dumps(ids)])

    def of_song(self, song_id: int) -> list[int]:
        return self._db.column("SELECT file_id FROM songs WHERE id = ?", [song_id])

    def set_fingerprint(self, song_id: int, fingerprint: str) -> None:
        sql = "UPDATE files SET fingerprint = ? WHERE id = (SELECT file_id FROM songs WHERE id = ?)"
        self._db.write("files", sql, [fingerprint, song_id])

    def read_again(self, song_id: int) -> None:
        """Makes the next scan treat the song's file as changed."""
        sql = "UPDATE files SET size = -1 WHERE id = (SELECT file_id FROM songs WHERE id = ?)"
        self._db.write("files", sql, [song_id])

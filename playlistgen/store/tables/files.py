"""Music folders, and the files found in them."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from playlistgen.domain import Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.similarity import JUDGEMENTS_IN_FORCE

NEVER_READ = -2  # in place of the size of a cloud placeholder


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


_KNOWN = """SELECT id, folder_id, relative, size, modified_ns, fingerprint, online,
    (SELECT total(duration) FROM songs WHERE file_id = files.id), stale FROM files"""


# The ids of the songs that something stored by the listener refers to.
TAUGHT = f"""SELECT song_id FROM listens UNION SELECT song_id FROM verdicts UNION SELECT song_id FROM seeds
    UNION SELECT song_id FROM rests UNION SELECT song_id FROM bookmarks UNION SELECT song_id FROM playlist_songs
    UNION SELECT song_id FROM shelved UNION SELECT song_id FROM ratings UNION SELECT song_id FROM imported
    UNION SELECT song_id FROM corrections
    UNION SELECT value FROM (SELECT song_ids FROM {JUDGEMENTS_IN_FORCE}), json_each(song_ids)"""


def _former(relative: str, number: int) -> bytes:
    return os.fsencode(f"{relative} (former, {number})")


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
                    connection.executemany(
                        "UPDATE files SET folder_id = ?, relative = ? WHERE id = ?",
                        [(added.id, prefix + relative, id_) for id_, relative in rows],
                    )
                    connection.execute("DELETE FROM folders WHERE id = ?", [inner.id])
            return added

    def remove_folder(self, folder_id: int) -> None:
        """Deletes its songs, and with them their history."""
        with self._db.transaction():
            self._db.write(Topic.FOLDERS, "DELETE FROM folders WHERE id = ?", [folder_id])
            self._announce_removal()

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
                    fingerprint = ?, online = 1, stale = 0 WHERE id = ?"""
                connection.execute(sql, [*values, file_id])
                return file_id
            sql = "INSERT INTO files (folder_id, relative, size, modified_ns, fingerprint) VALUES (?, ?, ?, ?, ?)"
            return connection.execute(sql, values).lastrowid or 0

    def vacate(self, folder_id: int, relative: str, for_file: int) -> None:
        """Frees a path for `for_file`. Any other file listed there is renamed in the library and set offline."""
        sql = "SELECT id FROM files WHERE folder_id = ? AND relative = ? AND id != ?"
        for file_id in self._db.column(sql, [folder_id, os.fsencode(relative), for_file]):
            self._db.write(
                Topic.FILES, "UPDATE files SET relative = ? WHERE id = ?", [_former(relative, file_id), file_id]
            )
            self.set_online([file_id], False)

    def set_aside(self, song_id: int, folder_id: int, relative: str) -> None:
        """A track that its CUE sheet no longer lists goes offline, with its history."""
        sql = "INSERT INTO files (folder_id, relative, size, modified_ns) VALUES (?, ?, -1, 0)"
        file_id = self._db.write(Topic.FILES, sql, [folder_id, _former(f"{relative} track", song_id)])
        self._db.write(Topic.SONGS, "UPDATE songs SET file_id = ? WHERE id = ?", [file_id, song_id])
        self.set_online([file_id], False)

    def untaught(self, file_ids: Iterable[int]) -> set[int]:
        """Those of the files whose songs have no history: no listen, verdict, pin, shelf or playlist."""
        sql = f"""SELECT file_id FROM songs WHERE file_id IN (SELECT value FROM json_each(?))
            GROUP BY 1 HAVING NOT max(id IN ({TAUGHT}))"""
        return set(self._db.column(sql, [json.dumps(list(file_ids))]))

    def remove(self, file_ids: Iterable[int]) -> None:
        """Deletes their songs, and with them their history."""
        with self._db.transaction():
            sql = "DELETE FROM files WHERE id IN (SELECT value FROM json_each(?))"
            self._db.write(Topic.FILES, sql, [json.dumps(list(file_ids))])
            self._announce_removal()

    def _announce_removal(self) -> None:
        for topic in (Topic.SONGS, Topic.REMOVALS, Topic.STATIONS, Topic.HISTORY, Topic.PLAYLISTS, Topic.SHELVES):
            self._db.announce(topic)

    def set_online(self, file_ids: Iterable[int], online: bool) -> None:
        if ids := list(file_ids):
            listed = "IN (SELECT value FROM json_each(?))"
            with self._db.transaction() as connection:
                revision = self._db.announce(Topic.SONGS)
                connection.execute(f"UPDATE files SET online = ? WHERE id {listed}", [online, json.dumps(ids)])
                connection.execute(f"UPDATE songs SET revision = ? WHERE file_id {listed}", [revision, json.dumps(ids)])

    def of_songs(self, song_ids: Iterable[int]) -> list[int]:
        sql = "SELECT DISTINCT file_id FROM songs WHERE id IN (SELECT value FROM json_each(?))"
        return self._db.column(sql, [json.dumps(list(song_ids))])

    def online_in(self, folder_id: int) -> list[int]:
        return self._db.column("SELECT id FROM files WHERE folder_id = ? AND online", [folder_id])

    def offline_in(self, folder_id: int, most: int = -1) -> dict[int, str]:
        """Paths from the folder by file id, in a random order. Without those that only a scan can bring online."""
        sql = (
            "SELECT id, relative FROM files WHERE folder_id = ? AND NOT online AND size != ? ORDER BY random() LIMIT ?"
        )
        return {id_: os.fsdecode(relative) for id_, relative in self._db.rows(sql, [folder_id, NEVER_READ, most])}

    def set_fingerprint(self, song_id: int, fingerprint: str) -> None:
        sql = "UPDATE files SET fingerprint = ? WHERE id = (SELECT file_id FROM songs WHERE id = ?)"
        self._db.write(Topic.FILES, sql, [fingerprint, song_id])

    def read_again(self, song_id: int) -> None:
        """Makes the next scan treat the song's file as changed."""
        sql = "UPDATE files SET size = -1 WHERE id = (SELECT file_id FROM songs WHERE id = ?)"
        self._db.write(Topic.FILES, sql, [song_id])

    def mark_stale(self, song_ids: Iterable[int]) -> None:
        """Makes the next scan read the tags of the songs' files again."""
        sql = "UPDATE files SET stale = 1 WHERE id IN (SELECT value FROM json_each(?))"
        self._db.write(Topic.FILES, sql, [json.dumps(self.of_songs(song_ids))])

    def without_songs(self) -> list[int]:
        """Those that turned out to be videos."""
        return self._db.column("SELECT id FROM files WHERE id NOT IN (SELECT file_id FROM songs)")

"""Saved playlists, and their undo history."""

import json
from collections.abc import Sequence

from playlistgen.domain import Topic, fold
from playlistgen.store.database import Database

UNDO_STEPS = 100


class Playlists:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> dict[int, str]:
        return dict(self._db.rows("SELECT id, name FROM playlists ORDER BY name_key"))

    def name(self, playlist_id: int) -> str:
        return "".join(self._db.column("SELECT name FROM playlists WHERE id = ?", [playlist_id]))

    def named(self, name: str) -> int | None:
        return next(iter(self._db.column("SELECT id FROM playlists WHERE name_key = ?", [fold(name)])), None)

    def song_ids(self, playlist_id: int) -> list[int]:
        return self._db.column("SELECT song_id FROM playlist_songs WHERE playlist_id = ? ORDER BY place", [playlist_id])

    def save(self, playlist_id: int | None, name: str | None, song_ids: Sequence[int]) -> int:
        """Adds a playlist if the id is None, and deletes it if the name is."""
        with self._db.transaction() as connection:
            before = (self.names()[playlist_id], self.song_ids(playlist_id)) if playlist_id else (None, [])
            playlist_id = self._put(playlist_id, name, song_ids)
            sql = "INSERT INTO playlist_undo VALUES (NULL, ?, ?, ?)"
            connection.execute(sql, [playlist_id, before[0], json.dumps(before[1])])
            sql = "DELETE FROM playlist_undo WHERE id NOT IN (SELECT id FROM playlist_undo ORDER BY id DESC LIMIT ?)"
            connection.execute(sql, [UNDO_STEPS])
        return playlist_id

    def _put(self, playlist_id: int | None, name: str | None, song_ids: Sequence[int]) -> int:
        self._db.write(Topic.PLAYLISTS, "DELETE FROM playlists WHERE id = ?", [playlist_id])
        if name is not None:
            playlist_id = self._db.write(
                Topic.PLAYLISTS, "INSERT INTO playlists VALUES (?, ?, ?)", [playlist_id, name, fold(name)]
            )
            sql = """INSERT INTO playlist_songs SELECT ?, key, value FROM json_each(?)
                WHERE EXISTS (SELECT 1 FROM songs WHERE songs.id = value)"""
            self._db.write(Topic.PLAYLISTS, sql, [playlist_id, json.dumps(list(song_ids))])
        return playlist_id or 0

    def undo(self) -> int | None:
        """Takes back the latest change, and returns the id of the playlist that it was made to."""
        with self._db.transaction():
            sql = "DELETE FROM playlist_undo WHERE id = (SELECT max(id) FROM playlist_undo) RETURNING *"
            for _, playlist_id, name, song_ids in self._db.rows(sql):
                return self._put(playlist_id, name, json.loads(song_ids))
        return None

"""Songs of a restored backup that no scan has found yet.

One that has a history gets an offline song as its stand-in. The others are known by a negative id, which the lists
of the map can hold.
"""

import json
import os
from collections.abc import Mapping
from typing import NamedTuple

from playlistgen.domain import Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.history import FORGOTTEN_EVENINGS, HistoryRow
from playlistgen.store.tables.settings import Settings
from playlistgen.store.tables.songs import Identity

_TABLES_WITH_SONG_ID = (
    "listens",
    "verdicts",
    "seeds",
    "rests",
    "bookmarks",
    "playlist_songs",
    "shelved",
    "rejections",
    "ratings",
    "imported",
    "corrections",
)
_ID_LISTS = {
    "judgements": ("song_ids", "companions", "held"),
    "map_cells": ("anchors",),
    "playlist_undo": ("song_ids",),
}


class AwaitedSong(NamedTuple):
    identity: Identity  # with the id that the library knows it by
    newest_song: int  # it has been compared with the songs up to this id


class AwaitedSongs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def any(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM awaited_songs LIMIT 1"))

    def all(self) -> list[AwaitedSong]:
        """Those with a history first."""
        sql = """SELECT newest_song, coalesce(stand_in, -id), folder, relative, fingerprint, title, artist, album,
            duration, start, end FROM awaited_songs ORDER BY stand_in IS NULL, id"""
        return [
            AwaitedSong(Identity(id_, os.fsdecode(folder), os.fsdecode(relative), *rest), newest_song)
            for newest_song, id_, folder, relative, *rest in self._db.rows(sql)
        ]

    def add(self, song: Identity) -> int:
        """Returns the id that the library knows it by, which is the same if it is added again."""
        sql = """INSERT INTO awaited_songs
            VALUES (NULL, NULL, (SELECT coalesce(max(id), 0) FROM songs), ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET fingerprint = excluded.fingerprint RETURNING coalesce(stand_in, -id)"""
        with self._db.transaction():
            return int(self._db.column(sql, [os.fsencode(song.folder), os.fsencode(song.relative), *song[3:]])[0])

    def set_stand_in(self, awaited_id: int, song_id: int) -> None:
        self._db.write(Topic.FILES, "UPDATE awaited_songs SET stand_in = ? WHERE id = ?", [song_id, -awaited_id])

    def compared_up_to(self, song_id: int) -> None:
        self._db.write(Topic.FILES, "UPDATE awaited_songs SET newest_song = ?", [song_id])

    def hand_over(self, found: Mapping[int, int]) -> None:
        """All that was stored about each awaited song goes to the song that it has turned out to be."""
        with self._db.transaction() as connection:
            for table in _TABLES_WITH_SONG_ID:
                connection.executemany(f"UPDATE OR IGNORE {table} SET song_id = ?2 WHERE song_id = ?1", found.items())
            for table, columns in _ID_LISTS.items():
                for column in columns:
                    self._replace_in_lists(table, column, found)
            self._replace_in_undo_steps(found)
            # These songs were on the restored map, so they do not make it grow.
            connection.execute("UPDATE map_layouts SET newest_song = max(newest_song, ?)", [max(found.values())])
            connection.executemany("DELETE FROM awaited_songs WHERE id = ?", [(-id_,) for id_ in found if id_ < 0])
            for topic in (Topic.SIMILARITY, Topic.MAP, Topic.SHELVES, Topic.RESTS, Topic.RATINGS):
                self._db.announce(topic)

    def _replace_in_lists(self, table: str, column: str, new_ids: Mapping[int, int]) -> None:
        with self._db.transaction() as connection:
            for rowid, stored in self._db.rows(f"SELECT rowid, {column} FROM {table}"):
                song_ids = [new_ids.get(id_, id_) for id_ in json.loads(stored)]
                connection.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [json.dumps(song_ids), rowid])

    def _replace_in_undo_steps(self, new_ids: Mapping[int, int]) -> None:
        with self._db.transaction() as connection:
            for column in ("shelved", "rejections"):
                for step, stored in self._db.rows(f"SELECT step_id, {column} FROM shelf_steps"):
                    pairs = [(new_ids.get(song, song), shelf) for song, shelf in json.loads(stored)]
                    sql = f"UPDATE shelf_steps SET {column} = ? WHERE step_id = ?"
                    connection.execute(sql, [json.dumps(pairs), step])
            for step, stored in self._db.rows("SELECT step_id, plots FROM map_states"):
                plots = [
                    (place, shelf, *([new_ids.get(id_, id_) for id_ in song_ids] for song_ids in lists))
                    for place, shelf, *lists in json.loads(stored)
                ]
                connection.execute("UPDATE map_states SET plots = ? WHERE step_id = ?", [json.dumps(plots), step])
            settings = Settings(self._db)
            if evenings := settings.get(FORGOTTEN_EVENINGS):
                taken = [[HistoryRow(*row) for row in evening] for evening in evenings]
                renumbered = [
                    [row._replace(song_id=new_ids.get(row.song_id, row.song_id)) for row in rows] for rows in taken
                ]
                settings.set(FORGOTTEN_EVENINGS, renumbered)

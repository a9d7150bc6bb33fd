"""The listener's stars, and what they did with songs in other players."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from playlistgen.domain import PastUse, Topic
from playlistgen.store.columns import EARLIER_PLAYS, EARLIER_SKIPS, HISTORY, LOVED
from playlistgen.store.database import Database

_USE = ", ".join(PastUse._fields)


class ImportRow(NamedTuple):
    id: int
    source: str
    player: str
    playlists: Any  # as it was given


class Ratings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def own(self) -> dict[int, int]:
        return dict(self._db.rows("SELECT song_id, stars FROM ratings"))

    def set_own(self, stars: Mapping[int, int | None]) -> None:
        """0 is no stars, and None leaves it to the tags and imports."""
        with self._db.transaction() as connection:
            connection.executemany("DELETE FROM ratings WHERE song_id = ?", [(id_,) for id_ in stars])
            sql = "INSERT INTO ratings SELECT id, ?2 FROM songs WHERE id = ?1 AND ?2 IS NOT NULL"
            connection.executemany(sql, stars.items())
            self._db.announce(Topic.RATINGS)

    def opinions(self) -> dict[int, PastUse]:
        """Stars from any source, and loved marks and counts from before, for the songs that have any."""
        sql = f"""SELECT id, {HISTORY["rating"]}, coalesce({LOVED}, 0), {EARLIER_PLAYS}, {EARLIER_SKIPS} FROM songs
            WHERE tag_rating OR tag_plays OR id IN (SELECT song_id FROM ratings UNION SELECT song_id FROM imported)"""
        return {id_: PastUse(*use) for id_, *use in self._db.rows(sql) if any(use)}

    def unlike(self, song_ids: Iterable[int]) -> None:
        """Takes back likes on every station, and loved marks."""
        listed = json.dumps(list(song_ids))
        among = "song_id IN (SELECT value FROM json_each(?))"
        with self._db.transaction():
            self._db.write(
                Topic.HISTORY, f"UPDATE verdicts SET label = NULL WHERE label = 'liked' AND {among}", [listed]
            )
            self._db.write(Topic.RATINGS, f"UPDATE imported SET loved = 0 WHERE loved > 0 AND {among}", [listed])

    def imports(self) -> list[ImportRow]:
        """Oldest first."""
        rows = self._db.rows("SELECT id, source, player, playlists FROM imports ORDER BY id")
        return [ImportRow(id_, source, player, json.loads(playlists)) for id_, source, player, playlists in rows]

    def imported_from(self, source: str) -> dict[int, PastUse]:
        sql = f"""SELECT song_id, {_USE} FROM imported JOIN imports ON id = import_id
            WHERE source = ? AND replaced_by IS NULL"""
        return {id_: PastUse(*use) for id_, *use in self._db.rows(sql, [source])}

    def add_import(self, source: str, player: str, uses: Mapping[int, PastUse], playlists: object) -> int:
        with self._db.transaction() as connection:
            sql = "INSERT INTO imports VALUES (NULL, ?, ?, ?)"
            import_id = self._db.write(Topic.RATINGS, sql, [source, player, json.dumps(playlists)])
            sql = """UPDATE imported SET replaced_by = ? WHERE song_id IN (SELECT value FROM json_each(?))
                AND replaced_by IS NULL AND import_id IN (SELECT id FROM imports WHERE source = ?)"""
            connection.execute(sql, [import_id, json.dumps(list(uses)), source])
            sql = "INSERT INTO imported SELECT id, ?2, NULL, ?3, ?4, ?5, ?6, ?7, ?8 FROM songs WHERE id = ?1"
            connection.executemany(sql, ((song_id, import_id, *use) for song_id, use in uses.items()))
        return import_id

    def remove_import(self, import_id: int) -> None:
        """What it had replaced holds again, unless a later import replaced that in turn."""
        sql = """UPDATE imported AS earlier SET replaced_by = (
            SELECT replaced_by FROM imported WHERE song_id = earlier.song_id AND import_id = ?1
        ) WHERE replaced_by = ?1"""
        with self._db.transaction():
            self._db.write(Topic.RATINGS, sql, [import_id])
            self._db.write(Topic.RATINGS, "DELETE FROM imports WHERE id = ?", [import_id])

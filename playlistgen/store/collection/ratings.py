"""The listener's stars, and what else says how much they like a song."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from playlistgen.domain import PastUse, Topic
from playlistgen.store.columns import AMONG, AMONG_COPIES
from playlistgen.store.database import Database


class Rating(NamedTuple):
    song_id: int
    stars: int  # 0 takes away those of a tag or an import
    given_at: float  # of a recording's, the latest holds


class Ratings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def own(self, song_ids: Iterable[int] | None = None) -> list[Rating]:
        """Those given to these very songs, or to any."""
        if song_ids is None:
            return list(map(Rating._make, self._db.rows("SELECT * FROM ratings")))
        sql = f"SELECT * FROM ratings WHERE song_id {AMONG}"
        return list(map(Rating._make, self._db.rows(sql, [json.dumps(list(song_ids))])))

    def rate(self, song_ids: Iterable[int], stars: int) -> None:
        listed = json.dumps(list(song_ids))
        with self._db.transaction():
            (latest,) = self._db.column(f"SELECT max(given_at) FROM ratings WHERE song_id {AMONG_COPIES}", [listed])
            given_at = max(self._db.now(), (latest or 0) + 0.001)  # whatever the clock says
            sql = f"REPLACE INTO ratings SELECT id, ?, ? FROM songs WHERE id {AMONG}"
            self._db.write(Topic.RATINGS, sql, [stars, given_at, listed])

    def replace(self, song_ids: Iterable[int], ratings: Iterable[Rating]) -> None:
        """Takes those of the songs away, and stores the others."""
        with self._db.transaction() as connection:
            self._db.write(Topic.RATINGS, f"DELETE FROM ratings WHERE song_id {AMONG}", [json.dumps(list(song_ids))])
            connection.executemany("REPLACE INTO ratings SELECT id, ?2, ?3 FROM songs WHERE id = ?1", ratings)

    def opinions(self) -> dict[int, PastUse]:
        """Stars from any source, and loved marks and counts from before, for one copy of each song that has any."""
        sql = """SELECT min(id), rating, loved, earlier_plays, earlier_skips FROM listed_songs
            WHERE rating OR loved OR earlier_plays OR earlier_skips GROUP BY +recording"""
        return {id_: PastUse(*use) for id_, *use in self._db.rows(sql)}

    def unlike(self, song_ids: Iterable[int]) -> None:
        """Takes back likes on every station, and loved marks."""
        listed = json.dumps(list(song_ids))
        with self._db.transaction():
            sql = f"UPDATE verdicts SET label = NULL WHERE label = 'liked' AND song_id {AMONG_COPIES}"
            self._db.write(Topic.HISTORY, sql, [listed])
            self.unlove(self._db.column(f"SELECT id FROM songs WHERE loved > 0 AND id {AMONG}", [listed]))

    def unloved(self) -> list[int]:
        return self._db.column("SELECT song_id FROM unloved")

    def unlove(self, song_ids: Iterable[int]) -> None:
        sql = "INSERT OR IGNORE INTO unloved SELECT value FROM json_each(?)"
        self._db.write(Topic.RATINGS, sql, [json.dumps(list(song_ids))])

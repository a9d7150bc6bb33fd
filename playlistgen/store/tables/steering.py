"""Songs that stations must leave alone."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from playlistgen.domain import Topic, fold, is_spoken_genre, search_key, shown_path, split_genres
from playlistgen.store.columns import AMONG_COPIES, SHOWN
from playlistgen.store.database import Database

FOR_EVER = math.inf


class Steering:
    def __init__(self, database: Database) -> None:
        self._db = database

    def kept_out(self, folders: Sequence[str], genres: Sequence[str], seconds: float, speech: bool) -> list[int]:
        """A genre such as "R&B/Soul" keeps out the songs that have both its parts."""
        unwanted = [parts for genre in genres if (parts := set(split_genres(search_key(genre))))]
        tags = [
            tag
            for tag in self._db.column("SELECT DISTINCT genre_key FROM songs")
            if (speech and is_spoken_genre(tag)) or any(map(set(split_genres(tag)).issuperset, unwanted))
        ]
        conditions = ["duration > ?", "speech AND ?", "genre_key IN (SELECT value FROM json_each(?))"]
        conditions += ["instr(folder_key, ?) = 1"] * len(folders)
        values: list[object] = [seconds or math.inf, speech, json.dumps(tags)]
        values += [fold(shown_path(PurePath(folder).as_posix())).rstrip("/") + "/" for folder in folders]
        return self._db.column(f"SELECT id FROM listed_songs WHERE {' OR '.join(conditions)}", values)

    def rest(self, song_id: int, until: float) -> None:
        sql = "INSERT INTO rests VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"
        self._db.write(Topic.RESTS, sql, [song_id, until])

    def set_rests(self, until: Mapping[int, float]) -> None:
        """Unlike `rest`, it can shorten one. A time of 0 ends the rest, of every copy."""
        with self._db.transaction() as connection:
            self._db.write(Topic.RESTS, f"DELETE FROM rests WHERE song_id {AMONG_COPIES}", [json.dumps(list(until))])
            connection.executemany("REPLACE INTO rests SELECT id, ?2 FROM songs WHERE id = ?1 AND ?2", until.items())

    def resting(self, now: float) -> dict[int, float]:
        """Until when each listed song is resting, by id. Its copies rest with it."""
        sql = f"SELECT {SHOWN} AS id, max(until) FROM rests WHERE until > ? GROUP BY 1 HAVING id ORDER BY 2 DESC"
        return dict(self._db.rows(sql, [now]))

    def rests(self, now: float, song_ids: Sequence[int] | None = None) -> dict[int, float]:
        """By the very songs that were put to rest, listed or not: all, or those among the copies of some."""
        sql = f"SELECT song_id, until FROM rests WHERE until > ?1 AND (?2 IS NULL OR song_id {AMONG_COPIES})"
        listed = None if song_ids is None else json.dumps(song_ids)
        return dict(self._db.rows(sql, [now, listed, listed]))

    def banned(self) -> list[int]:
        sql = """SELECT id FROM songs
            WHERE recording IN (SELECT recording FROM rests JOIN songs ON id = song_id WHERE until = ?)"""
        return self._db.column(sql, [FOR_EVER])

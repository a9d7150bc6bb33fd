"""Songs that stations must leave alone."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from playlistgen.domain import Topic, fold, is_spoken_genre, search_key, shown_path, split_genres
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
        return self._db.column(f"SELECT id FROM songs WHERE {' OR '.join(conditions)}", values)

    def rest(self, song_id: int, until: float) -> None:
        sql = "INSERT INTO rests VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"
        self._db.write(Topic.RESTS, sql, [song_id, until])

    def set_rests(self, until: Mapping[int, float]) -> None:
        """Unlike `rest`, it can shorten one. A time of 0 ends the rest."""
        with self._db.transaction() as connection:
            connection.executemany("REPLACE INTO rests SELECT id, ?2 FROM songs WHERE id = ?1", until.items())
            self._db.write(Topic.RESTS, "DELETE FROM rests WHERE until = 0")

    def resting(self, now: float) -> dict[int, float]:
        """Until when each song is resting, by id."""
        return dict(self._db.rows("SELECT song_id, until FROM rests WHERE until > ? ORDER BY until DESC", [now]))

    def banned(self) -> list[int]:
        sql = """WITH own(recording) AS (
                SELECT coalesce(copy_of, id) FROM rests JOIN songs ON id = song_id WHERE until = ?)
            SELECT recording FROM own UNION SELECT id FROM songs, own WHERE copy_of = recording"""
        return self._db.column(sql, [FOR_EVER])

"""Stations, their seeds, and the songs that they must leave alone."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from playlistgen.domain import Topic, fold, is_spoken_genre, search_key, shown_path, split_genres
from playlistgen.store.database import AMONG, AMONG_COPIES, SHOWN, Database

MY_MIX_ID = 1

FOR_EVER = math.inf


class Stations:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> dict[int, str]:
        return dict(self._db.rows("SELECT id, name FROM stations ORDER BY id != ?, in_order(name)", [MY_MIX_ID]))

    def named(self, name: str) -> int | None:
        return next(iter(self._db.column("SELECT id FROM stations WHERE name_key = ?", [fold(name)])), None)

    def add(self, name: str) -> int:
        return self._db.write(Topic.STATIONS, "INSERT INTO stations (name, name_key) VALUES (?, ?)", [name, fold(name)])

    def rename(self, station_id: int, name: str) -> None:
        sql = "UPDATE stations SET name = ?, name_key = ? WHERE id = ?"
        self._db.write(Topic.STATIONS, sql, [name, fold(name), station_id])

    def remove(self, station_id: int) -> None:
        self._db.write(Topic.STATIONS, "DELETE FROM stations WHERE id = ?", [station_id])

    def options(self, station_id: int) -> dict[str, Any] | None:
        found = self._db.column("SELECT options FROM stations WHERE id = ?", [station_id])
        return dict(json.loads(found[0])) if found else None

    def change_options(self, station_id: int, changes: dict[str, Any]) -> None:
        with self._db.transaction():
            options = (self.options(station_id) or {}) | changes
            self._db.write(
                Topic.STATIONS, "UPDATE stations SET options = ? WHERE id = ?", [json.dumps(options), station_id]
            )

    def turn(self, station_id: int) -> int:
        """How many songs the station has ever played."""
        return sum(self._db.column("SELECT listens_begun FROM stations WHERE id = ?", [station_id]))

    def count_turn(self, station_id: int) -> None:
        self._db.write(
            Topic.HISTORY, "UPDATE stations SET listens_begun = listens_begun + 1 WHERE id = ?", [station_id]
        )

    def set_turn(self, station_id: int, turn: int) -> None:
        sql = "UPDATE stations SET listens_begun = max(listens_begun, ?) WHERE id = ?"
        self._db.write(Topic.HISTORY, sql, [turn, station_id])

    def seeds(self, station_id: int) -> dict[int, float]:
        """When each seed was added, by the id of its listed song."""
        sql = f"SELECT {SHOWN} AS id, added_at FROM seeds WHERE station_id = ? AND id ORDER BY rowid"
        return dict(self._db.rows(sql, [station_id]))

    def seeds_as_stored(self, station_id: int) -> dict[int, float]:
        sql = "SELECT song_id, added_at FROM seeds WHERE station_id = ? ORDER BY rowid"
        return dict(self._db.rows(sql, [station_id]))

    def set_seeds(self, station_id: int, song_ids: Sequence[int], now: float) -> None:
        """Hidden ones stay."""
        with self._db.transaction():
            sql = f"DELETE FROM seeds WHERE station_id = ? AND {SHOWN} NOT {AMONG}"
            self._db.write(Topic.STATIONS, sql, [station_id, json.dumps([0, *song_ids])])
            kept = self.seeds(station_id)
            self.add_seeds(station_id, {id_: now for id_ in song_ids if id_ not in kept})

    def add_seeds(self, station_id: int, added_at: dict[int, float]) -> None:
        with self._db.transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO seeds VALUES (?, ?, ?)", [(station_id, *s) for s in added_at.items()]
            )
            self._db.announce(Topic.STATIONS)


class Steering:
    def __init__(self, database: Database) -> None:
        self._db = database

    def kept_out(
        self,
        folders: Sequence[str],
        genres: Sequence[str],
        seconds: float,
        speech: bool,
        among: Sequence[int] | None = None,
    ) -> list[int]:
        """A genre such as "R&B/Soul" keeps out the songs that have both its parts."""
        unwanted = [parts for genre in genres if (parts := set(split_genres(search_key(genre))))]
        songs = "listed_songs" if among is None else f"(SELECT * FROM listed_songs WHERE id {AMONG})"
        values: list[object] = [] if among is None else [json.dumps(among)]
        tags = [
            tag
            for tag in self._db.column(f"SELECT DISTINCT genre_key FROM {songs}", values)
            if (speech and is_spoken_genre(tag)) or any(map(set(split_genres(tag)).issuperset, unwanted))
        ]
        conditions = ["duration > ?", "speech AND ?", f"genre_key {AMONG}"]
        conditions += ["instr(folder_key, ?) = 1"] * len(folders)
        values += [seconds or math.inf, speech, json.dumps(tags)]
        values += [fold(shown_path(PurePath(folder).as_posix())).rstrip("/") + "/" for folder in folders]
        return self._db.column(f"SELECT id FROM {songs} WHERE {' OR '.join(conditions)}", values)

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

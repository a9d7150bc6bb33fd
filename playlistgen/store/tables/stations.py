"""Stations and their seeds."""

import json
from collections.abc import Sequence
from typing import Any

from playlistgen.domain import Topic, fold
from playlistgen.store.columns import SHOWN
from playlistgen.store.database import Database

MY_MIX_ID = 1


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
            sql = f"DELETE FROM seeds WHERE station_id = ? AND {SHOWN} NOT IN (SELECT value FROM json_each(?))"
            self._db.write(Topic.STATIONS, sql, [station_id, json.dumps([0, *song_ids])])
            kept = self.seeds(station_id)
            self.add_seeds(station_id, {id_: now for id_ in song_ids if id_ not in kept})

    def add_seeds(self, station_id: int, added_at: dict[int, float]) -> None:
        with self._db.transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO seeds VALUES (?, ?, ?)", [(station_id, *s) for s in added_at.items()]
            )
            self._db.announce(Topic.STATIONS)

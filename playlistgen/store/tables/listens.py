"""Every listen: how it ended, how much was heard, and the label it gave."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from playlistgen.domain import FULL_PLAY_SHARE, Counts, Ending, Label, Listen, Topic
from playlistgen.store.database import Database

_LISTEN = "SELECT id, song_id, started_at, ending, heard, duration, label, unattended FROM listens"
_FACTS = "station_id, song_id, started_at, ending, heard, duration, label, unattended"
_STORED = f"id, {_FACTS}"
# Spelt as in the partial indexes, or SQLite would not use them.
_DELIBERATE = "label IN ('liked', 'disliked')"
_IMPLICIT = "label IN ('played', 'skipped')"
# What can be forgotten: not marks, and not the song that is playing.
_OVER = "ending IS NOT 'marked' AND (ending IS NOT NULL OR id < (SELECT max(id) FROM listens))"
# Counts go by what happened, whatever the station made of it.
IS_PLAY = f"listens.heard > 0 AND listens.heard >= {FULL_PLAY_SHARE} * listens.duration"
IS_SKIP = f"listens.ending = 'next' AND NOT ({IS_PLAY})"


class Listens:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, condition: str, values: Sequence[object]) -> list[Listen]:
        return [
            Listen(id_, song_id, at, ending and Ending(ending), heard, duration, label and Label(label), run)
            for id_, song_id, at, ending, heard, duration, label, run in self._db.rows(
                f"{_LISTEN} WHERE {condition}", values
            )
        ]

    def get(self, listen_id: int) -> Listen | None:
        return next(iter(self._select("id = ?", [listen_id])), None)

    def latest(self, station_id: int, count: int) -> list[Listen]:
        """Newest first, as are the other lists."""
        return self._select("station_id = ? ORDER BY id DESC LIMIT ?", [station_id, count])

    def heard(self, station_id: int, count: int) -> list[Listen]:
        """Like `latest`, without the songs that were only marked."""
        return self._select("station_id = ? AND ending IS NOT 'marked' ORDER BY id DESC LIMIT ?", [station_id, count])

    def deliberate(self, station_id: int) -> list[Listen]:
        return self._select(f"station_id = ? AND {_DELIBERATE} ORDER BY id DESC", [station_id])

    def implicit(self, station_id: int, count: int, longest_run: int) -> list[Listen]:
        condition = f"station_id = ? AND {_IMPLICIT} AND unattended <= ? ORDER BY id DESC LIMIT ?"
        return self._select(condition, [station_id, longest_run, count])

    def verdicts_on(self, station_id: int, song_id: int) -> list[Listen]:
        """The likes and dislikes of every copy of the song's recording."""
        condition = f"""+station_id = ? AND {_DELIBERATE} AND song_id IN (
            WITH own(recording) AS (SELECT coalesce(copy_of, id) FROM songs WHERE id = ?)
            SELECT recording FROM own UNION SELECT id FROM songs, own WHERE copy_of = recording) ORDER BY id DESC"""
        return self._select(condition, [station_id, song_id])

    def songs_that_ended(self, station_id: int, ending: Ending) -> list[int]:
        return self._db.column("SELECT song_id FROM listens WHERE station_id = ? AND ending = ?", [station_id, ending])

    def count(self, station_id: int) -> int:
        """How many listens the station has ever begun."""
        return sum(self._db.column("SELECT listens_begun FROM stations WHERE id = ?", [station_id]))

    def counts(self, song_ids: Sequence[int]) -> dict[int, Counts]:
        sql = f"""SELECT song_id, total({IS_PLAY}), total({IS_SKIP}) FROM listens
            WHERE song_id IN (SELECT value FROM json_each(?)) GROUP BY 1"""
        rows = self._db.rows(sql, [json.dumps(list(song_ids))])
        return {id_: Counts(int(plays), int(skips)) for id_, plays, skips in rows}

    def begin(self, station_id: int, song_id: int, now: float, duration: float) -> int:
        sql = "INSERT INTO listens (station_id, song_id, started_at, duration) VALUES (?, ?, ?, ?)"
        with self._db.transaction() as connection:
            connection.execute("UPDATE stations SET listens_begun = listens_begun + 1 WHERE id = ?", [station_id])
            return self._db.write(Topic.HISTORY, sql, [station_id, song_id, now, duration])

    def update(self, listen: Listen) -> None:
        sql = "UPDATE listens SET ending = ?, heard = ?, label = ?, unattended = ? WHERE id = ?"
        self._db.write(Topic.HISTORY, sql, [listen.ending, listen.heard, listen.label, listen.unattended, listen.id])

    def everything(self) -> list[Any]:
        """Oldest first, as `merge` takes them."""
        return self._db.rows(f"SELECT {_FACTS} FROM listens ORDER BY id")

    def merge(self, listens: Iterable[Sequence[Any]]) -> None:
        """Adds those that are not there yet. Lists go by id, so older ones get ids below all the others."""
        with self._db.transaction() as connection:
            there = set(self._db.rows("SELECT song_id, started_at FROM listens"))
            lowest, since = self._db.rows("SELECT min(min(id), 0), max(started_at) FROM listens")[0]
            new = [listen for listen in listens if (listen[1], listen[2]) not in there]
            rows = [
                (lowest - len(new) + n if there and listen[2] < since else None, *listen)
                for n, listen in enumerate(new)
            ]
            connection.executemany(f"INSERT INTO listens ({_STORED}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            self._db.announce(Topic.HISTORY)

    def last_heard_at(self) -> float | None:
        return next(
            iter(self._db.column(f"SELECT started_at FROM listens WHERE {_OVER} ORDER BY id DESC LIMIT 1")), None
        )

    def times(self, first: float, last: float) -> list[tuple[float, float]]:
        """When the listens that began in a span began and ended, in order."""
        sql = f"""SELECT started_at, started_at + heard FROM listens
            WHERE started_at BETWEEN ? AND ? AND {_OVER} ORDER BY 1"""
        return self._db.rows(sql, [first, last])

    def take_out(self, first: float, last: float) -> list[Any]:
        """Deletes the listens that began in a span, and returns what `put_back` needs."""
        with self._db.transaction():
            self._db.announce(Topic.HISTORY)
            sql = f"DELETE FROM listens WHERE started_at BETWEEN ? AND ? AND {_OVER} RETURNING {_STORED}"
            return self._db.rows(sql, [first, last])

    def put_back(self, taken: Sequence[Any]) -> None:
        sql = f"""INSERT INTO listens ({_STORED}) SELECT ?1, (SELECT id FROM stations WHERE id = ?2),
            id, ?4, ?5, ?6, ?7, ?8, ?9 FROM songs WHERE id = ?3"""
        with self._db.transaction() as connection:
            self._db.announce(Topic.HISTORY)
            connection.executemany(sql, taken)

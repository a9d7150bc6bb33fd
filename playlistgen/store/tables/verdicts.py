"""Likes and dislikes. They are all kept, and the latest on a recording stands. Lists are newest first."""

import json
from collections.abc import Iterable, Sequence

from playlistgen.domain import Label, Occasion, Topic, Verdict
from playlistgen.store.columns import AMONG_COPIES, SHOWN
from playlistgen.store.database import Database

_NEWEST_FIRST = "ORDER BY given_at DESC, after_listen DESC, id DESC"


class Verdicts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, key: str, condition: str, values: Sequence[object]) -> list[tuple[int, Verdict]]:
        """Each with the value of its column `key`."""
        sql = f"SELECT {key}, id, {SHOWN}, given_at, label, occasion FROM verdicts WHERE {SHOWN} AND {condition}"
        return [
            (value, Verdict(id_, song_id, given_at, label and Label(label), Occasion(occasion)))
            for value, id_, song_id, given_at, label, occasion in self._db.rows(sql, values)
        ]

    def given(self, station_id: int) -> list[Verdict]:
        """Those that have not been withdrawn."""
        found = self._select("id", f"station_id = ? AND label IS NOT NULL {_NEWEST_FIRST}", [station_id])
        return [verdict for _, verdict in found]

    def given_on(self, station_id: int, song_id: int) -> list[Verdict]:
        """On any copy of the recording."""
        condition = f"+station_id = ? AND label IS NOT NULL AND song_id {AMONG_COPIES} {_NEWEST_FIRST}"
        return [verdict for _, verdict in self._select("id", condition, [station_id, f"[{song_id}]"])]

    def during(self, listen_ids: Iterable[int]) -> dict[int, Verdict]:
        condition = "listen_id IN (SELECT value FROM json_each(?))"
        return dict(self._select("listen_id", condition, [json.dumps(list(listen_ids))]))

    def without_listen(self, station_id: int, count: int, until: float, marks: bool) -> list[tuple[int, Verdict]]:
        """Each with the id of the listen that it came after."""
        condition = f"""station_id = ? AND given_at <= ? AND listen_id IS NULL AND label IS NOT NULL
            AND (? OR occasion != 'marked') {_NEWEST_FIRST} LIMIT ?"""
        return self._select("after_listen", condition, [station_id, until, marks, count])

    def marked_songs(self, station_id: int) -> list[int]:
        return self._db.column(
            f"SELECT {SHOWN} FROM verdicts WHERE station_id = ? AND occasion = 'marked'", [station_id]
        )

    def add(
        self, station_id: int | None, verdict: Verdict, listen_id: int | None = None, after_listen: int = 0
    ) -> None:
        """It replaces an earlier one of the same listen. By default it comes after every listen so far."""
        sql = """REPLACE INTO verdicts (station_id, song_id, given_at, label, occasion, listen_id, after_listen)
            VALUES (?, ?, ?, ?, ?, ?, coalesce(nullif(?, 0), (SELECT max(id) FROM listens), 0))"""
        facts = [verdict.song_id, verdict.given_at, verdict.label, verdict.occasion]
        self._db.write(Topic.HISTORY, sql, [station_id, *facts, listen_id, after_listen])

    def relabel(self, verdict_id: int, label: Label | None) -> None:
        self._db.write(Topic.HISTORY, "UPDATE verdicts SET label = ? WHERE id = ?", [label, verdict_id])

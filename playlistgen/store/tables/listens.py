"""Every listen: how it ended, how much was heard, and the label it gave. Lists are newest first."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap

from playlistgen.domain import Counts, Ending, Excuse, Label, Listen, Topic, is_full_play
from playlistgen.store.columns import AMONG, SHOWN
from playlistgen.store.database import Database

_NEWEST_FIRST = "ORDER BY started_at DESC, id DESC"


def _listen(
    id_: int, song_id: int, at: float, ending: str | None, heard: float, duration: float, label: str | None,
    unattended: int, excuse: str | None,
) -> Listen:  # fmt: skip
    return Listen(
        id_,
        song_id,
        at,
        Ending(ending) if ending else None,
        heard,
        duration,
        Label(label) if label else None,
        unattended,
        Excuse(excuse) if excuse else None,
    )


class Listens:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, condition: str, values: Sequence[object]) -> list[Listen]:
        sql = f"""SELECT id, {SHOWN}, started_at, ending, heard, duration, label, unattended, excuse
            FROM listens WHERE {SHOWN} AND {condition}"""
        return list(starmap(_listen, self._db.rows(sql, values)))

    def get(self, listen_id: int) -> Listen | None:
        return next(iter(self._select("id = ?", [listen_id])), None)

    def latest(self, station_id: int, count: int, until: float) -> list[Listen]:
        return self._select(f"station_id = ? AND started_at <= ? {_NEWEST_FIRST} LIMIT ?", [station_id, until, count])

    def labelled(self, station_id: int, count: int, longest_run: int) -> list[Listen]:
        """Plays and skips, without those that came late in an unattended run."""
        condition = f"station_id = ? AND label IS NOT NULL AND unattended <= ? {_NEWEST_FIRST} LIMIT ?"
        return self._select(condition, [station_id, longest_run, count])

    def counts(self, song_ids: Sequence[int]) -> dict[int, Counts]:
        sql = f"SELECT id, plays - earlier_plays, skips - earlier_skips FROM songs WHERE id {AMONG}"
        rows = self._db.rows(sql, [json.dumps(list(song_ids))])
        return {id_: Counts(int(plays), int(skips)) for id_, plays, skips in rows if plays or skips}

    def add(self, station_id: int | None, listen: Listen) -> int:
        """Under its own id, or a new one if that is 0. Returns the id."""
        sql = "INSERT INTO listens (id, station_id, song_id, started_at, duration) VALUES (nullif(?, 0), ?, ?, ?, ?)"
        values = [listen.id, station_id, listen.song_id, listen.started_at, listen.duration]
        with self._db.transaction():
            listen_id = self._db.write(Topic.HISTORY, sql, values)
            self.update(replace(listen, id=listen_id))
        return listen_id

    def update(self, listen: Listen) -> None:
        sql = """UPDATE listens SET ending = ?, heard = ?, full_play = ?, label = ?, unattended = ?, excuse = ?
            WHERE id = ?"""
        full_play = is_full_play(listen.heard, listen.duration)
        values = [listen.ending, listen.heard, full_play, listen.label, listen.unattended, listen.excuse, listen.id]
        self._db.write(Topic.HISTORY, sql, values)

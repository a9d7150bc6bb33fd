"""Listens and verdicts together, in order of time."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playlistgen.domain import Ending, Excuse, HistoryEntry, Label, Listen, Occasion, Topic, Verdict
from playlistgen.store.columns import SHOWN
from playlistgen.store.database import Database
from playlistgen.store.tables.listens import Listens
from playlistgen.store.tables.verdicts import Verdicts

# What can be forgotten: not marks, and not the song that is playing.
_IS_OVER = "ending IS NOT 'marked' AND (ending IS NOT NULL OR id < (SELECT max(id) FROM listens))"
_ROWS = """(
    SELECT listens.id AS id, listens.station_id AS station_id, listens.song_id AS song_id, started_at, ending, heard,
        duration, coalesce(verdicts.label, listens.label), unattended, given_at, excuse,
        iif(verdicts.label IS NULL, NULL, listens.label), 0 AS verdict_id
    FROM listens LEFT JOIN verdicts ON listen_id = listens.id
    UNION ALL SELECT after_listen, station_id, song_id, given_at, occasion, 0.0, 0.0, label, 0, NULL, NULL, NULL, id
    FROM verdicts WHERE listen_id IS NULL)"""
_SECONDS = "iif(ending IS NULL, duration, heard)"


class Heard(NamedTuple):
    song_id: int
    at: float
    seconds: float  # the whole song's, while it is playing


class HistoryRow(NamedTuple):
    """A listen or a verdict as one flat row, the form in which backups and forgotten evenings keep them."""

    id: int  # of the listen, or of the one that a lone verdict came after; 0 for none
    station_id: int | None
    song_id: int
    at: float
    ending: str | None  # the listen's, or a lone verdict's occasion
    heard: float
    duration: float
    label: str | None
    unattended: int
    judged_at: float | None = None  # when a verdict was given during the listen
    excuse: str | None = None
    own_label: str | None = None  # the listen's, where `label` is a verdict's

    @property
    def is_listen(self) -> bool:
        return self.ending not in (Occasion.RECORDED, Occasion.MARKED)


class HistoryRows:
    def __init__(self, database: Database, listens: Listens, verdicts: Verdicts) -> None:
        self._db = database
        self._listens = listens
        self._verdicts = verdicts

    def latest(self, station_id: int, count: int, until: float = math.inf, marks: bool = True) -> list[HistoryEntry]:
        """Newest first. `marks` are the verdicts on songs that were not heard."""
        with self._db.snapshot():
            listens = self._listens.latest(station_id, count, until)
            during = self._verdicts.during(listen.id for listen in listens)
            lone = self._verdicts.without_listen(station_id, count, until, marks)
        keyed = [
            (
                (listen.started_at, listen.id, 0),
                HistoryEntry(listen.song_id, listen.started_at, listen, during.get(listen.id)),
            )
            for listen in listens
        ]
        keyed += [
            ((verdict.given_at, after, verdict.id), HistoryEntry(verdict.song_id, verdict.given_at, None, verdict))
            for after, verdict in lone
        ]
        keyed.sort(key=lambda pair: pair[0], reverse=True)
        return [entry for _, entry in keyed[:count]]

    def heard(self, station_id: int, count: int, until: float) -> list[Heard]:
        """Newest first: listens, and verdicts on songs that were heard elsewhere."""
        sql = f"""SELECT {SHOWN}, started_at, seconds FROM (
                SELECT * FROM (
                    SELECT song_id, started_at, {_SECONDS} AS seconds, id, 0 AS verdict_id FROM listens
                    WHERE station_id = ?1 AND started_at <= ?2 ORDER BY started_at DESC, id DESC LIMIT ?3)
                UNION ALL SELECT song_id, given_at, 0, after_listen, id FROM verdicts
                WHERE station_id = ?1 AND given_at <= ?2 AND occasion = 'recorded' AND label IS NOT NULL
            ) ORDER BY started_at DESC, id DESC, verdict_id DESC LIMIT ?3"""
        return list(map(Heard._make, self._db.rows(sql, [station_id, until, count])))

    def of_listen(self, listen_id: int) -> HistoryEntry | None:
        if listen := self._listens.get(listen_id):
            verdict = self._verdicts.during([listen_id]).get(listen_id)
            return HistoryEntry(listen.song_id, listen.started_at, listen, verdict)
        return None

    def _rows(self, condition: str = "1", values: Sequence[object] = ()) -> list[HistoryRow]:
        sql = f"SELECT * FROM {_ROWS} WHERE {condition} ORDER BY started_at, id, verdict_id"
        return [HistoryRow(*row[:-1]) for row in self._db.rows(sql, values)]

    def everything(self) -> list[HistoryRow]:
        """Oldest first."""
        return self._rows()

    def _add(self, row: HistoryRow) -> None:
        label = Label(row.label) if row.label else None
        verdict_label = label if label and label.deliberate else None
        own_label = (Label(row.own_label) if row.own_label else None) if verdict_label else label
        if not row.is_listen:
            verdict = Verdict(0, row.song_id, row.at, verdict_label, Occasion(str(row.ending)))
            self._verdicts.add(row.station_id, verdict, after_listen=row.id)
            return
        ending = Ending(row.ending) if row.ending else None
        excuse = Excuse(row.excuse) if row.excuse else None
        listen = Listen(row.id, row.song_id, row.at, ending, row.heard, row.duration, own_label, row.unattended, excuse)
        listen_id = self._listens.add(row.station_id, listen)
        if verdict_label:
            verdict = Verdict(0, row.song_id, row.judged_at or row.at, verdict_label, Occasion.PLAYING)
            self._verdicts.add(row.station_id, verdict, listen_id, listen_id)

    def merge(self, rows: Iterable[HistoryRow]) -> None:
        """Adds the rows that are not here yet. Those left by a deleted station go to the row's station."""
        with self._db.transaction() as connection:
            recordings = dict(self._db.rows("SELECT id, copy_of FROM songs WHERE copy_of IS NOT NULL"))
            here = {(recordings.get(row.song_id, row.song_id), row.at): row for row in self.everything()}
            for row in rows:
                if not (own := here.get((recordings.get(row.song_id, row.song_id), row.at))):
                    self._add(row)
                elif own.station_id is None and row.station_id is not None:
                    orphans = "SET station_id = ?1 WHERE station_id IS NULL AND song_id = ?2"
                    values = [row.station_id, own.song_id]
                    connection.execute(f"UPDATE listens {orphans} AND started_at = ?3", [*values, row.at])
                    connection.execute(
                        f"UPDATE verdicts {orphans} AND given_at = ?3", [*values, row.judged_at or row.at]
                    )
            self._db.announce(Topic.HISTORY)

    def last_heard_at(self) -> float | None:
        latest: float | None = self._db.column(f"SELECT max(started_at) FROM {_ROWS} WHERE {_IS_OVER}")[0]
        return latest

    def between(self, first: float, last: float) -> list[HistoryRow]:
        """What can be forgotten of a span of time, oldest first."""
        return self._rows(f"started_at BETWEEN ? AND ? AND {_IS_OVER}", [first, last])

    def take_out(self, first: float, last: float) -> list[HistoryRow]:
        """Deletes the rows of `between`, and returns them."""
        with self._db.transaction():
            taken = self.between(first, last)
            span = [first, last]
            self._db.write(Topic.HISTORY, f"DELETE FROM listens WHERE started_at BETWEEN ? AND ? AND {_IS_OVER}", span)
            self._db.write(
                Topic.HISTORY, "DELETE FROM verdicts WHERE given_at BETWEEN ? AND ? AND occasion = 'recorded'", span
            )
        return taken

    def put_back(self, rows: Sequence[HistoryRow]) -> None:
        """Those whose songs are still in the library."""
        with self._db.transaction():
            stations = set(self._db.column("SELECT id FROM stations"))
            songs = set(self._db.column("SELECT id FROM songs"))
            self.merge(
                row._replace(station_id=row.station_id if row.station_id in stations else None)
                for row in rows
                if row.song_id in songs
            )

"""Listens and verdicts: each apart, and together in order of time. Lists are newest first.

Every like and dislike is kept, and the latest on a recording stands.
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from playlistgen.domain import (
    Ending,
    Excuse,
    HistoryEntry,
    Label,
    Listen,
    Occasion,
    Topic,
    Verdict,
    is_full_play,
)
from playlistgen.store.database import AMONG, AMONG_COPIES, IS_PLAY, IS_SKIP, SHOWN, Database

_NEWEST_FIRST = "ORDER BY started_at DESC, id DESC"

_LATEST_VERDICT_FIRST = "ORDER BY given_at DESC, after_listen DESC, id DESC"

# What can be forgotten: not marks, and not the song that is playing.
_IS_OVER = "ending IS NOT 'marked' AND (ending IS NOT NULL OR id < (SELECT max(id) FROM listens))"
_ROWS = """(
    SELECT listens.id AS id, listens.station_id AS station_id, listens.song_id AS song_id, started_at, ending, heard,
        duration, coalesce(verdicts.label, listens.label), unattended, given_at, excuse,
        iif(verdicts.label IS NULL, NULL, listens.label), source, import_id, 0 AS verdict_id
    FROM listens LEFT JOIN verdicts ON listen_id = listens.id
    UNION ALL SELECT after_listen, station_id, song_id, given_at, occasion, 0.0,
        0.0, label, 0, NULL, NULL, NULL, '', NULL, id
    FROM verdicts WHERE listen_id IS NULL)"""
_SECONDS = "iif(ending IS NULL, duration, heard)"


@lru_cache(maxsize=2048)  # a station reads the same thousand after every song
def _listen(
    id_: int, song_id: int, at: float, ending: str | None, heard: float, duration: float, label: str | None,
    unattended: int, excuse: str | None, source: str,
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
        source,
    )


def _of_station(station_id: int | None) -> str:
    return "1" if station_id is None else f"station_id = {int(station_id)}"


class Listens:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, condition: str, values: Sequence[object]) -> list[Listen]:
        sql = f"""SELECT id, {SHOWN}, started_at, ending, heard, duration, label, unattended, excuse, source
            FROM listens WHERE {SHOWN} AND {condition}"""
        return list(starmap(_listen, self._db.rows(sql, values)))

    def get(self, listen_id: int) -> Listen | None:
        return next(iter(self._select("id = ?", [listen_id])), None)

    def latest(self, station_id: int | None, count: int, until: float) -> list[Listen]:
        """Of one station, or of all."""
        condition = f"{_of_station(station_id)} AND started_at <= ? {_NEWEST_FIRST} LIMIT ?"
        return self._select(condition, [until, count])

    def stations_of(self, listen_ids: Iterable[int]) -> dict[int, int | None]:
        return dict(
            self._db.rows(f"SELECT id, station_id FROM listens WHERE id {AMONG}", [json.dumps(list(listen_ids))])
        )

    def last_id(self) -> int:
        return int(self._db.column("SELECT coalesce(max(id), 0) FROM listens")[0])

    def outcomes(self, after_id: int, last_id: int) -> Iterator[tuple[int, int, float, int, bool]]:
        """(id, song, time, outcome, chosen). The outcome is 1 for a play, -1 for a skip, and otherwise 0."""
        sql = f"""SELECT id, {SHOWN}, started_at, CASE label WHEN 'played' THEN 1 WHEN 'skipped' THEN -1 ELSE 0 END,
            source NOT IN ('', 'station') FROM listens WHERE id > ? AND id <= ? ORDER BY id"""
        return self._db.stream(sql, [after_id, last_id])

    def excused(self) -> list[tuple[int, int, int]]:
        """(song, plays, skips) of those that were to teach nothing, as with guests."""
        sql = f"""SELECT {SHOWN}, count(*) FILTER (WHERE {IS_PLAY}), count(*) FILTER (WHERE {IS_SKIP})
            FROM listens WHERE excuse IS NOT NULL AND label IS NULL GROUP BY 1"""
        return self._db.rows(sql)

    def labelled(self, station_id: int, count: int, longest_run: int) -> list[Listen]:
        """Plays and skips, without those that were queued, or came late in an unattended run."""
        condition = f"""station_id = ? AND label IS NOT NULL AND unattended <= ? AND source != 'queue'
            {_NEWEST_FIRST} LIMIT ?"""
        return self._select(condition, [station_id, longest_run, count])

    def add(self, station_id: int | None, listen: Listen, import_id: int | None = None) -> int:
        """Under its own id, or a new one if that is 0. Returns the id."""
        sql = """INSERT INTO listens (id, station_id, song_id, started_at, duration, source, import_id)
            VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)"""
        values = [listen.id, station_id, listen.song_id, listen.started_at, listen.duration, listen.source, import_id]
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
        """Those that have not been withdrawn, without likes of queued songs, which do not steer a station."""
        condition = """station_id = ? AND label IS NOT NULL
            AND NOT (label = 'liked' AND EXISTS (SELECT 1 FROM listens WHERE id = listen_id AND source = 'queue'))"""
        found = self._select("id", f"{condition} {_LATEST_VERDICT_FIRST}", [station_id])
        return [verdict for _, verdict in found]

    def given_on(self, station_id: int, song_id: int) -> list[Verdict]:
        """On any copy of the recording."""
        condition = f"+station_id = ? AND label IS NOT NULL AND song_id {AMONG_COPIES} {_LATEST_VERDICT_FIRST}"
        return [verdict for _, verdict in self._select("id", condition, [station_id, f"[{song_id}]"])]

    def during(self, listen_ids: Iterable[int]) -> dict[int, Verdict]:
        condition = f"listen_id {AMONG}"
        return dict(self._select("listen_id", condition, [json.dumps(list(listen_ids))]))

    def without_listen(
        self, station_id: int | None, count: int, until: float, marks: bool
    ) -> list[tuple[int, int | None, Verdict]]:
        """Each with the id of the listen that it came after, and that of its station."""
        condition = f"""{_of_station(station_id)} AND given_at <= ? AND listen_id IS NULL AND label IS NOT NULL
            AND (? OR occasion != 'marked') {_LATEST_VERDICT_FIRST} LIMIT ?"""
        values = [until, marks, count]
        stations = self._db.column(f"SELECT station_id FROM verdicts WHERE {SHOWN} AND {condition}", values)
        found = self._select("after_listen", condition, values)
        return [(after, station, verdict) for station, (after, verdict) in zip(stations, found, strict=True)]

    def liked_songs(self) -> list[int]:
        """Those whose latest verdict, on any station, is a like. Marks made in tuning are about one station only."""
        sql = f"""SELECT {SHOWN}, label, max(given_at) FROM verdicts WHERE label IS NOT NULL AND occasion != 'marked'
            GROUP BY 1"""
        return [song_id for song_id, label, _ in self._db.rows(sql) if label == Label.LIKED]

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
    source: str = ""
    import_id: int | None = None

    @property
    def is_listen(self) -> bool:
        return self.ending not in (Occasion.RECORDED, Occasion.MARKED)


class HistoryRows:
    def __init__(self, database: Database, listens: Listens, verdicts: Verdicts) -> None:
        self._db = database
        self._listens = listens
        self._verdicts = verdicts

    def latest(
        self, station_id: int | None, count: int, until: float = math.inf, marks: bool = True
    ) -> list[HistoryEntry]:
        """Newest first, of one station or of all. `marks` are the verdicts on songs that were not heard."""
        with self._db.snapshot():
            listens = self._listens.latest(station_id, count, until)
            stations = self._listens.stations_of(listen.id for listen in listens)
            during = self._verdicts.during(listen.id for listen in listens)
            lone = self._verdicts.without_listen(station_id, count, until, marks)
        keyed = [
            (
                (listen.started_at, listen.id, 0),
                HistoryEntry(listen.song_id, listen.started_at, listen, during.get(listen.id), stations[listen.id]),
            )
            for listen in listens
        ]
        keyed += [
            (
                (verdict.given_at, after, verdict.id),
                HistoryEntry(verdict.song_id, verdict.given_at, None, verdict, station),
            )
            for after, station, verdict in lone
        ]
        keyed.sort(key=lambda pair: pair[0], reverse=True)
        return [entry for _, entry in keyed[:count]]

    def heard(self, station_id: int, count: int, until: float) -> list[tuple[int, float, float]]:
        """(song, time, seconds), newest first, of listens and of verdicts on songs that were heard elsewhere.

        A song that is playing counts with all its seconds.
        """
        listens = f"""SELECT started_at, id, 0, {SHOWN}, {_SECONDS} FROM listens
            WHERE station_id = ? AND started_at <= ? {_NEWEST_FIRST} LIMIT ?"""
        verdicts = f"""SELECT given_at, after_listen, id, {SHOWN}, 0 FROM verdicts
            WHERE station_id = ? AND given_at <= ? AND occasion = 'recorded' AND label IS NOT NULL
            {_LATEST_VERDICT_FIRST} LIMIT ?"""
        rows = [row for sql in (listens, verdicts) for row in self._db.rows(sql, [station_id, until, count])]
        rows.sort(reverse=True)
        return [(song_id, at, seconds) for at, _, _, song_id, seconds in rows[:count]]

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
        listen = Listen(
            row.id, row.song_id, row.at, ending, row.heard, row.duration, own_label, row.unattended, excuse, row.source
        )
        listen_id = self._listens.add(row.station_id, listen, row.import_id)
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
        """Those whose songs are still in the library, and whose imports have not been undone."""
        with self._db.transaction():
            stations = set(self._db.column("SELECT id FROM stations"))
            songs = set(self._db.column("SELECT id FROM songs"))
            imports = {None, *self._db.column("SELECT id FROM imports")}
            self.merge(
                row._replace(station_id=row.station_id if row.station_id in stations else None)
                for row in rows
                if row.song_id in songs and row.import_id in imports
            )

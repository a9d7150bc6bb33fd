"""Songs: reading them, and their state."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from playlistgen.domain import (
    STORED_FIELDS,
    FeatureSource,
    Song,
    Status,
    Topic,
)
from playlistgen.store.columns import HISTORY
from playlistgen.store.database import Database

_JOINED = "songs JOIN files ON files.id = file_id"
_STATUS = "iif(online, status, 'offline')"
_DERIVED = HISTORY | {
    "id": "songs.id",
    "path": "relative",
    "status": _STATUS,
    "reason": "iif(online, reason, 'the file is not there at the moment, or only in the cloud')",
}
_SONG = f"""SELECT folders.path, {", ".join(_DERIVED.get(name, name) for name in STORED_FIELDS)}
    FROM {_JOINED} JOIN folders ON folders.id = folder_id"""


class CatalogRow(NamedTuple):
    """What picking songs needs to know of each."""

    id: int
    recording: int
    status: str
    duration: float
    artist: str
    album: str
    energy: int  # 0 if it is not known


class SongLocation(NamedTuple):
    id: int
    path: str
    depth: int  # how many names the path has below its music folder
    duration: float


class Identity(NamedTuple):
    """What a song can be known by in another library."""

    id: int
    folder: str
    relative: str
    fingerprint: str
    title: str
    artist: str
    album: str
    duration: float
    start: float
    end: float | None


def _song(row: Any) -> Song:
    values = dict(zip(STORED_FIELDS, row[1:], strict=True))
    values["path"] = Path(os.fsdecode(row[0]), os.fsdecode(values["path"]))
    values["status"] = Status(values["status"])
    return Song(**values)


class Songs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, ids: Iterable[int]) -> list[Song]:
        """In the order asked for; unknown ids are left out."""
        wanted = [int(id_) for id_ in ids]
        rows = self._db.rows(f"{_SONG} WHERE songs.id IN (SELECT value FROM json_each(?))", [json.dumps(wanted)])
        by_id = {song.id: song for song in map(_song, rows)}
        return [by_id[id_] for id_ in wanted if id_ in by_id]

    def in_file(self, folder_id: int, relative: str) -> list[int]:
        sql = f"SELECT songs.id FROM {_JOINED} WHERE folder_id = ? AND relative = ? ORDER BY start"
        return self._db.column(sql, [folder_id, os.fsencode(relative)])

    def locations(self) -> list[SongLocation]:
        sql = f"""SELECT songs.id, path, relative, duration FROM {_JOINED}
            JOIN folders ON folders.id = folder_id ORDER BY start"""
        return [
            SongLocation(
                id_, os.path.normpath(os.fsdecode(os.path.join(folder, relative))), relative.count(b"/") + 1, duration
            )
            for id_, folder, relative, duration in self._db.rows(sql)
        ]

    def identities(self, after_id: int = 0) -> list[Identity]:
        sql = f"""SELECT songs.id, path, relative, fingerprint, title, artist, album, duration, start, end
            FROM {_JOINED} JOIN folders ON folders.id = folder_id WHERE songs.id > ? ORDER BY 1"""
        return [Identity(r[0], os.fsdecode(r[1]), os.fsdecode(r[2]), *r[3:]) for r in self._db.rows(sql, [after_id])]

    def with_status(self, status: Status) -> list[int]:
        return self._db.column(f"SELECT songs.id FROM {_JOINED} WHERE {_STATUS} = ? ORDER BY 1", [status])

    def failed_among(self, file_ids: Sequence[int]) -> list[int]:
        sql = "SELECT id FROM songs WHERE status = 'failed' AND +file_id IN (SELECT value FROM json_each(?))"
        return self._db.column(sql, [json.dumps(file_ids)])

    def total_duration(self, song_ids: Sequence[int]) -> float:
        sql = "SELECT total(duration) FROM json_each(?) JOIN songs ON songs.id = value"
        return float(self._db.column(sql, [json.dumps(list(song_ids))])[0])

    def any(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM songs LIMIT 1"))

    def count_unheard(self) -> int:
        sql = f"SELECT count(*) FROM {_JOINED} WHERE online AND energy IS NULL AND status IN ('ready', 'pending')"
        return int(self._db.column(sql)[0])

    def count_by_status(self) -> dict[Status, int]:
        rows = self._db.rows(f"SELECT {_STATUS}, count(*) FROM {_JOINED} GROUP BY 1")
        return dict.fromkeys(Status, 0) | {Status(status): count for status, count in rows}

    def count_in_folder(self, folder_id: int) -> int:
        return int(self._db.column(f"SELECT count(*) FROM {_JOINED} WHERE folder_id = ?", [folder_id])[0])

    def changed_since(self, revision: int) -> Iterator[CatalogRow]:
        sql = f"""SELECT songs.id, coalesce(copy_of, songs.id), {_STATUS}, duration, artist_key,
            iif(album_key = '', '', album_key || char(10) || iif(album_artist_key = '', folder_key, album_artist_key)),
            coalesce(energy, 0) FROM {_JOINED} WHERE revision > ? ORDER BY 1"""
        return map(CatalogRow._make, self._db.stream(sql, [revision]))

    def to_analyse(self, sources: Sequence[FeatureSource], analyser: int) -> list[tuple[int, str]]:
        """(id, album or folder) of the online songs that are new, lack a source, or met an older analyser."""
        lacks = "NOT EXISTS (SELECT 1 FROM descriptors WHERE song_id = songs.id AND source = ? AND version = ?)"
        sql = f"""SELECT songs.id, folder_key || album_key FROM {_JOINED} WHERE online AND (
            status = 'pending' OR analyser < ? OR status = 'ready' AND ({" OR ".join([lacks] * len(sources))})
        ) ORDER BY 1"""
        keys = [value for source in sources for value in (source.name, source.version)]
        return self._db.rows(sql, [analyser, *keys])

    def needed_by_stations(self) -> list[int]:
        """Pending songs that a station is waiting for: seeds, and songs heard or judged lately."""
        sql = f"""SELECT songs.id FROM {_JOINED} WHERE status = 'pending' AND online AND songs.id IN (
            SELECT song_id FROM seeds
            UNION SELECT * FROM (SELECT song_id FROM listens ORDER BY started_at DESC LIMIT 50)
            UNION SELECT * FROM (SELECT song_id FROM verdicts ORDER BY id DESC LIMIT 50))"""
        return self._db.column(sql)

    def _update(self, song_id: int, fields: dict[str, object]) -> None:
        with self._db.transaction() as connection:
            fields = fields | {"revision": self._db.announce(Topic.SONGS)}
            assignments = ", ".join(f"{name} = ?" for name in fields)
            connection.execute(f"UPDATE songs SET {assignments} WHERE id = ?", [*fields.values(), song_id])

    def set_status(self, song_id: int, status: Status, reason: str = "", analyser: int = 0) -> None:
        self._update(song_id, {"status": status, "reason": reason, "analyser": analyser})

    def set_measures(self, song_id: int, tempo: float | None, loudness: float | None) -> None:
        """A BPM tag wins over this tempo."""
        self._update(song_id, {"measured_tempo": tempo, "loudness": loudness})

    def backdate(self, added: Mapping[int, float]) -> None:
        """The songs have been in the library since these times, if those are earlier."""
        with self._db.transaction() as connection:
            sql = "UPDATE songs SET listed_at = min(coalesce(listed_at, ?2), ?2) WHERE id = ?1"
            connection.executemany(sql, added.items())
            self._db.announce(Topic.RATINGS)

    def set_heard(self, song_id: int, words: Sequence[str], energy: int | None) -> None:
        self._update(song_id, {"heard": " ".join(words), "energy": energy})

    def possible_copies(self, song_id: int, fingerprint: str, seconds: float) -> list[tuple[int, str]]:
        """(id, fingerprint) of ready songs about as long: those with its audio or title, and the nearest in length."""
        others = f"""SELECT songs.id, fingerprint FROM own CROSS JOIN {_JOINED}
            WHERE status = 'ready' AND songs.id != ?1 AND duration BETWEEN length - ?3 AND length + ?3"""
        sql = f"""WITH own(name, length) AS (SELECT title_key, duration FROM songs WHERE id = ?1)
            SELECT * FROM ({others} AND (fingerprint = ?2 OR title_key = name) LIMIT 20)
            UNION SELECT * FROM ({others} ORDER BY abs(duration - length) LIMIT 100)"""
        return self._db.rows(sql, [song_id, fingerprint, seconds])

    def copies(self, song_id: int) -> list[int]:
        """Every copy of the song's recording, itself included."""
        sql = """WITH own(recording) AS (SELECT coalesce(copy_of, id) FROM songs WHERE id = ?)
            SELECT id FROM songs, own WHERE id = recording UNION SELECT id FROM songs, own WHERE copy_of = recording"""
        return self._db.column(sql, [song_id])

    def link(self, song_id: int, original_id: int) -> None:
        """Makes the song a copy of the other's recording."""
        for recording in self._db.column("SELECT coalesce(copy_of, id) FROM songs WHERE id = ?", [original_id]):
            for copy in [song_id, *self._db.column("SELECT id FROM songs WHERE copy_of = ?", [song_id])]:
                self.set_recording(copy, recording)

    def set_recording(self, song_id: int, recording: int) -> None:
        self._update(song_id, {"copy_of": None if recording == song_id else recording})

    def detach(self, song_id: int) -> None:
        """Unlinks the song from its copies, after its audio has changed."""
        with self._db.transaction():
            copies: Sequence[int] = self._db.column("SELECT id FROM songs WHERE copy_of = ?", [song_id])
            for copy in copies:
                self.set_recording(copy, copies[0])
            self.set_recording(song_id, song_id)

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
from playlistgen.store.database import ALBUM, AMONG, SHOWN, Database

_JOINED = "songs JOIN files ON files.id = file_id"
_LISTED = "listed_songs AS songs JOIN files ON files.id = file_id"
_STATUS = "iif(online, status, 'offline')"
_DERIVED = {
    "id": "songs.id",
    "path": "relative",
    "status": _STATUS,
    "reason": """iif(online, reason, iif(gone, 'no file here is known to hold it',
        'the file is not there at the moment, or only in the cloud'))""",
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
    tempo: float  # the same


class ExportedSong(NamedTuple):
    id: int
    file_id: int
    hidden: bool
    fingerprint: str
    title: str
    artist: str
    album: str
    duration: float
    start: float
    end: float | None
    listed_at: float | None
    file_tags: str | None
    folder: bytes
    path: bytes


def _song(row: Any) -> Song:
    values = dict(zip(STORED_FIELDS, row[1:], strict=True))
    values["path"] = Path(os.fsdecode(row[0]), os.fsdecode(values["path"]))
    values["status"] = Status(values["status"])
    return Song(**values)


def stand_ins(database: Database, song_ids: Iterable[int]) -> dict[int, int]:
    """For those of the songs that are not listed, the copy that is, or 0."""
    if not database.rows("SELECT 1 FROM songs WHERE shown_as IS NOT NULL LIMIT 1"):
        return {}
    sql = f"SELECT id, shown_as FROM songs WHERE +shown_as IS NOT NULL AND id {AMONG}"
    return dict(database.rows(sql, [json.dumps(list(song_ids))]))


class Songs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, ids: Iterable[int]) -> list[Song]:
        """In the order asked for. For one that is not listed, the copy that is; if there is none, it is left out."""
        return self.as_stored(self.shown(ids))

    def as_stored(self, ids: Iterable[int]) -> list[Song]:
        """Whether they are listed or not."""
        wanted = [int(id_) for id_ in ids]
        by_id = {
            song.id: song for song in map(_song, self._db.rows(f"{_SONG} WHERE songs.id {AMONG}", [json.dumps(wanted)]))
        }
        return [by_id[id_] for id_ in wanted if id_ in by_id]

    def shown(self, ids: Iterable[int]) -> list[int]:
        """For each, the id of the song that is listed in its place: mostly its own, and 0 for none."""
        wanted = [int(id_) for id_ in ids]
        others = stand_ins(self._db, wanted)
        return [others.get(id_, id_) for id_ in wanted]

    def in_file(self, folder_id: int, relative: str) -> list[int]:
        sql = f"SELECT songs.id FROM {_JOINED} WHERE folder_id = ? AND relative = ? ORDER BY start"
        return self._db.column(sql, [folder_id, os.fsencode(relative)])

    def of_files(self, file_ids: Iterable[int]) -> list[int]:
        sql = f"SELECT id FROM songs WHERE file_id {AMONG} ORDER BY file_id, start"
        return self._db.column(sql, [json.dumps(list(file_ids))])

    def for_export(self) -> Iterator[ExportedSong]:
        sql = f"""SELECT songs.{", ".join(ExportedSong._fields[:-2])}, folders.path,
            (SELECT path FROM places WHERE places.file_id = files.id ORDER BY id DESC)
            FROM {_JOINED} JOIN folders ON folders.id = folder_id ORDER BY 1"""
        return map(ExportedSong._make, self._db.rows(sql))

    def with_status(self, *statuses: Status) -> list[int]:
        """Those of the first status first."""
        sql = f"SELECT songs.id FROM {_LISTED} WHERE instr(?1, {_STATUS}) ORDER BY instr(?1, {_STATUS}), 1"
        return self._db.column(sql, [" ".join(statuses)])

    def failed_among(self, file_ids: Sequence[int]) -> list[int]:
        sql = f"SELECT id FROM songs WHERE status = 'failed' AND +file_id {AMONG}"
        return self._db.column(sql, [json.dumps(file_ids)])

    def total_duration(self, song_ids: Sequence[int]) -> float:
        sql = "SELECT total(duration) FROM json_each(?) JOIN songs ON songs.id = value"
        return float(self._db.column(sql, [json.dumps(list(song_ids))])[0])

    def any(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM listed_songs LIMIT 1"))

    def any_in(self, folder_key: str, present_only: bool = False) -> bool:
        """Whether any song, listed or not, lies in a folder whose key holds that text."""
        sql = f"SELECT 1 FROM {_JOINED} WHERE instr(folder_key, ?) AND online >= ? LIMIT 1"
        return bool(self._db.rows(sql, [folder_key, present_only]))

    def files_by_folder(self) -> list[tuple[str, int]]:
        """How many are listed, by the folder's key."""
        return self._db.rows("SELECT folder_key, count(DISTINCT file_id) FROM listed_songs GROUP BY 1")

    def count_unheard(self) -> int:
        sql = f"SELECT count(*) FROM {_JOINED} WHERE online AND energy IS NULL AND status IN ('ready', 'pending')"
        return int(self._db.column(sql)[0])

    def last_id(self) -> int:
        return int(self._db.column("SELECT coalesce(max(id), 0) FROM songs")[0])

    def newest(self, count: int) -> list[int]:
        """The ids of those that were added last, the latest first."""
        return self._db.column("SELECT id FROM listed_songs ORDER BY added DESC, id DESC LIMIT ?", [count])

    def count_by_status(self) -> dict[Status, int]:
        rows = self._db.rows(f"SELECT {_STATUS}, count(*) FROM {_LISTED} GROUP BY 1")
        return dict.fromkeys(Status, 0) | {Status(status): count for status, count in rows}

    def count_in_folder(self, folder_id: int) -> int:
        return int(self._db.column(f"SELECT count(*) FROM {_LISTED} WHERE folder_id = ?", [folder_id])[0])

    def changed_since(self, revision: int) -> Iterator[CatalogRow]:
        """The folder of a song without tags stands for its album."""
        sql = f"""SELECT songs.id, recording, {_STATUS}, duration, artist_key,
            iif(album_key = '', iif(artist_key = '', folder_key, ''), {ALBUM}),
            coalesce(energy, 0), coalesce(bpm, measured_tempo, 0) FROM {_LISTED} WHERE revision > ? ORDER BY 1"""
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
            SELECT {SHOWN} FROM seeds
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

    def without_fingerprint(self) -> list[int]:
        return self._db.column(f"SELECT songs.id FROM {_JOINED} WHERE fingerprint = '' AND online")

    def copy_analysis(self, song_id: int, twin_id: int) -> None:
        """From a song with the very same audio, if that is analysed."""
        columns = ("status", "reason", "analyser", "measured_tempo", "loudness", "heard", "energy")
        with self._db.transaction():
            for row in self._db.rows(
                f"SELECT {', '.join(columns)} FROM songs WHERE id = ? AND status = 'ready'", [twin_id]
            ):
                self._update(song_id, dict(zip(columns, row, strict=True)))
                sql = """REPLACE INTO descriptors
                    SELECT NULL, ?, source, version, vector FROM descriptors WHERE song_id = ?"""
                self._db.write(Topic.DESCRIPTORS, sql, [song_id, twin_id])
                self._db.rows(
                    "REPLACE INTO sketches SELECT ?, samples FROM sketches WHERE song_id = ?", [song_id, twin_id]
                )

"""Songs: their tags, their state, and finding them."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from playlistgen.domain import (
    SONG_FIELDS,
    STORED_FIELDS,
    FeatureSource,
    FieldKind,
    Ints,
    Song,
    SongField,
    Status,
    Tags,
    Topic,
    UnknownWordError,
    fold,
    shown_path,
)
from playlistgen.store.database import Database
from playlistgen.store.search import compile_search
from playlistgen.store.tables.listens import IS_PLAY, IS_SKIP

_JOINED = "songs JOIN files ON files.id = file_id"
_STATUS = "iif(online, status, 'offline')"
_DERIVED = {
    "id": "songs.id",
    "path": "relative",
    "status": _STATUS,
    "reason": "iif(online, reason, 'the file is not there at the moment')",
}
_SONG = f"""SELECT folders.path, {", ".join(_DERIVED.get(name, name) for name in STORED_FIELDS)}
    FROM {_JOINED} JOIN folders ON folders.id = folder_id"""
_TEXT_TAGS = [f.name for f in SONG_FIELDS if f.kind is FieldKind.TEXT and f.name in Tags.__dataclass_fields__]
_COUNTED = {"plays": IS_PLAY, "skips": IS_SKIP}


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


class BrowsedSong(NamedTuple):
    """What browsing needs to know of each song."""

    id: int
    matches: bool
    album: str
    album_artist: str
    artist: str
    composer: str
    compilation: bool
    year: int | None
    disc: int | None
    track: int | None
    start: float
    root: str  # its music folder
    relative: str


def _song(row: Any) -> Song:
    values = dict(zip(STORED_FIELDS, row[1:], strict=True))
    values["path"] = Path(os.fsdecode(row[0]), os.fsdecode(values["path"]))
    values["status"] = Status(values["status"])
    return Song(**values)


def _sort_key(field: SongField) -> str:
    """A song whose key is empty, NULL or 0 has no rank."""
    if field.kind is FieldKind.COUNT:
        return f"1 + (SELECT count(*) FROM listens WHERE song_id = songs.id AND {_COUNTED[field.name]})"
    return f"{field.name}_key" if field.kind is FieldKind.TEXT else field.name


class Songs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, ids: Iterable[int]) -> list[Song]:
        """In the order asked for; unknown ids are left out."""
        wanted = [int(id_) for id_ in ids]
        rows = self._db.rows(f"{_SONG} WHERE songs.id IN (SELECT value FROM json_each(?))", [json.dumps(wanted)])
        by_id = {song.id: song for song in map(_song, rows)}
        return [by_id[id_] for id_ in wanted if id_ in by_id]

    def _numbers(self, sql: str, values: Sequence[object] = ()) -> Ints:
        """From one row of them between commas, which is several times quicker than a row for each."""
        return np.fromstring(self._db.column(sql, values)[0] or "", np.int64, sep=",")

    def _compiled(self, search: str) -> tuple[str, list[object]]:
        """What is no word for a sound may still be part of a title."""
        try:
            return compile_search(search)
        except UnknownWordError:
            condition, values = compile_search(search, tags_only=True)
            if self._db.rows(f"SELECT 1 FROM songs WHERE {condition} LIMIT 1", values):
                return condition, values
            raise

    def matching(self, search: str) -> Ints:
        """Ids, in no order."""
        condition, values = self._compiled(search)
        return self._numbers(f"SELECT group_concat(id) FROM songs WHERE {condition}", values)

    def in_album_order(self) -> Ints:
        order = "album_key, iif(album_artist_key = '', folder_key, album_artist_key), disc, track, title_key, id"
        return self._numbers(f"SELECT group_concat(id) FROM (SELECT id FROM songs ORDER BY {order})")

    def ranks(self, by: SongField) -> tuple[Ints, Ints]:
        """Ids, and their ranks from 1. Equal values share a rank."""
        sql = f"""SELECT group_concat(ids, ',0,') FROM (SELECT {_sort_key(by)} AS key, group_concat(id) AS ids
            FROM songs WHERE +key NOT IN ('', 0) GROUP BY key ORDER BY key)"""
        listed = self._numbers(sql)
        return listed[listed > 0], 1 + np.cumsum(listed == 0)[listed > 0]

    def for_browsing(self, search: str) -> list[BrowsedSong]:
        condition, values = self._compiled(search)
        sql = f"""SELECT songs.id, {condition}, album, album_artist, artist, composer, compilation, year, disc, track,
            start, path, relative FROM {_JOINED} JOIN folders ON folders.id = folder_id"""
        rows = self._db.rows(sql, values)
        return [BrowsedSong._make((*row[:-2], os.fsdecode(row[-2]), os.fsdecode(row[-1]))) for row in rows]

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

    def genres(self) -> list[str]:
        tags = self._db.column("SELECT DISTINCT genre FROM songs WHERE genre != ''")
        return [genre for _, genre in sorted({fold(g): g for tag in tags for g in tag.split("; ")}.items())]

    def any(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM songs LIMIT 1"))

    def count_unheard(self) -> int:
        sql = f"SELECT count(*) FROM {_JOINED} WHERE online AND energy IS NULL AND status IN ('ready', 'pending')"
        return int(self._db.column(sql)[0])

    def count_by_status(self) -> dict[Status, int]:
        rows = self._db.rows(f"SELECT {_STATUS}, count(*) FROM {_JOINED} GROUP BY 1")
        return dict.fromkeys(Status, 0) | {Status(status): count for status, count in rows}

    def changed_since(self, revision: int) -> list[CatalogRow]:
        sql = f"""SELECT songs.id, coalesce(copy_of, songs.id), {_STATUS}, duration, artist_key,
            iif(album_key = '', '', album_key || char(10) || iif(album_artist_key = '', folder_key, album_artist_key)),
            coalesce(energy, 0) FROM {_JOINED} WHERE revision > ? ORDER BY 1"""
        return list(map(CatalogRow._make, self._db.rows(sql, [revision])))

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

    def save(self, song_id: int | None, file_id: int, path: Path, relative: str, tags: Tags) -> int:
        """Retags a song, or without an id lists one as pending."""
        fields: dict[str, object] = asdict(tags)
        keys = {f"{name}_key": fold(getattr(tags, name)) for name in _TEXT_TAGS}
        words = "\n".join([*keys.values(), str(tags.year or ""), fold(shown_path(relative))])
        folder = fold(shown_path(path.parent.as_posix())) + "/"
        with self._db.transaction() as connection:
            fields |= keys | {"words": words, "folder_key": folder, "revision": self._db.announce(Topic.SONGS)}
            if song_id:
                self._update(song_id, fields)
                return song_id
            fields |= {"file_id": file_id, "status": Status.PENDING}
            sql = f"INSERT INTO songs ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
            return connection.execute(sql, list(fields.values())).lastrowid or 0

    def _update(self, song_id: int, fields: dict[str, object]) -> None:
        with self._db.transaction() as connection:
            fields = fields | {"revision": self._db.announce(Topic.SONGS)}
            assignments = ", ".join(f"{name} = ?" for name in fields)
            connection.execute(f"UPDATE songs SET {assignments} WHERE id = ?", [*fields.values(), song_id])

    def set_status(self, song_id: int, status: Status, reason: str = "", analyser: int = 0) -> None:
        self._update(song_id, {"status": status, "reason": reason, "analyser": analyser})

    def set_measures(self, song_id: int, tempo: float | None, loudness: float | None, bpm: float | None = None) -> None:
        """`bpm` is the tag's, and wins."""
        self._update(song_id, {"measured_tempo": tempo, "loudness": loudness, "bpm": bpm})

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

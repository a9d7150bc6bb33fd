"""Writing a song's tags, with the listener's corrections laid over them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from playlistgen.domain import CORRECTABLE, SONG_FIELDS, FieldKind, Status, Tags, Topic, fold, search_key, shown_path
from playlistgen.store.database import AMONG, AMONG_COPIES, Database

TagValue = str | int | None

_TEXT_TAGS = [f.name for f in SONG_FIELDS if f.kind is FieldKind.TEXT and f.name in Tags.__dataclass_fields__]
_COLUMNS = {name: f"tag_{name}" if name in ("rating", "plays") else name for name in Tags.__dataclass_fields__}

_OF_THE_ALBUM = ("album", "album_artist", "year", "disc", "track")
_OF_THE_TRACK = ("title", "track", "movement")


class Correction(NamedTuple):
    value: TagValue
    in_file: TagValue


class _Copy(NamedTuple):
    album: str  # the search key of its file's
    duration: float


def _columns(tags: Tags, path: Path, relative: str) -> dict[str, object]:
    values = {column: getattr(tags, name) for name, column in _COLUMNS.items()}
    values |= {name: search_key(value) for name, value in values.items() if name.endswith("_sort")}
    keys = {f"{name}_key": search_key(getattr(tags, name)) for name in _TEXT_TAGS}
    words = "\n".join([*filter(None, keys.values()), str(tags.year or ""), search_key(shown_path(relative))])
    return values | keys | {"words": words, "folder_key": fold(shown_path(path.parent.as_posix())) + "/"}


def _corrected(tags: Tags, corrections: Mapping[str, Any], path: Path, relative: str) -> dict[str, object]:
    """The columns of a song. They keep what the file says, for when a correction is taken back."""
    in_file = {name: getattr(tags, name) for name in corrections}
    sort_tags: dict[str, Any] = {
        f"{name}_sort": "" for name in corrections if f"{name}_sort" in _COLUMNS
    }  # of the wrong name
    return _columns(replace(tags, **corrections, **sort_tags), path, relative) | {
        "file_tags": json.dumps(in_file) if in_file else None,
        "file_title_key": search_key(tags.title) if "title" in in_file else None,
    }


def _reaches(name: str, source: _Copy, song: _Copy, corrected_album: TagValue) -> bool:
    """Whether a correction that was made on one copy of a recording holds for another."""
    if name in _OF_THE_ALBUM and source.album and song.album not in ("", source.album, corrected_album):
        return False
    return name not in _OF_THE_TRACK or abs(source.duration - song.duration) <= 0.1 * song.duration


class SongTags:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, song_id: int | None, file_id: int, path: Path, relative: str, tags: Tags) -> int:
        """Retags a song, or without an id lists one as pending. `tags` are the file's."""
        with self._db.transaction() as connection:
            if tags.rating or tags.plays or song_id:
                self._db.announce(Topic.RATINGS)
            self._db.announce(Topic.TAGS)
            corrections = self._reaching(song_id, tags) if song_id else []
            fields = _corrected(tags, {name: value for _, name, value in corrections}, path, relative)
            fields["revision"] = self._db.announce(Topic.SONGS)
            if song_id:
                assignments = ", ".join(f"{name} = ?" for name in fields)
                connection.execute(f"UPDATE songs SET {assignments} WHERE id = ?", [*fields.values(), song_id])
                return song_id
            fields |= {"file_id": file_id, "status": Status.PENDING, "listed_at": self._db.now()}
            sql = f"INSERT INTO songs ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
            return connection.execute(sql, list(fields.values())).lastrowid or 0

    def _reaching(self, song_id: int, tags: Tags) -> list[tuple[int, str, TagValue]]:
        """(song, name, value) of the corrections that hold for a song with these tags. The last of a name wins."""
        sql = f"""SELECT song_id, field, value, coalesce(json_extract(file_tags, '$.album'), album), album, duration
            FROM corrections JOIN songs ON id = song_id WHERE song_id {AMONG_COPIES} ORDER BY song_id = ?2, song_id"""
        song = _Copy(search_key(tags.album), tags.duration)
        return [
            (id_, name, json.loads(value))
            for id_, name, value, in_file, album, duration in self._db.rows(sql, [f"[{song_id}]", song_id])
            if id_ == song_id or _reaches(name, _Copy(search_key(in_file), duration), song, search_key(album))
        ]

    def _in_file(self, song_id: int) -> tuple[int, Path, str, Tags]:
        """The arguments with which it was saved."""
        sql = f"""SELECT file_id, path, relative, file_tags, {", ".join(_COLUMNS.values())} FROM songs
            JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id WHERE songs.id = ?"""
        ((file_id, folder, relative, file_tags, *stored),) = self._db.rows(sql, [song_id])
        tags = Tags(**dict(zip(_COLUMNS, stored, strict=True)) | json.loads(file_tags or "{}"))
        return file_id, Path(os.fsdecode(folder), os.fsdecode(relative)), os.fsdecode(relative), tags

    def save_again(self, song_id: int) -> None:
        """After its path or its corrections have changed."""
        self.save(song_id, *self._in_file(song_id))

    def follow_corrections(self, song_ids: Iterable[int]) -> list[int]:
        """After the songs were joined or parted. Returns those that this concerns."""
        sql = f"""SELECT id FROM songs AS own WHERE id {AMONG} AND (file_tags IS NOT NULL OR EXISTS (
            SELECT 1 FROM songs JOIN corrections ON song_id = id WHERE recording = own.recording))"""
        concerned = self._db.column(sql, [json.dumps(list(song_ids))])
        for song_id in concerned:
            self.save_again(song_id)
        return concerned

    def corrections(self, song_ids: Iterable[int]) -> dict[int, dict[str, Correction]]:
        """Those that lie over the songs' tags."""
        sql = f"SELECT id, file_tags, {', '.join(CORRECTABLE)} FROM songs WHERE file_tags IS NOT NULL AND id {AMONG}"
        found = {}
        for song_id, file_tags, *values in self._db.rows(sql, [json.dumps(list(song_ids))]):
            in_file = json.loads(file_tags)
            shown = zip(CORRECTABLE, values, strict=True)
            found[song_id] = {name: Correction(value, in_file[name]) for name, value in shown if name in in_file}
        return found

    def corrections_as_stored(self) -> dict[int, dict[str, TagValue]]:
        """By the very songs that they were made on."""
        found: dict[int, dict[str, TagValue]] = {}
        for song_id, name, value in self._db.rows("SELECT * FROM corrections"):
            found.setdefault(song_id, {})[name] = json.loads(value)
        return found

    def add_corrections(self, song_id: int, values: Mapping[str, TagValue]) -> list[int]:
        """Returns the songs that this concerns."""
        with self._db.transaction() as connection:
            sql = "REPLACE INTO corrections VALUES (?, ?, ?)"
            connection.executemany(sql, [(song_id, name, json.dumps(value)) for name, value in values.items()])
            return self.follow_corrections(
                self._db.column(f"SELECT id FROM songs WHERE id {AMONG_COPIES}", [f"[{song_id}]"])
            )

    def set_corrections(self, song_id: int, values: Mapping[str, TagValue]) -> list[int]:
        """In place of those that lie over its tags now. A value that the file has anyway is no correction."""
        with self._db.transaction() as connection:
            file_id, *_, tags = self._in_file(song_id)
            before = self._reaching(song_id, tags)
            outdated = [(id_, name) for id_, name, value in before if (name, value) not in values.items()]
            connection.executemany("DELETE FROM corrections WHERE song_id = ? AND field = ?", outdated)
            if outdated:  # the next scan brings back its sort tags
                connection.execute("UPDATE files SET stale = 1 WHERE id = ?", [file_id])
            standing = {name for id_, name, _ in before if (id_, name) not in outdated}
            new = {
                name: value for name, value in values.items() if name not in standing and value != getattr(tags, name)
            }
            return self.add_corrections(song_id, new)

    def with_old_text(self, most: int = -1) -> list[int]:
        """One song of each folder first."""
        sql = """SELECT id FROM listed_songs WHERE old_text
            ORDER BY row_number() OVER (PARTITION BY folder_key), id LIMIT ?"""
        return self._db.column(sql, [most])

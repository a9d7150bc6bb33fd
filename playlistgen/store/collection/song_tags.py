"""Writing a song's tags, with the listener's corrections laid over them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from playlistgen.domain import SONG_FIELDS, FieldKind, Status, Tags, Topic, fold, search_key, shown_path
from playlistgen.store.database import Database

TagValue = str | int | None

_TEXT_TAGS = [f.name for f in SONG_FIELDS if f.kind is FieldKind.TEXT and f.name in Tags.__dataclass_fields__]
_COLUMNS = {name: f"tag_{name}" if name in ("rating", "plays") else name for name in Tags.__dataclass_fields__}


class Correction(NamedTuple):
    value: TagValue
    in_file: TagValue


def _columns(tags: Tags, path: Path, relative: str) -> dict[str, object]:
    values = {column: getattr(tags, name) for name, column in _COLUMNS.items()}
    values |= {name: search_key(value) for name, value in values.items() if name.endswith("_sort")}
    keys = {f"{name}_key": search_key(getattr(tags, name)) for name in _TEXT_TAGS}
    words = "\n".join([*filter(None, keys.values()), str(tags.year or ""), search_key(shown_path(relative))])
    return values | keys | {"words": words, "folder_key": fold(shown_path(path.parent.as_posix())) + "/"}


class SongTags:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, song_id: int | None, file_id: int, path: Path, relative: str, tags: Tags) -> int:
        """Retags a song, or without an id lists one as pending. `tags` are the file's."""
        with self._db.transaction() as connection:
            if tags.rating or tags.plays or song_id:
                self._db.announce(Topic.RATINGS)
            self._db.announce(Topic.TAGS)
            if song_id:
                tags = self._corrected(song_id, tags)
            fields = _columns(tags, path, relative) | {"revision": self._db.announce(Topic.SONGS)}
            if song_id:
                assignments = ", ".join(f"{name} = ?" for name in fields)
                connection.execute(f"UPDATE songs SET {assignments} WHERE id = ?", [*fields.values(), song_id])
                return song_id
            fields |= {"file_id": file_id, "status": Status.PENDING, "listed_at": self._db.now()}
            sql = f"INSERT INTO songs ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
            return connection.execute(sql, list(fields.values())).lastrowid or 0

    def _corrected(self, song_id: int, tags: Tags) -> Tags:
        """It also notes what the file says now, for when a correction is taken back."""
        changes: dict[str, Any] = {}
        for name, correction in self.corrections([song_id]).get(song_id, {}).items():
            sql = "UPDATE corrections SET in_file = ? WHERE song_id = ? AND field = ?"
            self._db.rows(sql, [json.dumps(getattr(tags, name)), song_id, name])
            changes[name] = correction.value
            if f"{name}_sort" in _COLUMNS:
                changes[f"{name}_sort"] = ""  # it belongs to the wrong name
        return replace(tags, **changes)

    def corrections(self, song_ids: Iterable[int] | None = None) -> dict[int, dict[str, Correction]]:
        """Of all songs, without ids."""
        if song_ids is None:
            rows = self._db.rows("SELECT * FROM corrections")
        else:
            sql = "SELECT * FROM corrections WHERE song_id IN (SELECT value FROM json_each(?))"
            rows = self._db.rows(sql, [json.dumps(list(song_ids))])
        found: dict[int, dict[str, Correction]] = {}
        for song_id, name, value, in_file in rows:
            found.setdefault(song_id, {})[name] = Correction(json.loads(value), json.loads(in_file))
        return found

    def set_corrections(self, song_id: int, values: Mapping[str, TagValue]) -> None:
        """In place of the song's present ones. A value that the file has anyway is no correction."""
        sql = f"""SELECT file_id, path, relative, {", ".join(_COLUMNS.values())} FROM songs
            JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id WHERE songs.id = ?"""
        with self._db.transaction() as connection:
            for file_id, folder, relative, *stored in self._db.rows(sql, [song_id]):
                before = self.corrections([song_id]).get(song_id, {})
                in_file: dict[str, Any] = dict(zip(_COLUMNS, stored, strict=True)) | {
                    name: c.in_file for name, c in before.items()
                }
                connection.execute("DELETE FROM corrections WHERE song_id = ?", [song_id])
                connection.executemany(
                    "INSERT INTO corrections VALUES (?, ?, ?, 'null')",
                    [(song_id, name, json.dumps(value)) for name, value in values.items() if value != in_file[name]],
                )
                if before.keys() - values.keys():  # the next scan brings back its sort tags
                    connection.execute("UPDATE files SET stale = 1 WHERE id = ?", [file_id])
                name = os.fsdecode(relative)
                self.save(song_id, file_id, Path(os.fsdecode(folder), name), name, Tags(**in_file))

    def adopt_corrections(self, song_id: int) -> None:
        """Lays those that came from a stand-in over a song that still has its file's tags."""
        with self._db.transaction() as connection:
            values = {name: each.value for name, each in self.corrections([song_id])[song_id].items()}
            connection.execute("DELETE FROM corrections WHERE song_id = ?", [song_id])
            self.set_corrections(song_id, values)

    def with_old_text(self, most: int = -1) -> list[int]:
        """One song of each folder first."""
        sql = "SELECT id FROM songs WHERE old_text ORDER BY row_number() OVER (PARTITION BY folder_key), id LIMIT ?"
        return self._db.column(sql, [most])

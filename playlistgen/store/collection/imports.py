"""What other players' libraries said, each time that one was imported."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from playlistgen.domain import ChangeKind, PastUse, Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.journal import Journal


class ImportRow(NamedTuple):
    id: int
    source: str  # the same for every export of one library
    player: str
    playlists: Any  # as it was given
    digest: str  # of what the file held
    lineage: str  # libraries that began with the same plays share it


class ImportedItem(NamedTuple):
    song_id: int
    item: int  # a hash of how the other player lists it, or 0 if that is not known
    use: PastUse


class Imports:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[ImportRow]:
        """Oldest first."""
        rows = map(ImportRow._make, self._db.rows("SELECT * FROM imports ORDER BY id"))
        return [row._replace(playlists=json.loads(row.playlists)) for row in rows]

    def items(self, import_id: int) -> list[ImportedItem]:
        rows = self._db.rows("SELECT * FROM imported WHERE import_id = ? ORDER BY song_id, item", [import_id])
        return [ImportedItem(song_id, item, PastUse(*use)) for song_id, _, item, *use in rows]

    def add(self, row: ImportRow, items: Iterable[ImportedItem]) -> int:
        """Under a new id, which it returns."""
        with self._db.transaction() as connection:
            values = row._replace(playlists=json.dumps(row.playlists))[1:]
            import_id = self._db.write(Topic.RATINGS, "INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, ?)", values)
            Journal(self._db).add(ChangeKind.IMPORT, f"the import from {row.player}", subject=import_id)
            sql = "INSERT OR IGNORE INTO imported VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            connection.executemany(sql, ((song_id, import_id, item, *use) for song_id, item, use in items))
        return import_id

    def remove(self, import_id: int) -> None:
        """What it had replaced holds again."""
        self._db.write(Topic.RATINGS, "DELETE FROM imports WHERE id = ?", [import_id])

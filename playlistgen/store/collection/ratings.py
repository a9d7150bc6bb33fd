"""The listener's stars, and what other players' libraries said of each song."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from playlistgen.domain import ChangeKind, PastUse, Topic
from playlistgen.store.database import AMONG, AMONG_COPIES, Database
from playlistgen.store.tables.journal import Journal


class Rating(NamedTuple):
    song_id: int
    stars: int  # 0 takes away those of a tag or an import
    given_at: float  # of a recording's, the latest holds


class Ratings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def own(self, song_ids: Iterable[int] | None = None) -> list[Rating]:
        """Those given to these very songs, or to any."""
        if song_ids is None:
            return list(map(Rating._make, self._db.rows("SELECT * FROM ratings")))
        sql = f"SELECT * FROM ratings WHERE song_id {AMONG}"
        return list(map(Rating._make, self._db.rows(sql, [json.dumps(list(song_ids))])))

    def rate(self, song_ids: Iterable[int], stars: int) -> None:
        listed = json.dumps(list(song_ids))
        with self._db.transaction():
            (latest,) = self._db.column(f"SELECT max(given_at) FROM ratings WHERE song_id {AMONG_COPIES}", [listed])
            given_at = max(self._db.now(), (latest or 0) + 0.001)  # whatever the clock says
            sql = f"REPLACE INTO ratings SELECT id, ?, ? FROM songs WHERE id {AMONG}"
            self._db.write(Topic.RATINGS, sql, [stars, given_at, listed])

    def replace(self, song_ids: Iterable[int], ratings: Iterable[Rating]) -> None:
        """Takes those of the songs away, and stores the others."""
        with self._db.transaction() as connection:
            self._db.write(Topic.RATINGS, f"DELETE FROM ratings WHERE song_id {AMONG}", [json.dumps(list(song_ids))])
            connection.executemany("REPLACE INTO ratings SELECT id, ?2, ?3 FROM songs WHERE id = ?1", ratings)

    def opinions(self) -> dict[int, PastUse]:
        """Stars from any source, and loved marks and counts from before, for one copy of each song that has any."""
        sql = """SELECT min(id), rating, loved, earlier_plays, earlier_skips FROM listed_songs
            WHERE rating OR loved OR earlier_plays OR earlier_skips GROUP BY +recording"""
        return {id_: PastUse(*use) for id_, *use in self._db.rows(sql)}

    def unlike(self, song_ids: Iterable[int]) -> None:
        """Takes back likes on every station, and loved marks. Marks made in tuning stay."""
        listed = json.dumps(list(song_ids))
        with self._db.transaction():
            sql = f"""UPDATE verdicts SET label = NULL
                WHERE label = 'liked' AND occasion != 'marked' AND song_id {AMONG_COPIES}"""
            self._db.write(Topic.HISTORY, sql, [listed])
            self.unlove(self._db.column(f"SELECT id FROM songs WHERE loved > 0 AND id {AMONG}", [listed]))

    def unloved(self) -> list[int]:
        return self._db.column("SELECT song_id FROM unloved")

    def unlove(self, song_ids: Iterable[int]) -> None:
        sql = "INSERT OR IGNORE INTO unloved SELECT value FROM json_each(?)"
        self._db.write(Topic.RATINGS, sql, [json.dumps(list(song_ids))])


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
        with self._db.transaction():
            if self._db.rows("SELECT 1 FROM listens WHERE import_id = ? LIMIT 1", [import_id]):
                self._db.announce(Topic.HISTORY)
            self._db.write(Topic.RATINGS, "DELETE FROM imports WHERE id = ?", [import_id])

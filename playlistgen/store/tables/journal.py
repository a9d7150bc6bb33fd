"""The listener's latest changes, each with what is needed to undo it."""

import json
from itertools import starmap
from typing import Any, NamedTuple

from playlistgen.domain import ChangeKind
from playlistgen.store.database import Database

UNDO_STEPS = 100  # of each kind
# A step of the similarity stays when it is undone, for redo. The first is only there to go back to.
_UNDOABLE = """(kind != 'map' OR subject IN (SELECT id FROM similarity_steps
    WHERE NOT undone AND id > (SELECT min(id) FROM similarity_steps)))"""


class Change(NamedTuple):
    id: int
    kind: ChangeKind
    subject: int
    summary: str  # what follows "Undid"
    before: Any


def _change(id_: int, kind: str, subject: int, summary: str, before: str) -> Change:
    return Change(id_, ChangeKind(kind), subject, summary, json.loads(before))


class Journal:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, kind: ChangeKind, summary: str, before: object = None, subject: int = 0) -> None:
        """For the transaction that makes the change."""
        self._db.rows("INSERT INTO journal VALUES (NULL, ?, ?, ?, ?)", [kind, subject, summary, json.dumps(before)])
        old = "SELECT id FROM journal WHERE kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
        self._db.rows(f"DELETE FROM journal WHERE id IN ({old})", [kind, UNDO_STEPS])

    def changes(
        self, kind: ChangeKind | None = None, subject: int | None = None, since: int = 0, most: int = -1
    ) -> list[Change]:
        """Those that can be undone, from the id `since` on. The latest come first."""
        sql = f"""SELECT * FROM journal WHERE kind = coalesce(?, kind) AND subject = coalesce(?, subject) AND id >= ?
            AND {_UNDOABLE} ORDER BY id DESC LIMIT ?"""
        rows = self._db.rows(sql, [kind, subject, since, most])
        return list(starmap(_change, rows))

    def get(self, change_id: int) -> Change | None:
        rows = self._db.rows(f"SELECT * FROM journal WHERE id = ? AND {_UNDOABLE}", [change_id])
        return next(starmap(_change, rows), None)

    def last_id(self) -> int:
        return int(self._db.column("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'journal'")[0])

    def remove(self, kind: ChangeKind, subject: int, since: int = 0) -> None:
        self._db.rows("DELETE FROM journal WHERE kind = ? AND subject = ? AND id >= ?", [kind, subject, since])

    def remove_one(self, change_id: int) -> None:
        self._db.rows("DELETE FROM journal WHERE id = ?", [change_id])

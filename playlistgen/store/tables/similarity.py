"""The weights after each change to the groups, in steps that can be undone and redone."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import msgpack

from playlistgen.domain import FacetWeights, Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.groups import Cell, GroupChange, GroupTables
from playlistgen.store.tables.journal import UNDO_STEPS


class Weights(NamedTuple):
    """A facet that is not named has its usual ones."""

    learned: FacetWeights
    start: FacetWeights  # what they are learned from: the usual ones, or those at the last rebuild


class SimilaritySteps:
    """A step's `reversal` is the change that undoes it or, once it is undone, redoes it."""

    def __init__(self, database: Database, groups: GroupTables) -> None:
        self._db = database
        self._groups = groups

    def weights(self) -> Weights:
        for stored in self._db.rows("SELECT weights, start FROM similarity_steps WHERE id = ?", [self.in_force()]):
            return Weights(*map(json.loads, stored))
        return Weights({}, {})

    def latest_weights(self, count: int) -> list[FacetWeights]:
        """Those in force first. A step that taught nothing does not count."""
        sql = "SELECT weights FROM similarity_steps WHERE NOT undone GROUP BY weights ORDER BY max(id) DESC LIMIT ?"
        return list(map(json.loads, self._db.column(sql, [count])))

    def in_force(self) -> int:
        return int(self._db.column("SELECT coalesce(max(id), 0) FROM similarity_steps WHERE NOT undone")[0])

    def push(self, weights: Weights, change: GroupChange) -> int:
        """Makes the change as a new step, and returns the step's id. What was undone can no longer be redone."""
        with self._db.transaction() as connection:
            if not self.in_force():  # for undo to lead back to
                connection.execute("INSERT INTO similarity_steps (weights, start) VALUES ('{}', '{}')")
            connection.execute("DELETE FROM similarity_steps WHERE undone")
            sql = "INSERT INTO similarity_steps (weights, start, reversal) VALUES (?, ?, ?)"
            reversal = msgpack.encode(self._groups.apply(self._groups.for_copies_too(change)))
            step = self._db.write(Topic.SIMILARITY, sql, [*map(json.dumps, weights), reversal])
            kept = "SELECT id FROM similarity_steps ORDER BY id DESC LIMIT ?"
            connection.execute(f"DELETE FROM similarity_steps WHERE id NOT IN ({kept})", [UNDO_STEPS + 1])
        return step

    def amend(self, cells: Mapping[int, Cell | None]) -> None:
        """Changes cells as part of the step in force, so that undo and redo bring back the very same picture."""
        with self._db.transaction():
            replaced = self._groups.apply(GroupChange(cells=dict(cells))).cells
            if self.steps()[0]:
                reversal = self._reversal(step := self.in_force())
                reversal.cells = replaced | reversal.cells
                self._db.rows("UPDATE similarity_steps SET reversal = ? WHERE id = ?", [msgpack.encode(reversal), step])

    def steps(self) -> tuple[int, int]:
        """How many steps can be undone, and how many redone."""
        total, undone = self._db.rows("SELECT count(*), total(undone) FROM similarity_steps")[0]
        return max(0, total - int(undone) - 1), int(undone)

    def undo(self) -> bool:
        with self._db.transaction():
            if possible := self.steps()[0] > 0:
                self._reverse(self.in_force())
        return possible

    def redo(self) -> bool:
        with self._db.transaction():
            if possible := self.steps()[1] > 0:
                self._reverse(*self._db.column("SELECT min(id) FROM similarity_steps WHERE undone"))
        return possible

    def _reversal(self, step: int) -> GroupChange:
        (stored,) = self._db.column("SELECT reversal FROM similarity_steps WHERE id = ?", [step])
        return msgpack.decode(stored, type=GroupChange) if stored else GroupChange()

    def _reverse(self, step: int) -> None:
        opposite = msgpack.encode(self._groups.apply(self._reversal(step)))
        sql = "UPDATE similarity_steps SET undone = NOT undone, reversal = ? WHERE id = ?"
        self._db.write(Topic.SIMILARITY, sql, [opposite, step])

"""Judgements and the weights learned from them, in steps that can be undone."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from playlistgen.domain import FacetWeights, Judgement, SimilarityState, Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.journal import UNDO_STEPS
from playlistgen.store.tables.songs import as_shown

_STEP_IN_FORCE = "(SELECT max(id) FROM similarity_steps WHERE NOT undone)"
JUDGEMENTS_IN_FORCE = f"""judgements
    WHERE since_step <= {_STEP_IN_FORCE} AND (until_step IS NULL OR until_step > {_STEP_IN_FORCE})"""


def _row(judgement: Judgement) -> tuple[object, ...]:
    lists = (judgement.song_ids, judgement.companions, judgement.away_from, judgement.held)
    return judgement.number, judgement.target, judgement.apart_from, *(json.dumps(list(ids)) for ids in lists)


class SimilaritySteps:
    def __init__(self, database: Database) -> None:
        self._db = database

    def weights(self) -> FacetWeights:
        stored = self._db.column(f"SELECT weights FROM similarity_steps WHERE id = {_STEP_IN_FORCE}")
        return dict(json.loads(stored[0])) if stored else {}

    def state(self) -> SimilarityState:
        with self._db.snapshot():
            stored = self._db.rows(f"SELECT weights, start FROM similarity_steps WHERE id = {_STEP_IN_FORCE}")
            judgements = list(self._judgements().values())
        return SimilarityState(judgements, *map(json.loads, stored[0])) if stored else SimilarityState()

    def _judgements(self) -> dict[int, Judgement]:
        """Those in force, oldest first, by the id of their row."""
        sql = f"""SELECT id, number, target, apart_from, song_ids, companions, away_from, held
            FROM {JUDGEMENTS_IN_FORCE} ORDER BY number"""
        rows = self._db.rows(sql)
        lists = iter(as_shown(self._db, [json.loads(row[column]) for row in rows for column in (4, 5, 7)]))
        judgements = {}
        for id_, number, target, apart_from, _, _, away_from, _ in rows:
            song_ids, companions, held = islice(lists, 3)
            judgements[id_] = Judgement(song_ids, target, companions, json.loads(away_from), held, apart_from, number)
        return judgements

    def begin(self) -> None:
        """Makes the first step, to which undo can lead back, if there is none."""
        with self._db.transaction():
            if not self._db.rows("SELECT 1 FROM similarity_steps LIMIT 1"):
                self._db.write(Topic.SIMILARITY, "INSERT INTO similarity_steps (weights, start) VALUES ('{}', '{}')")

    def in_force(self) -> int:
        return int(self._db.column(f"SELECT {_STEP_IN_FORCE}")[0])

    def push(self, state: SimilarityState) -> int:
        """Puts the state in force as a new step, and returns the step's id. What was undone can no longer be redone."""
        with self._db.transaction() as connection:
            self.begin()
            last = self.in_force()
            connection.execute("DELETE FROM similarity_steps WHERE undone")
            connection.execute("DELETE FROM judgements WHERE since_step > ?", [last])
            connection.execute("UPDATE judgements SET until_step = NULL WHERE until_step > ?", [last])
            before = self._judgements()
            sql = "INSERT INTO similarity_steps (weights, start) VALUES (?, ?)"
            step = self._db.write(Topic.SIMILARITY, sql, [json.dumps(state.weights), json.dumps(state.start)])
            self._replace_judgements(step, before, state.judgements)
            sql = (
                "INSERT INTO map_states SELECT ?, layout_id, names, plots, fitted_to FROM map_states WHERE step_id = ?"
            )
            connection.execute(sql, [step, last])
            kept = "SELECT id FROM similarity_steps ORDER BY id DESC LIMIT ?"
            connection.execute(f"DELETE FROM similarity_steps WHERE id NOT IN ({kept})", [UNDO_STEPS + 1])
            connection.execute("DELETE FROM judgements WHERE until_step <= (SELECT min(id) FROM similarity_steps)")
        return step

    def start_afresh(self, state: SimilarityState) -> None:
        """Puts the state in force and forgets the map's earlier ones. Changes to shelves can still be undone."""
        with self._db.transaction() as connection:
            first = "SELECT min(id) FROM similarity_steps"
            shelving = "SELECT step_id FROM shelf_steps"
            connection.execute(f"DELETE FROM similarity_steps WHERE id > ({first}) AND id NOT IN ({shelving})")
            connection.execute("DELETE FROM map_states")
            connection.execute("DELETE FROM judgements")
            self._replace_judgements(0, {}, state.judgements)
            sql = "UPDATE similarity_steps SET weights = ?, start = ? WHERE id = ?"
            self._db.write(Topic.SIMILARITY, sql, [json.dumps(state.weights), json.dumps(state.start), self.in_force()])

    def _replace_judgements(self, step: int, before: dict[int, Judgement], after: Sequence[Judgement]) -> None:
        ended = {_row(judgement): id_ for id_, judgement in before.items()}
        last_number = max((judgement.number for judgement in after), default=0)
        sql = """INSERT INTO judgements (since_step, number, target, apart_from, song_ids, companions, away_from, held)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
        with self._db.transaction() as connection:
            for judgement in after:
                if not judgement.number:
                    last_number += 1
                    judgement = replace(judgement, number=last_number)
                if not ended.pop(_row(judgement), None):
                    connection.execute(sql, [step, *_row(judgement)])
            connection.executemany(
                "UPDATE judgements SET until_step = ? WHERE id = ?", [(step, n) for n in ended.values()]
            )

    def hold_companions(self) -> None:
        """In every step, so that undo keeps them too."""
        self._db.write(Topic.SIMILARITY, "UPDATE judgements SET held = companions")

    def steps(self) -> tuple[int, int]:
        """How many steps can be undone, and how many redone."""
        total, undone = self._db.rows("SELECT count(*), total(undone) FROM similarity_steps")[0]
        return max(0, total - int(undone) - 1), int(undone)

    def undo(self) -> int | None:
        """Returns the id of the step that it undid."""
        return self._mark(_STEP_IN_FORCE, undone=True) if self.steps()[0] else None

    def redo(self) -> int | None:
        first_undone = "(SELECT min(id) FROM similarity_steps WHERE undone)"
        return self._mark(first_undone, undone=False) if self.steps()[1] else None

    def _mark(self, which: str, undone: bool) -> int:
        step = int(self._db.column(f"SELECT {which}")[0])
        self._db.write(Topic.SIMILARITY, "UPDATE similarity_steps SET undone = ? WHERE id = ?", [undone, step])
        return step

"""Judgements and the weights learned from them, in steps that can be undone."""

import json
from collections.abc import Sequence
from dataclasses import replace

from playlistgen.domain import FacetWeights, Judgement, SimilarityState, Topic
from playlistgen.store.database import Database

UNDO_STEPS = 100
_STEP_IN_FORCE = "(SELECT max(id) FROM similarity_steps WHERE NOT undone)"
JUDGEMENTS_IN_FORCE = f"""judgements
    WHERE since_step <= {_STEP_IN_FORCE} AND (until_step IS NULL OR until_step > {_STEP_IN_FORCE})"""


def _row(judgement: Judgement) -> tuple[object, ...]:
    lists = (judgement.song_ids, judgement.companions, judgement.away_from, judgement.held)
    return judgement.number, judgement.target, *(json.dumps(list(ids)) for ids in lists)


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
        sql = f"""SELECT id, number, target, song_ids, companions, away_from, held
            FROM {JUDGEMENTS_IN_FORCE} ORDER BY number"""
        judgements = {}
        for id_, number, target, *lists in self._db.rows(sql):
            song_ids, companions, away_from, held = map(json.loads, lists)
            judgements[id_] = Judgement(song_ids, target, companions, away_from, held, number)
        return judgements

    def push(self, state: SimilarityState, forget_earlier: bool = False) -> int:
        """Puts the state in force as a new step, and returns the step's id. What was undone can no longer be redone."""
        with self._db.transaction() as connection:
            connection.execute("DELETE FROM similarity_steps WHERE undone")
            connection.execute(f"DELETE FROM judgements WHERE since_step > {_STEP_IN_FORCE}")
            connection.execute(f"UPDATE judgements SET until_step = NULL WHERE until_step > {_STEP_IN_FORCE}")
            before = self._judgements()
            sql = "INSERT INTO similarity_steps (weights, start) VALUES (?, ?)"
            step = self._db.write(Topic.SIMILARITY, sql, [json.dumps(state.weights), json.dumps(state.start)])
            self._replace_judgements(step, before, state.judgements)
            kept = "SELECT id FROM similarity_steps ORDER BY id DESC LIMIT ?"
            steps_kept = 1 if forget_earlier else UNDO_STEPS + 1
            connection.execute(f"DELETE FROM similarity_steps WHERE id NOT IN ({kept})", [steps_kept])
            connection.execute("DELETE FROM judgements WHERE until_step <= (SELECT min(id) FROM similarity_steps)")
        return step

    def _replace_judgements(self, step: int, before: dict[int, Judgement], after: Sequence[Judgement]) -> None:
        ended = {_row(judgement): id_ for id_, judgement in before.items()}
        last_number = max((judgement.number for judgement in after), default=0)
        sql = """INSERT INTO judgements (since_step, number, target, song_ids, companions, away_from, held)
            VALUES (?, ?, ?, ?, ?, ?, ?)"""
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

    def undo(self) -> bool:
        with self._db.transaction():
            if possible := self.steps()[0] > 0:
                self._db.write(Topic.SIMILARITY, f"UPDATE similarity_steps SET undone = 1 WHERE id = {_STEP_IN_FORCE}")
        return possible

    def redo(self) -> bool:
        sql = "UPDATE similarity_steps SET undone = 0 WHERE id = (SELECT min(id) FROM similarity_steps WHERE undone)"
        with self._db.transaction():
            if possible := self.steps()[1] > 0:
                self._db.write(Topic.SIMILARITY, sql)
        return possible

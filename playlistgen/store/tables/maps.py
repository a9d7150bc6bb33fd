"""The map's layouts, cells and undo history."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playlistgen.domain import Floats, Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.descriptors import pack, unpack

UNDO_STEPS = 100
_IN_FORCE = "FROM map_steps WHERE NOT undone ORDER BY id DESC LIMIT 1"


class Layout(NamedTuple):
    id: int
    space_id: int
    provisional: bool
    newest_song: int


class Cell(NamedTuple):
    number: int
    place: tuple[int, int]
    region: int
    by_hand: bool
    prototype: Floats
    anchors: Sequence[int]


@dataclass(frozen=True)
class Pin:
    """One judgement: songs that were moved together."""

    song_ids: Sequence[int]
    cell: int
    companions: Sequence[int]  # the songs that they were put with
    away_from: Sequence[int] = ()  # for "doesn't belong here": the only cells that it speaks against
    held: Sequence[int] = ()  # companions that a rebuild has kept in the cell


@dataclass(frozen=True, eq=False)
class Step:
    layout_id: int
    weights: Floats
    start: Floats  # what the weights change from: even, or as they were at the last rebuild
    pins: Sequence[Pin] = ()
    names: Mapping[int, str] = field(default_factory=dict)  # by region


class Maps:
    def __init__(self, database: Database) -> None:
        self._db = database

    def layout(self, layout_id: int) -> Layout:
        return Layout(*self._db.rows("SELECT * FROM map_layouts WHERE id = ?", [layout_id])[0])

    def cells(self, layout_id: int) -> list[Cell]:
        rows = self._db.rows("SELECT * FROM map_cells WHERE layout_id = ? ORDER BY number", [layout_id])
        return [
            Cell(number, (q, r), region, bool(by_hand), unpack(prototype), json.loads(anchors))
            for _, number, q, r, region, by_hand, prototype, anchors in rows
        ]

    def save_layout(self, layout: Layout, cells: Sequence[Cell]) -> int:
        """Adds it if its id is 0. Cells that are not given stay as they are."""
        sql = """INSERT INTO map_layouts VALUES (nullif(?1, 0), ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET space_id = ?2, provisional = ?3, newest_song = ?4"""
        with self._db.transaction() as connection:
            added = self._db.write(Topic.MAP, sql, layout)
            layout_id = layout.id or added
            rows = [
                (layout_id, c.number, *c.place, c.region, c.by_hand, pack(c.prototype), json.dumps(list(c.anchors)))
                for c in cells
            ]
            connection.executemany("REPLACE INTO map_cells VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return layout_id

    def weights(self) -> Floats | None:
        return next(map(unpack, self._db.column(f"SELECT weights {_IN_FORCE}")), None)

    def step(self) -> Step | None:
        for layout_id, weights, start, pins, names in self._db.rows(
            f"SELECT layout_id, weights, start, pins, names {_IN_FORCE}"
        ):
            by_region = {int(region): name for region, name in json.loads(names).items()}
            return Step(layout_id, unpack(weights), unpack(start), [Pin(**pin) for pin in json.loads(pins)], by_region)
        return None

    def push(self, step: Step, forget_earlier: bool = False) -> None:
        pins = json.dumps([vars(pin) for pin in step.pins])
        names = json.dumps(step.names)
        with self._db.transaction() as connection:
            connection.execute("DELETE FROM map_steps WHERE undone OR ?", [forget_earlier])
            sql = "INSERT INTO map_steps (layout_id, weights, start, pins, names) VALUES (?, ?, ?, ?, ?)"
            self._db.write(Topic.MAP, sql, [step.layout_id, pack(step.weights), pack(step.start), pins, names])
            kept = "SELECT id FROM map_steps ORDER BY id DESC LIMIT ?"
            connection.execute(f"DELETE FROM map_steps WHERE id NOT IN ({kept})", [UNDO_STEPS + 1])
            connection.execute("DELETE FROM map_layouts WHERE id NOT IN (SELECT layout_id FROM map_steps)")
            self._db.announce(Topic.SIMILARITY)

    def reach(self) -> tuple[int, int]:
        """How many steps can be undone, and how many redone."""
        total, undone = self._db.rows("SELECT count(*), total(undone) FROM map_steps")[0]
        return max(0, total - int(undone) - 1), int(undone)

    def travel(self, back: bool) -> bool:
        """Undoes or redoes one step, if there is one."""
        which = (
            "SELECT max(id) FROM map_steps WHERE NOT undone" if back else "SELECT min(id) FROM map_steps WHERE undone"
        )
        with self._db.transaction():
            if not self.reach()[0 if back else 1]:
                return False
            self._db.write(Topic.MAP, f"UPDATE map_steps SET undone = ? WHERE id = ({which})", [back])
            self._db.announce(Topic.SIMILARITY)
            return True

"""The map's layouts and cells, and its part of each step of the similarity."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from playlistgen.domain import Floats, Topic
from playlistgen.store.database import Database
from playlistgen.store.tables.descriptors import pack, unpack
from playlistgen.store.tables.songs import as_shown


class Layout(NamedTuple):
    id: int
    space_id: int  # that its prototypes lie in
    provisional: bool  # made during the first scan
    newest_song: int  # when it was made; only later songs make it grow


class Cell(NamedTuple):
    number: int
    place: tuple[int, int]
    region: int
    by_hand: bool  # shown only while a song is pinned to it
    prototype: Floats
    anchors: Sequence[int]  # ids of some of its songs, from which the prototype is found again in another space
    anchors_away: int = 0  # how many of them lacked a descriptor then


class Plot(NamedTuple):
    """A cell that a shelf holds. It lies over the layout's cell at its place, if there is one."""

    place: tuple[int, int]
    shelf: int  # a top-level one, or the sub-shelf whose district it is in
    anchors: Sequence[int] = ()  # ids of some of its songs, whose mean is its prototype
    seated: Sequence[int] = ()  # ids of filed songs that the listener put in this very cell


class MapState(NamedTuple):
    layout_id: int
    names: Mapping[int, str]  # the listener's, by region
    plots: Sequence[Plot] = ()
    fitted_to: int = 0  # a checksum of what the plots were fitted to


class Maps:
    def __init__(self, database: Database) -> None:
        self._db = database

    def layout(self, layout_id: int) -> Layout:
        return Layout(*self._db.rows("SELECT * FROM map_layouts WHERE id = ?", [layout_id])[0])

    def cells(self, layout_id: int) -> list[Cell]:
        rows = self._db.rows("SELECT * FROM map_cells WHERE layout_id = ? ORDER BY number", [layout_id])
        anchors = as_shown(self._db, [json.loads(row[7]) for row in rows])
        return [
            Cell(number, (q, r), region, bool(by_hand), unpack(prototype), own, away)
            for (_, number, q, r, region, by_hand, prototype, _, away), own in zip(rows, anchors, strict=True)
        ]

    def save_layout(self, layout: Layout, cells: Sequence[Cell]) -> int:
        """Adds it if its id is 0. Cells that are not given stay as they are."""
        sql = """INSERT INTO map_layouts VALUES (nullif(?1, 0), ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET space_id = ?2, provisional = ?3, newest_song = ?4"""
        with self._db.transaction() as connection:
            added = self._db.write(Topic.MAP, sql, layout)
            layout_id = layout.id or added
            rows = [
                (layout_id, number, *place, region, by_hand, pack(prototype), json.dumps(list(anchors)), away)
                for number, place, region, by_hand, prototype, anchors, away in cells
            ]
            connection.executemany("REPLACE INTO map_cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return layout_id

    def state(self) -> MapState | None:
        sql = """SELECT layout_id, names, plots, fitted_to FROM map_states JOIN similarity_steps ON id = step_id
            WHERE NOT undone ORDER BY id DESC LIMIT 1"""
        for layout_id, names, plots, fitted_to in self._db.rows(sql):
            return MapState(
                layout_id,
                {int(region): name for region, name in json.loads(names).items()},
                [Plot((q, r), shelf, *as_shown(self._db, lists)) for (q, r), shelf, *lists in json.loads(plots)],
                fitted_to,
            )
        return None

    def save_state(self, step_id: int, state: MapState) -> None:
        """Layouts that undo can no longer reach are deleted."""
        with self._db.transaction() as connection:
            values = [step_id, state.layout_id, json.dumps(state.names), json.dumps(state.plots), state.fitted_to]
            self._db.write(Topic.MAP, "REPLACE INTO map_states VALUES (?, ?, ?, ?, ?)", values)
            connection.execute("DELETE FROM map_layouts WHERE id NOT IN (SELECT layout_id FROM map_states)")

    def save_first_state(self, state: MapState) -> None:
        """For every step that has none, such as those that filed songs before there was a map."""
        sql = "SELECT id FROM similarity_steps WHERE id NOT IN (SELECT step_id FROM map_states)"
        with self._db.transaction():
            for step_id in self._db.column(sql):
                self.save_state(step_id, state)

"""Format 17: pins, filings and the map, with every step of their undo. Once released, it is never edited."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import msgpack

from playlistgen.domain import fold

Row = tuple[Any, ...]
_FIRST_NUMBER_PAST_THE_EDGE = 100_000


@dataclass
class _Map:
    pins: dict[int, list[Row]] = field(default_factory=lambda: defaultdict(list))  # judgements, by song
    cells: dict[int, Row] = field(default_factory=dict)


class _Shelves:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.tree = {id_: (parent, name, 0) for id_, parent, name, *_ in connection.execute("SELECT * FROM shelves")}
        self.filed = dict(connection.execute("SELECT * FROM shelved"))
        self.refused = defaultdict[int, set[int]](set)
        for song_id, shelf in connection.execute("SELECT * FROM rejections"):
            self.refused[song_id].add(shelf)

    def reverse(self, stored: Sequence[str]) -> set[int]:
        """By a row of `shelf_steps`. Returns the songs that it names."""
        tree, moves, refusals = map(json.loads, stored)
        self.tree = {id_: (parent, name, 0) for id_, parent, name in tree}
        self.filed.update(moves)
        for song_id, shelf in refusals:
            self.refused[song_id] ^= {shelf}
        return {song_id for song_id, _ in moves + refusals}

    def judgements(self, song_id: int) -> list[Row]:
        filed = self.filed.get(song_id)
        refusals = [(song_id, "shelf", shelf, False, 0) for shelf in self.refused[song_id] - {filed}]
        return [*refusals, (song_id, "shelf", filed, True, 0)] if filed else refusals

    def path_key(self, id_: int) -> str:
        return f"{self.path_key(self.tree[id_][0])}{fold(self.tree[id_][1])}/" if id_ else "/"


def _packed(song_ids: Sequence[int]) -> bytes:
    return np.array([id_ for id_ in dict.fromkeys(song_ids) if id_ > 0], "<u4").tobytes()


def _map_at(connection: sqlite3.Connection, step: int) -> _Map:
    """A cell starts with the songs that it was known by. Of the shelves' cells, only those with a pin are kept."""
    found = _Map()
    sql = """SELECT layout_id, names, plots, space_id, provisional,
            EXISTS (SELECT 1 FROM scalings WHERE scalings.space_id = map_layouts.space_id AND source = 'style')
        FROM map_states JOIN map_layouts ON map_layouts.id = layout_id WHERE step_id <= ? ORDER BY step_id DESC"""
    if not (state := connection.execute(sql, [step]).fetchone()):
        return found
    layout, names, plots, space, provisional, has_style = state
    names = json.loads(names)
    held: dict[int, int] = {}  # the cell of each song that must be in one
    sql = """SELECT number, target, song_ids, away_from, held FROM old_pins
        WHERE since_step <= ?1 AND coalesce(until_step > ?1, 1) ORDER BY number"""
    for act, cell, *lists in connection.execute(sql, [step]):
        song_ids, away_from, company = map(json.loads, lists)
        held |= dict.fromkeys(company, cell)
        for id_ in song_ids:
            found.pins[id_] = [(id_, "cell", each, each == cell, act) for each in dict.fromkeys([cell, *away_from])]
    held |= {id_: rows[0][2] for id_, rows in found.pins.items()}
    # A map on which nothing was taught is laid out again once the model has heard the songs.
    draft_of = space if provisional or not (has_style or held or names) else 0
    cells: dict[tuple[int, int], list[Any]] = {}
    sql = "SELECT number, q, r, region, by_hand, anchors FROM old_cells WHERE layout_id = ?"
    for number, q, r, region, by_hand, anchors in connection.execute(sql, [layout]):
        if not by_hand or number in held.values():
            cells[q, r] = [number, region, json.loads(anchors), 0, names.get(str(region), ""), bool(by_hand)]
    for (q, r), shelf, anchors, seated in json.loads(plots):
        if seated:
            beyond = [_FIRST_NUMBER_PAST_THE_EDGE + len(cells), 0, [], 0, "", True]
            cell = cells.setdefault((q, r), beyond)
            cell[2:4] = anchors, shelf
            held |= dict.fromkeys(seated, cell[0])
            found.pins |= {id_: [(id_, "cell", cell[0], True, 0)] for id_ in seated}
    kept = defaultdict(list)
    for id_, number in held.items():
        kept[number].append(id_)
    for place, (number, region, anchors, *facts) in cells.items():
        songs = _packed([*kept[number], *(id_ for id_ in anchors if id_ not in held)])
        found.cells[number] = (number, place, region, songs, *facts, draft_of)
    return found


def _differing(one: dict[int, Any], other: dict[int, Any]) -> set[int]:
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


def _convert_steps(connection: sqlite3.Connection, now: _Map, turns: Sequence[tuple[int, int]]) -> None:
    """`turns` gives each step, from the one in force outwards, and the step whose state its reversal leads to."""
    shelves = _Shelves(connection)
    for step, leads_to in turns:
        then = _map_at(connection, leads_to)
        songs = _differing(now.pins, then.pins)
        sql = "SELECT shelves, shelved, rejections FROM shelf_steps WHERE step_id = ?"
        if stored := connection.execute(sql, [step]).fetchone():
            songs |= shelves.reverse(stored)
        reversal = (
            shelves.tree if stored else None,
            {id_: [*shelves.judgements(id_), *then.pins.get(id_, ())] for id_ in songs},
            {number: then.cells.get(number) for number in _differing(now.cells, then.cells)},
        )
        connection.execute("UPDATE similarity_steps SET reversal = ? WHERE id = ?", [msgpack.encode(reversal), step])
        now = then


def convert_groups(connection: sqlite3.Connection) -> None:
    done = [id_ for (id_,) in connection.execute("SELECT id FROM similarity_steps WHERE NOT undone ORDER BY id DESC")]
    undone = [id_ for (id_,) in connection.execute("SELECT id FROM similarity_steps WHERE undone ORDER BY id")]
    now = _map_at(connection, max(done, default=0))
    _convert_steps(connection, now, list(pairwise(done)))
    _convert_steps(connection, now, [(step, step) for step in undone])
    shelves = _Shelves(connection)
    judged = shelves.filed.keys() | shelves.refused.keys() | now.pins.keys()
    connection.executemany(
        "INSERT INTO judgements SELECT id, ?2, ?3, ?4, ?5 FROM songs WHERE id = ?1",
        (row for id_ in judged for row in (*shelves.judgements(id_), *now.pins.get(id_, ()))),
    )
    connection.executemany(
        "INSERT INTO map_cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((number, *place, *rest) for number, place, *rest in now.cells.values()),
    )
    connection.executemany(
        "UPDATE shelves SET path_key = ? WHERE id = ?", ((shelves.path_key(id_), id_) for id_ in shelves.tree)
    )
    for table in ("old_pins", "old_cells", "map_states", "map_layouts", "shelved", "rejections", "shelf_steps"):
        connection.execute(f"DROP TABLE {table}")

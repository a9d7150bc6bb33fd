"""The groups that songs lie in, which are shelves and the map's cells, and the listener's judgements about them."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from playlistgen.domain import TOP, GroupKind, Ints, Judgement, Judgements, Topic, fold
from playlistgen.store.database import AMONG, AMONG_COPIES, Database

_KINDS = {kind.value: kind for kind in GroupKind}
_SONG_ID = np.dtype("<u4")


class Shelf(NamedTuple):
    parent: int
    name: str
    reach: int = 0  # how often the listener has asked for more, less how often for fewer


class Cell(NamedTuple):
    number: int
    place: tuple[int, int]
    region: int
    songs: bytes = b""
    shelf: int = TOP  # that holds it: a top-level one, or one just below that
    name: str = ""  # the listener's, for its region
    added: bool = False  # after the map was laid out; it goes when it is empty
    draft_of: int = 0  # the id of the space, if it was laid out during the first scan

    @property
    def song_ids(self) -> Ints:
        return np.frombuffer(self.songs, _SONG_ID).astype(np.int64)

    def holding(self, song_ids: Ints) -> "Cell":
        return self._replace(songs=song_ids.astype(_SONG_ID).tobytes())


class GroupChange(Struct, array_like=True):
    """It is stored for undo, so the order of its fields and of theirs must stay."""

    shelves: dict[int, Shelf] | None = None  # all of them
    judgements: dict[int, list[Judgement]] = {}  # all those of each song that it names
    cells: dict[int, Cell | None] = {}  # by number; None for one that goes


def _path_key(shelves: Mapping[int, Shelf], id_: int) -> str:
    return "/" if id_ == TOP else f"{_path_key(shelves, shelves[id_].parent)}{fold(shelves[id_].name)}/"


class GroupTables:
    def __init__(self, database: Database) -> None:
        self._db = database

    def shelves(self) -> dict[int, Shelf]:
        return {id_: Shelf(*rest) for id_, *rest in self._db.rows("SELECT id, parent_id, name, reach FROM shelves")}

    def last_shelf_id(self) -> int:
        return sum(self._db.column("SELECT seq FROM sqlite_sequence WHERE name = 'shelves'"))

    def judgements(self, song_ids: Iterable[int] | None = None, hidden_too: bool = False) -> Judgements:
        """Of all songs or of some. What was said of one copy of a recording holds for every copy that is listed."""
        if song_ids is None:
            return self._judgements("1", [], hidden_too)
        return self._judgements(f"song_id {AMONG_COPIES}", [json.dumps(list(song_ids))], hidden_too)

    def songs_put_in(self, kind: GroupKind, number: int) -> list[int]:
        found = self._judgements("kind = ? AND judgements.number = ? AND belongs", [kind, number], False)
        return [judgement.song_id for judgement in found.all]

    def pinned_cells(self) -> list[int]:
        return self._db.column("SELECT DISTINCT number FROM judgements WHERE kind = 'cell' AND belongs")

    def _judgements(self, condition: str, values: list[object], hidden_too: bool) -> Judgements:
        sql = f"""SELECT copy.id, kind, judgements.number, belongs, act
            FROM judgements CROSS JOIN songs ON songs.id = song_id
            CROSS JOIN songs AS copy ON copy.recording = songs.recording
            WHERE {condition} AND (copy.shown_as IS NULL OR ? AND copy.shown_as = 0 AND copy.id = song_id)
            ORDER BY act, copy.id != song_id"""
        latest = {row[:3]: row for row in self._db.rows(sql, [*values, hidden_too])}
        return Judgements(
            Judgement(song_id, _KINDS[kind], number, bool(belongs), act)
            for song_id, kind, number, belongs, act in latest.values()
        )

    def cells(self, numbers: Iterable[int] | None = None) -> list[Cell]:
        among, values = ("1", []) if numbers is None else (f"number {AMONG}", [json.dumps(list(numbers))])
        rows = self._db.rows(f"SELECT * FROM map_cells WHERE {among} ORDER BY number", values)
        return [
            Cell(number, (q, r), region, songs, shelf, name, bool(added), draft_of)
            for number, q, r, region, songs, shelf, name, added, draft_of in rows
        ]

    def for_copies_too(self, change: GroupChange) -> GroupChange:
        """What is said of a song replaces what was said of its copies."""
        sql = f"SELECT DISTINCT song_id FROM judgements WHERE song_id {AMONG_COPIES}"
        judged = self._db.column(sql, [json.dumps(list(change.judgements))])
        return GroupChange(change.shelves, {song_id: [] for song_id in judged} | change.judgements, change.cells)

    def apply(self, change: GroupChange) -> GroupChange:
        """Returns the change that takes it back."""
        with self._db.transaction():
            return GroupChange(
                None if change.shelves is None else self._replace_shelves(change.shelves),
                self._replace_judgements(change.judgements) if change.judgements else {},
                self._replace_cells(change.cells) if change.cells else {},
            )

    def _replace_shelves(self, shelves: Mapping[int, Shelf]) -> dict[int, Shelf]:
        before = self.shelves()
        rows = [(id_, *shelf, _path_key(shelves, id_)) for id_, shelf in shelves.items()]
        with self._db.transaction() as connection:
            self._db.write(Topic.SHELVES, "DELETE FROM shelves")
            connection.executemany("INSERT INTO shelves VALUES (?, ?, ?, ?, ?)", rows)
        return before

    def _replace_judgements(self, judgements: Mapping[int, list[Judgement]]) -> dict[int, list[Judgement]]:
        before: dict[int, list[Judgement]] = {song_id: [] for song_id in judgements}
        sql = f"DELETE FROM judgements WHERE song_id {AMONG} RETURNING *"
        with self._db.transaction() as connection:
            for song_id, kind, number, belongs, act in self._db.rows(sql, [json.dumps(list(judgements))]):
                before[song_id].append(Judgement(song_id, _KINDS[kind], number, bool(belongs), act))
            sql = "REPLACE INTO judgements SELECT id, ?2, ?3, ?4, ?5 FROM songs WHERE id = ?1"
            connection.executemany(sql, (each for own in judgements.values() for each in own))
            self._db.announce(Topic.SHELVES)
        return before

    def _replace_cells(self, cells: Mapping[int, Cell | None]) -> dict[int, Cell | None]:
        before = dict.fromkeys(cells) | {cell.number: cell for cell in self.cells(cells)}
        rows = [(cell.number, *cell.place, *cell[2:]) for cell in cells.values() if cell]
        with self._db.transaction() as connection:
            self._db.write(Topic.MAP, f"DELETE FROM map_cells WHERE number {AMONG}", [json.dumps(list(cells))])
            connection.executemany("INSERT INTO map_cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return before

"""The listener's tree of shelves, the songs filed on them or refused for them, and their part of each undo step."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from playlistgen.domain import TOP, Topic
from playlistgen.store.database import AMONG_COPIES, Database


class Shelf(NamedTuple):
    parent: int
    name: str


class Rejection(NamedTuple):
    song_id: int
    shelf: int


class ShelfChange(NamedTuple):
    tree: Mapping[int, Shelf]  # all of it
    moves: Mapping[int, int]  # the new shelf of each song that moves
    rejections: Iterable[Rejection]  # those that come or go


def _for_each_copy(table: str) -> str:
    """Its value says whether to take in hidden songs, which keep their shelves through every change to the tree."""
    return f"""SELECT copy.id, shelf_id FROM {table} CROSS JOIN songs ON songs.id = song_id
        CROSS JOIN songs AS copy ON copy.recording = songs.recording
        WHERE copy.shown_as IS NULL OR ? AND copy.shown_as = 0 AND copy.id = song_id"""


class ShelfTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def tree(self) -> dict[int, Shelf]:
        return {id_: Shelf(parent, name) for id_, parent, name in self._db.rows("SELECT * FROM shelves")}

    def filed(self, hidden_too: bool = False) -> dict[int, int]:
        """Each filed song's shelf, in order of song id. Its copies are on it too, unless they were filed elsewhere."""
        return dict(self._db.rows(f"{_for_each_copy('shelved')} ORDER BY 1, copy.id = song_id, song_id", [hidden_too]))

    def rejections(self, hidden_too: bool = False) -> set[Rejection]:
        return {Rejection(*row) for row in self._db.rows(_for_each_copy("rejections"), [hidden_too])}

    def last_id(self) -> int:
        return sum(self._db.column("SELECT seq FROM sqlite_sequence WHERE name = 'shelves'"))

    def save(self, step_id: int, change: ShelfChange) -> None:
        """Makes the change, and keeps its opposite with the step."""
        rejections = set(change.rejections)
        with self._db.transaction() as connection:
            filed = self.filed(hidden_too=True)
            going = rejections & self.rejections(hidden_too=True)
            opposite = (
                [(id_, *shelf) for id_, shelf in self.tree().items()],
                [(song, filed.get(song, TOP)) for song in change.moves],
                sorted(rejections),
            )
            connection.execute("REPLACE INTO shelf_steps VALUES (?, ?, ?, ?)", [step_id, *map(json.dumps, opposite)])
            self._db.write(Topic.SHELVES, "DELETE FROM shelves")
            shelves = [(id_, *shelf) for id_, shelf in change.tree.items()]
            connection.executemany("INSERT INTO shelves VALUES (?, ?, ?)", shelves)
            connection.execute(f"DELETE FROM shelved WHERE song_id {AMONG_COPIES}", [json.dumps(list(change.moves))])
            connection.executemany("REPLACE INTO shelved SELECT id, ?2 FROM songs WHERE id = ?1", change.moves.items())
            connection.execute("DELETE FROM shelved WHERE shelf_id = ?", [TOP])
            sql = f"DELETE FROM rejections WHERE song_id {AMONG_COPIES} AND shelf_id = ?"
            connection.executemany(sql, ((f"[{song_id}]", shelf) for song_id, shelf in going))
            connection.executemany("REPLACE INTO rejections SELECT id, ?2 FROM songs WHERE id = ?1", rejections - going)

    def reverse(self, step_id: int) -> None:
        """Undoes what the step did to the shelves, if anything, or redoes it."""
        sql = "SELECT shelves, shelved, rejections FROM shelf_steps WHERE step_id = ?"
        with self._db.transaction():
            for stored in self._db.rows(sql, [step_id]):
                shelves, moves, rejections = map(json.loads, stored)
                tree = {id_: Shelf(*shelf) for id_, *shelf in shelves}
                self.save(step_id, ShelfChange(tree, dict(moves), [Rejection(*pair) for pair in rejections]))

"""The listener's tree of shelves, the songs filed on them or refused for them, and their part of each undo step."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from playlistgen.domain import Topic
from playlistgen.store.database import Database

TOP = 0  # the parent of the highest shelves, and where a song is that is not filed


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


class ShelfTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def tree(self) -> dict[int, Shelf]:
        return {id_: Shelf(parent, name) for id_, parent, name in self._db.rows("SELECT * FROM shelves")}

    def filed(self) -> dict[int, int]:
        """Each filed song's shelf, in order of song id."""
        return dict(self._db.rows("SELECT song_id, shelf_id FROM shelved ORDER BY 1"))

    def rejections(self) -> set[Rejection]:
        return {Rejection(*row) for row in self._db.rows("SELECT song_id, shelf_id FROM rejections")}

    def last_id(self) -> int:
        return sum(self._db.column("SELECT seq FROM sqlite_sequence WHERE name = 'shelves'"))

    def save(self, step_id: int, change: ShelfChange) -> None:
        """Makes the change, and keeps its opposite with the step."""
        rejections = set(change.rejections)
        with self._db.transaction() as connection:
            filed = self.filed()
            opposite = (
                [(id_, *shelf) for id_, shelf in self.tree().items()],
                [(song, filed.get(song, TOP)) for song in change.moves],
                sorted(rejections),
            )
            connection.execute("REPLACE INTO shelf_steps VALUES (?, ?, ?, ?)", [step_id, *map(json.dumps, opposite)])
            self._db.write(Topic.SHELVES, "DELETE FROM shelves")
            shelves = [(id_, *shelf) for id_, shelf in change.tree.items()]
            connection.executemany("INSERT INTO shelves VALUES (?, ?, ?)", shelves)
            connection.executemany("REPLACE INTO shelved SELECT id, ?2 FROM songs WHERE id = ?1", change.moves.items())
            connection.execute("DELETE FROM shelved WHERE shelf_id = ?", [TOP])
            going = rejections & self.rejections()
            connection.executemany("DELETE FROM rejections WHERE song_id = ? AND shelf_id = ?", going)
            connection.executemany("INSERT INTO rejections SELECT id, ?2 FROM songs WHERE id = ?1", rejections - going)

    def reverse(self, step_id: int) -> None:
        """Undoes what the step did to the shelves, if anything, or redoes it."""
        sql = "SELECT shelves, shelved, rejections FROM shelf_steps WHERE step_id = ?"
        with self._db.transaction():
            for stored in self._db.rows(sql, [step_id]):
                shelves, moves, rejections = map(json.loads, stored)
                tree = {id_: Shelf(*shelf) for id_, *shelf in shelves}
                self.save(step_id, ShelfChange(tree, dict(moves), [Rejection(*pair) for pair in rejections]))

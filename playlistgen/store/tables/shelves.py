"""The listener's tree of shelves, the songs filed on them, and their undo history."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from playlistgen.domain import Topic
from playlistgen.store.database import Database

UNDO_STEPS = 100
TOP = 0  # the parent of the highest shelves, and where a song is that is not filed


class Shelf(NamedTuple):
    parent: int
    name: str


class ShelfTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def tree(self) -> dict[int, Shelf]:
        return {id_: Shelf(parent, name) for id_, parent, name in self._db.rows("SELECT * FROM shelves")}

    def filed(self) -> dict[int, int]:
        """Each filed song's shelf, in order of song id."""
        return dict(self._db.rows("SELECT song_id, shelf_id FROM shelved ORDER BY 1"))

    def last_id(self) -> int:
        return sum(self._db.column("SELECT seq FROM sqlite_sequence WHERE name = 'shelves'"))

    def save(self, tree: Mapping[int, Shelf], moves: Mapping[int, int]) -> None:
        """One step that can be undone: the whole tree, and the new shelf of each song that moves."""
        with self._db.transaction() as connection:
            old_tree = self.tree()
            filed = self.filed()
            origins = [(song, filed.get(song, TOP)) for song, shelf in moves.items() if shelf != filed.get(song, TOP)]
            if origins or tree != old_tree:
                rows = json.dumps([(id_, *shelf) for id_, shelf in old_tree.items()])
                connection.execute("INSERT INTO shelf_undo VALUES (NULL, ?, ?)", [rows, json.dumps(origins)])
                sql = "DELETE FROM shelf_undo WHERE id NOT IN (SELECT id FROM shelf_undo ORDER BY id DESC LIMIT ?)"
                connection.execute(sql, [UNDO_STEPS])
                self._put(tree, {song: moves[song] for song, _ in origins})

    def _put(self, tree: Mapping[int, Shelf], moves: Mapping[int, int]) -> None:
        with self._db.transaction() as connection:
            self._db.write(Topic.SHELVES, "DELETE FROM shelves")
            connection.executemany("INSERT INTO shelves VALUES (?, ?, ?)", [(id_, *s) for id_, s in tree.items()])
            connection.executemany("REPLACE INTO shelved SELECT id, ?2 FROM songs WHERE id = ?1", moves.items())
            connection.execute("DELETE FROM shelved WHERE shelf_id = ?", [TOP])

    def undo(self) -> bool:
        with self._db.transaction():
            sql = "DELETE FROM shelf_undo WHERE id = (SELECT max(id) FROM shelf_undo) RETURNING shelves, shelved"
            for tree, origins in self._db.rows(sql):
                self._put({id_: Shelf(*shelf) for id_, *shelf in json.loads(tree)}, dict(json.loads(origins)))
                return True
        return False

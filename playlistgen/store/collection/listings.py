"""Stored groups of songs in order, such as the albums. They are derived, and each says from which tags."""

import os
from collections.abc import Iterable

from playlistgen.domain import SongGroup, Topic
from playlistgen.store.database import Database


class Listings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def tags_revision(self) -> int:
        """It rises with every change that a listing can depend on."""
        revisions = self._db.revisions()
        return revisions[Topic.TAGS] + revisions[Topic.FOLDERS] + revisions[Topic.REMOVALS]

    def revisions(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT name, revision FROM listings"))

    def read(self, name: str) -> list[SongGroup]:
        sql = "SELECT title, artist, year, members FROM song_groups WHERE listing = ? ORDER BY place"
        return [SongGroup(os.fsdecode(title), *rest) for title, *rest in self._db.rows(sql, [name])]

    def save(self, name: str, revision: int, groups: Iterable[SongGroup]) -> None:
        """Unless another process has saved a later one."""
        rows = [(name, place, os.fsencode(group.title), *group[1:]) for place, group in enumerate(groups)]
        with self._db.transaction() as connection:
            if self.revisions().get(name, -1) < revision:
                self._db.write(Topic.INDEX, "DELETE FROM listings WHERE name = ?", [name])
                connection.execute("INSERT INTO listings VALUES (?, ?)", [name, revision])
                connection.executemany("INSERT INTO song_groups VALUES (?, ?, ?, ?, ?, ?)", rows)

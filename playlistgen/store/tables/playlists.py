"""Saved playlists."""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from playlistgen.domain import Topic, fold
from playlistgen.store.database import AMONG_COPIES, Database
from playlistgen.store.tables.songs import stand_ins


class PlaylistState(NamedTuple):
    name: str | None  # None if it does not exist
    song_ids: list[int]  # of the very songs that were put in, listed or not
    recipe: str | None = None  # JSON


class Playlists:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> dict[int, str]:
        return dict(self._db.rows("SELECT id, name FROM playlists ORDER BY in_order(name)"))

    def name(self, playlist_id: int) -> str:
        return "".join(self._db.column("SELECT name FROM playlists WHERE id = ?", [playlist_id]))

    def named(self, name: str) -> int | None:
        return next(iter(self._db.column("SELECT id FROM playlists WHERE name_key = ?", [fold(name)])), None)

    def song_ids(self, playlist_id: int) -> list[int]:
        """Of the songs that are listed for its entries."""
        sql = (
            "SELECT shown FROM playlist_songs JOIN songs ON id = song_id WHERE playlist_id = ? AND shown ORDER BY place"
        )
        return self._db.column(sql, [playlist_id])

    def entries_for(self, playlist_id: int, song_ids: Sequence[int]) -> list[int]:
        """Its entries once it shows these songs. A hidden entry stays behind the one that it followed."""
        entries = self.entries(playlist_id)
        others = stand_ins(self._db, entries)
        runs: list[list[int]] = [[]]  # a listed entry and the hidden ones after it
        unused = defaultdict[int, deque[int]](deque)
        for entry in entries:
            if shown := others.get(entry, entry):
                unused[shown].append(len(runs))
                runs.append([])
            runs[-1].append(entry)
        numbers = [unused[id_].popleft() if unused[id_] else None for id_ in song_ids]
        kept = {0, *numbers}
        last_kept = 0
        for number, run in enumerate(runs):
            if number in kept:
                last_kept = number
            else:
                runs[last_kept] += run[1:]
        ordered = ([id_] if number is None else runs[number] for id_, number in zip(song_ids, numbers, strict=True))
        return [*runs[0], *chain.from_iterable(ordered)]

    def entries(self, playlist_id: int) -> list[int]:
        return self._db.column("SELECT song_id FROM playlist_songs WHERE playlist_id = ? ORDER BY place", [playlist_id])

    def recipe(self, playlist_id: int) -> str | None:
        return next(iter(self._db.column("SELECT recipe FROM playlists WHERE id = ?", [playlist_id])), None)

    def state(self, playlist_id: int) -> PlaylistState:
        return PlaylistState(self.name(playlist_id) or None, self.entries(playlist_id), self.recipe(playlist_id))

    def put(self, playlist_id: int | None, state: PlaylistState) -> int:
        """It adds a playlist if the id is None."""
        self._db.write(Topic.PLAYLISTS, "DELETE FROM playlists WHERE id = ?", [playlist_id])
        if state.name is not None:
            values = [playlist_id, state.name, fold(state.name), state.recipe]
            playlist_id = self._db.write(Topic.PLAYLISTS, "INSERT INTO playlists VALUES (?, ?, ?, ?)", values)
            sql = """INSERT INTO playlist_songs SELECT ?, key, value FROM json_each(?)
                WHERE EXISTS (SELECT 1 FROM songs WHERE songs.id = value)"""
            self._db.write(Topic.PLAYLISTS, sql, [playlist_id, json.dumps(list(state.song_ids))])
        return playlist_id or 0

    def expand(self, song_id: int, tracks: list[int]) -> None:
        """The song was a whole file, which has turned out to hold these."""
        with self._db.transaction():
            whole = set(self._db.column(f"SELECT id FROM songs WHERE id {AMONG_COPIES}", [f"[{song_id}]"]))
            sql = f"SELECT DISTINCT playlist_id FROM playlist_songs WHERE song_id {AMONG_COPIES}"
            for id_ in self._db.column(sql, [f"[{song_id}]"]):
                state = self.state(id_)
                song_ids = [part for own in state.song_ids for part in (tracks if own in whole else [own])]
                self.put(id_, state._replace(song_ids=song_ids))

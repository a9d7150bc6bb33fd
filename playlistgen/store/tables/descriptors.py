"""Descriptors as analysed, and the fitted scaling that turns them into comparable vectors."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Facet, Floats, Ints, Topic
from playlistgen.store.database import Database

_BATCH = 4096


class StoredSpace(NamedTuple):
    id: int
    descriptor_version: int
    facets: tuple[Facet, ...]
    fitted_on: int
    settled: bool
    mean: Floats
    spread: Floats


def pack(vector: Floats) -> bytes:
    return np.asarray(vector, "<f4").tobytes()


def unpack(blob: bytes) -> Floats:
    return np.frombuffer(blob, "<f4")


def unpack_rows(blobs: list[bytes]) -> Floats:
    return unpack(b"".join(blobs)).reshape(len(blobs), -1) if blobs else np.empty((0, 0), np.float32)


class Descriptors:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, song_id: int, version: int, vector: Floats) -> None:
        sql = "REPLACE INTO descriptors (song_id, version, vector) SELECT id, ?, ? FROM songs WHERE id = ?"
        self._db.write(Topic.DESCRIPTORS, sql, [version, pack(vector), song_id])

    def song_ids(self, version: int) -> list[int]:
        return self._db.column("SELECT song_id FROM descriptors WHERE version = ? ORDER BY 1", [version])

    def with_ids(self, song_ids: Iterable[int], version: int) -> tuple[list[int], Floats]:
        """Ids in order, and (songs, values). Songs without a descriptor are left out."""
        sql = """SELECT song_id, vector FROM descriptors WHERE song_id IN (SELECT value FROM json_each(?))
            AND version = ? ORDER BY song_id"""
        rows = self._db.rows(sql, [json.dumps([int(id_) for id_ in song_ids]), version])
        return [row[0] for row in rows], unpack_rows([row[1] for row in rows])

    def of(self, song_ids: Iterable[int], version: int) -> Floats:
        return self.with_ids(song_ids, version)[1]

    def added_since(self, mark: int, version: int) -> Iterator[tuple[int, Ints, Floats]]:
        """Batches of (new mark, song ids, descriptors)."""
        sql = "SELECT id, song_id, vector FROM descriptors WHERE id > ? AND +version = ? ORDER BY id LIMIT ?"
        while rows := self._db.rows(sql, [mark, version, _BATCH]):
            mark = rows[-1][0]
            yield mark, np.array([row[1] for row in rows]), unpack_rows([row[2] for row in rows])

    def space(self, space_id: int | None = None) -> StoredSpace | None:
        """By default the one in force."""
        rows = self._db.rows("SELECT * FROM spaces WHERE id = coalesce(?, id) ORDER BY id DESC LIMIT 1", [space_id])
        if not rows:
            return None
        id_, version, facets, fitted_on, settled, mean, spread = rows[0]
        layout = tuple(Facet(*facet) for facet in json.loads(facets))
        return StoredSpace(id_, version, layout, fitted_on, bool(settled), unpack(mean), unpack(spread))

    def save_space(self, space: StoredSpace) -> None:
        """Puts `space` in force under a new id."""
        facets = json.dumps([astuple(facet) for facet in space.facets])
        values = [space.descriptor_version, facets, space.fitted_on, space.settled]
        sql = "INSERT INTO spaces VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        self._db.write(Topic.SPACE, sql, [*values, pack(space.mean), pack(space.spread)])

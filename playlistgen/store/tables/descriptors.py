"""Descriptors as analysed, and the fitted scalings that turn them into comparable vectors."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Facet, FeatureSource, Floats, Ints, Topic
from playlistgen.store.database import AMONG, Database

_BATCH = 4096
_IS_LISTED = (
    "NOT EXISTS (SELECT 1 FROM songs INDEXED BY songs_not_listed WHERE shown_as IS NOT NULL AND songs.id = song_id)"
)


class Scaling(NamedTuple):
    source: FeatureSource
    fitted_on: int  # songs
    settled: bool  # False while the first scan is under way
    mean: Floats
    spread: Floats


class Space(NamedTuple):
    """A scaling for each source. A song is in the space once it has the first."""

    id: int
    scalings: tuple[Scaling, ...]

    @property
    def sources(self) -> list[FeatureSource]:
        return [scaling.source for scaling in self.scalings]

    @property
    def facets(self) -> tuple[Facet, ...]:
        return tuple(facet for source in self.sources for facet in source.facets)

    @property
    def settled(self) -> bool:
        return self.scalings[0].settled


def pack(vector: Floats) -> bytes:
    return np.asarray(vector, "<f4").tobytes()


def unpack(blob: bytes) -> Floats:
    return np.frombuffer(blob, "<f4")


def unpack_rows(blobs: list[bytes]) -> Floats:
    return unpack(b"".join(blobs)).reshape(len(blobs), -1) if blobs else np.empty((0, 0), np.float32)


class Descriptors:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, song_id: int, source: FeatureSource, vector: Floats) -> None:
        sql = "REPLACE INTO descriptors (song_id, source, version, vector) SELECT id, ?, ?, ? FROM songs WHERE id = ?"
        self._db.write(Topic.DESCRIPTORS, sql, [source.name, source.version, pack(vector), song_id])

    def remove(self, song_id: int, source: FeatureSource) -> None:
        with self._db.transaction() as connection:
            sql = "DELETE FROM descriptors WHERE song_id = ? AND source = ?"
            if connection.execute(sql, [song_id, source.name]).rowcount:
                self._db.announce(Topic.REMOVALS)

    def song_ids(self, source: FeatureSource) -> list[int]:
        """The listed songs that have this version of the source."""
        sql = f"SELECT song_id FROM descriptors WHERE source = ? AND version = ? AND {_IS_LISTED} ORDER BY 1"
        return self._db.column(sql, [source.name, source.version])

    def described(self, song_ids: Iterable[int]) -> list[int]:
        sql = f"SELECT DISTINCT song_id FROM descriptors WHERE song_id {AMONG}"
        return self._db.column(sql, [json.dumps(list(song_ids))])

    def read(self, song_ids: Iterable[int], source: FeatureSource) -> tuple[Ints, Floats]:
        """Ids in order, and (songs, values). Songs without a descriptor are left out."""
        sql = f"""SELECT song_id, vector FROM descriptors WHERE song_id {AMONG}
            AND source = ? AND version = ? ORDER BY song_id"""
        rows = self._db.rows(sql, [json.dumps([int(id_) for id_ in song_ids]), source.name, source.version])
        return np.array([row[0] for row in rows], np.int64), unpack_rows([row[1] for row in rows])

    def last_id(self) -> int:
        return int(self._db.column("SELECT coalesce(max(id), 0) FROM descriptors")[0])

    def up_to(self, last_id: int) -> list[tuple[int, int, bytes]]:
        """The last few rows up to that one, which tell one library from another."""
        sql = "SELECT id, song_id, vector FROM descriptors WHERE id <= ? ORDER BY id DESC LIMIT 10"
        return self._db.rows(sql, [last_id])

    def added_since(self, last_id: int, source: FeatureSource) -> Iterator[tuple[Ints, Floats]]:
        """Batches of (song ids, descriptors)."""
        sql = f"""SELECT id, song_id, vector FROM descriptors
            WHERE id > ? AND +source = ? AND +version = ? AND {_IS_LISTED} ORDER BY id LIMIT ?"""
        while rows := self._db.rows(sql, [last_id, source.name, source.version, _BATCH]):
            last_id = rows[-1][0]
            yield np.array([row[1] for row in rows]), unpack_rows([row[2] for row in rows])

    def space(self) -> Space | None:
        """The one in force."""
        (space_id,) = self._db.column("SELECT max(id) FROM spaces")
        if space_id is None:
            return None
        stored = self._db.rows("SELECT * FROM scalings WHERE space_id = ? ORDER BY rowid", [space_id])
        scalings = []
        for _, name, version, facets, fitted_on, settled, mean, spread in stored:
            source = FeatureSource(name, version, tuple(Facet(*facet) for facet in json.loads(facets)))
            scalings.append(Scaling(source, fitted_on, bool(settled), unpack(mean), unpack(spread)))
        return Space(space_id, tuple(scalings))

    def save_space(self, scalings: Sequence[Scaling]) -> int:
        """Puts a new space in force, and returns its id."""
        with self._db.transaction() as connection:
            space_id = self._db.write(Topic.SPACE, "INSERT INTO spaces VALUES (NULL, 0)")
            for source, fitted_on, settled, mean, spread in scalings:
                facets = json.dumps([astuple(facet) for facet in source.facets])
                values = [space_id, source.name, source.version, facets, fitted_on, settled, pack(mean), pack(spread)]
                connection.execute("INSERT INTO scalings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
        return space_id

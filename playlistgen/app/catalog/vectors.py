"""The library's vectors: made from descriptors, packed, filled in as songs are analysed, and mapped from a file."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import Floats, Mask, Topic, put_in_place
from playlistgen.learn.similarity.packed import ZERO, Bytes, PackedVectors, pack, steps_for
from playlistgen.learn.similarity.scaling import project
from playlistgen.store import Scaling, Space, Store

_FORMAT = 2  # raise it when scaling or packing would give other bytes
_WORTH_SAVING = 5000  # descriptors that the file lacks
_ROOM_TO_GROW = 1.1


def source_columns(space: Space) -> Iterator[tuple[Scaling, slice]]:
    """Each scaling, with the place of its values in a vector."""
    start = 0
    for scaling in space.scalings:
        yield scaling, slice(start, start + scaling.source.size)
        start += scaling.source.size


def scaled(descriptors: Floats, scaling: Scaling, space: Space) -> Floats:
    sizes = [facet.size for facet in scaling.source.facets]
    return project(descriptors, scaling.mean, scaling.spread, sizes, len(space.facets))


class Packer:
    """For one space, in a library that only grows. A row holds a song's bytes, and then which sources it has.

    A file never changes once it has its name, which says what it holds. It is mapped so that later songs change only
    this process's memory. The rows are shared with earlier catalogs, which see a re-analysed song a moment early.
    """

    def __init__(self, store: Store, space: Space) -> None:
        self._store = store
        self._space = space
        self._folder = store.path.with_name("vectors")
        self._steps = steps_for([facet.size for facet in space.facets])
        self._rows: Bytes = np.empty((0, len(self._steps) + len(space.scalings)), np.uint8)
        self._songs = self._last_descriptor = self._unsaved = 0
        for file in self._folder.glob("*-*-*.npy"):
            with suppress(OSError, ValueError, EOFError):
                songs, last_descriptor, _ = map(int, file.stem.split("-"))
                if file == self._file(songs, last_descriptor):
                    self._rows = np.load(file, "c").view(np.ndarray)
                    self._songs, self._last_descriptor = songs, last_descriptor

    def _file(self, songs: int, last_descriptor: int) -> Path:
        """Its name differs for another library, and for this one once it has gone back to a backup."""
        facts = [_FORMAT, self._space.id, self._store.revisions()[Topic.REMOVALS]]
        scalings = b"".join(scaling.mean.tobytes() for scaling in self._space.scalings)
        key = zlib.crc32(repr([facts, self._store.descriptors.up_to(last_descriptor)]).encode() + scalings)
        return self._folder / f"{songs}-{last_descriptor}-{key}.npy"

    def read(self, catalog: Catalog) -> tuple[PackedVectors, Mask]:
        count = len(catalog.ids)
        size = len(self._steps)
        known = min(self._songs, count)
        if count > len(self._rows):
            earlier = self._rows[:known]
            self._rows = np.empty((round(count * _ROOM_TO_GROW), self._rows.shape[1]), np.uint8)
            self._rows[:known] = earlier
            self._unsaved += known
        self._rows[known:count] = np.repeat(np.array([ZERO, 0], np.uint8), [size, len(self._space.scalings)])
        for number, (scaling, columns) in enumerate(source_columns(self._space)):
            for ids, descriptors in self._store.descriptors.added_since(self._last_descriptor, scaling.source):
                rows = catalog.locate(ids)
                self._rows[rows, columns] = pack(scaled(descriptors, scaling, self._space), self._steps[columns])
                self._rows[rows, size + number] = True
                self._unsaved += len(rows)
        self._songs = count
        self._last_descriptor = self._store.descriptors.last_id()
        if self._unsaved >= _WORTH_SAVING:
            self._save()
        has_source = self._rows[:count, size:].astype(bool)
        sources = [columns for _, columns in source_columns(self._space)]
        return PackedVectors(self._rows[:count, :size], self._steps, sources, has_source), has_source

    def _save(self) -> None:
        """If it cannot be written, the rows simply stay in memory."""
        self._unsaved = 0
        self._rows[self._songs :] = 0
        file = self._file(self._songs, self._last_descriptor)
        partial = self._folder / f"{uuid4().hex}.npy"
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            np.save(partial, self._rows)
            put_in_place(partial, file)
            self._rows = np.load(file, "c").view(np.ndarray)
        for outdated in {*self._folder.glob("*"), self._store.path.with_name("vectors.cache")} - {file}:
            with suppress(OSError):  # Windows keeps one that is mapped, until a later try
                os.remove(outdated)

"""The vectors of a large library: packed, filled in as songs are analysed, and kept in a file for the next launch."""

import os
import zlib
from contextlib import suppress
from zipfile import BadZipFile

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.catalog.vectors import scaled, source_columns
from playlistgen.domain import Mask, Topic
from playlistgen.learn.similarity import ZERO, Bytes, PackedVectors, pack, steps_for
from playlistgen.store import Space, Store

PACKED_FROM_SONGS = 30_000
_FORMAT = 1  # raise it when scaling or packing would give other bytes
_WORTH_SAVING = 20_000  # descriptors that the file lacks
_ROOM_TO_GROW = 1.25


class Packer:
    """For one space, in a library that only grows.

    Unlike all else in a catalog, its bytes are shared with the catalogs before, since a copy for each song that a scan
    adds would double the memory. Those do not know of a new song, and see a re-analysed one a moment early.
    """

    def __init__(self, store: Store, space: Space) -> None:
        self._store = store
        self._space = space
        self._file = store.path.with_name("vectors.cache")
        self._steps = steps_for([facet.size for facet in space.facets])
        self._codes: Bytes = np.empty((0, len(self._steps)), np.uint8)
        self._has_source: Mask = np.empty((0, len(space.scalings)), bool)
        self._last_descriptor = 0
        self._unsaved = 0
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(self._file) as saved:
            if saved["key"] == self._key(last := int(saved["last"])):
                self._codes, self._has_source, self._last_descriptor = saved["codes"], saved["has_source"], last

    def _key(self, last_descriptor: int) -> int:
        """It differs for another library, and for this one once it has gone back to a backup."""
        facts = [_FORMAT, self._space.id, self._store.revisions()[Topic.REMOVALS]]
        scalings = b"".join(scaling.mean.tobytes() for scaling in self._space.scalings)
        return zlib.crc32(repr([facts, self._store.descriptors.up_to(last_descriptor)]).encode() + scalings)

    def read(self, catalog: Catalog) -> tuple[PackedVectors, Mask]:
        count = len(catalog.ids)
        known = min(len(self._has_source), count)
        if count > len(self._codes):
            earlier = self._codes[:known]
            self._codes = np.empty((round(count * _ROOM_TO_GROW), len(self._steps)), np.uint8)
            self._codes[:known] = earlier
        codes = self._codes[:count]
        codes[known:] = ZERO
        has_source = np.pad(self._has_source[:known], ((0, count - known), (0, 0)))
        for number, (scaling, columns) in enumerate(source_columns(self._space)):
            for ids, descriptors in self._store.descriptors.added_since(self._last_descriptor, scaling.source):
                rows = catalog.locate(ids)
                codes[rows, columns] = pack(scaled(descriptors, scaling, self._space), self._steps[columns])
                has_source[rows, number] = True
                self._unsaved += len(rows)
        self._has_source = has_source
        self._last_descriptor = self._store.descriptors.last_id()
        if self._unsaved >= _WORTH_SAVING:
            self._save(codes)
        sources = [columns for _, columns in source_columns(self._space)]
        return PackedVectors(codes, self._steps, sources, has_source), has_source

    def _save(self, codes: Bytes) -> None:
        """A file that is half written fails its checksums, and is made again."""
        self._unsaved = 0
        last = self._last_descriptor
        with suppress(OSError):
            with suppress(FileNotFoundError):
                os.remove(self._file)
            with self._file.open("xb") as file:
                np.savez(file, key=self._key(last), last=last, codes=codes, has_source=self._has_source)

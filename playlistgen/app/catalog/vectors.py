"""From the descriptors of each source to whole vectors."""

from collections.abc import Iterator

import numpy as np

from playlistgen.domain import Floats, Ints
from playlistgen.learn.similarity import project, standardise
from playlistgen.store import Scaling, Space, Store


def source_columns(space: Space) -> Iterator[tuple[Scaling, slice]]:
    """Each scaling, with the place of its values in a vector."""
    start = 0
    for scaling in space.scalings:
        yield scaling, slice(start, start + scaling.source.size)
        start += scaling.source.size


def scaled(descriptors: Floats, scaling: Scaling, space: Space) -> Floats:
    sizes = [facet.size for facet in scaling.source.facets]
    if not space.unit_length:
        return project(descriptors, scaling.mean, scaling.spread, sizes, len(space.facets))
    vectors = standardise(descriptors, scaling.mean, scaling.spread, sizes)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12), np.float32)


def vectors_in(store: Store, space: Space, song_ids: Ints) -> Floats:
    """The songs as a space that is no longer in force had them. `song_ids` are in rising order."""
    vectors = np.zeros((len(song_ids), sum(source.size for source in space.sources)), np.float32)
    for scaling, columns in source_columns(space):
        ids, descriptors = store.descriptors.read(song_ids, scaling.source)
        if len(ids):
            vectors[np.searchsorted(song_ids, ids), columns] = scaled(descriptors, scaling, space)
    return vectors

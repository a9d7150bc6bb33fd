"""Libraries with planted clusters and no files."""

import numpy as np

from playlistgen.domain import Facet

FACETS = (Facet("Tone", 6), Facet("Texture", 10), Facet("Rhythm", 8))


def clusters(kinds, each, seed=0, noise=0.5):
    """Song `i` (id `i + 1`) is of kind `i % kinds`."""
    random = np.random.default_rng(seed)
    centres = random.normal(size=(kinds, sum(facet.size for facet in FACETS)))
    rows = np.tile(centres, (each, 1))
    return (rows + random.normal(0, noise, rows.shape)).astype(np.float32)


def kind(song, kinds):
    return (song.id - 1) % kinds

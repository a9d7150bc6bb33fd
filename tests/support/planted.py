"""Libraries with planted clusters and no files."""

import numpy as np

from playlistgen.audio.features.facets import TAGS
from playlistgen.audio.features.model_folder import tag_layer
from playlistgen.domain import Facet

FACETS = (Facet("Tone", 6), Facet("Texture", 10), Facet("Rhythm", 8))


def clusters(kinds, each, seed=0, noise=0.5):
    """Song `i` (id `i + 1`) is of kind `i % kinds`."""
    random = np.random.default_rng(seed)
    centres = random.normal(size=(kinds, sum(facet.size for facet in FACETS)))
    rows = np.tile(centres, (each, 1))
    return (rows + random.normal(0, noise, rows.shape)).astype(np.float32)


def sounding(sounds, each):
    """Descriptors and facets of clusters in which the real model's last layer hears these tags, by so much."""
    layer = tag_layer()
    logits = np.array([[sound.get(tag, 0) for tag in TAGS] for sound in sounds])
    embeddings = np.tile((logits + layer[-1]) @ np.linalg.pinv(layer[:-1]), (each, 1))
    embeddings += np.random.default_rng(0).normal(0, 0.1, embeddings.shape)
    return np.hstack([clusters(len(sounds), each), embeddings]).astype(np.float32), (*FACETS, Facet("Style", 200))


def kind(song, kinds):
    return (song.id - 1) % kinds

"""The library as arrays: one row and one vector for each song."""

from playlistgen.app.catalog.cache import CatalogCache
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.catalog.scaling import HANDFUL, refit, refit_if_due
from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.catalog.tag_vectors import NO_NAMES, describe_tags, genre_keys, name_key, save_tag_vectors
from playlistgen.app.catalog.vectors import vectors_in
from playlistgen.app.catalog.weights import weight_vector, weights_by_name

__all__ = [
    "HANDFUL",
    "NO_NAMES",
    "Catalog",
    "CatalogCache",
    "KeptOut",
    "describe_tags",
    "genre_keys",
    "name_key",
    "refit",
    "refit_if_due",
    "save_tag_vectors",
    "vectors_in",
    "weight_vector",
    "weights_by_name",
]

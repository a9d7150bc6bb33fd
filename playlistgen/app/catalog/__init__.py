"""The library as arrays: one row and one vector for each song."""

from playlistgen.app.catalog.cache import CatalogCache
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.catalog.scaling import HANDFUL, refit, refit_if_due
from playlistgen.app.catalog.snapshot import Catalog, fitting_weights

__all__ = ["HANDFUL", "Catalog", "CatalogCache", "KeptOut", "fitting_weights", "refit", "refit_if_due"]

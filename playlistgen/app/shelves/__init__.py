"""The listener's tree of shelves, and suggestions for it."""

from playlistgen.app.shelves.proposals import (
    NOTHING_FOUND,
    Proposed,
    adopt,
    from_folders,
    from_genres,
    organise_the_rest,
)
from playlistgen.app.shelves.shelves import USUAL_BOLDNESS, Shelves
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.app.shelves.tree import ShelfTree, names_in, shelf_name
from playlistgen.store import TOP

__all__ = [
    "NOTHING_FOUND",
    "TOP",
    "USUAL_BOLDNESS",
    "Proposed",
    "ShelfTree",
    "Shelves",
    "Suggestions",
    "adopt",
    "from_folders",
    "from_genres",
    "names_in",
    "organise_the_rest",
    "shelf_name",
]

"""The listener's tree of shelves, and suggestions for it."""

from playlistgen.app.shelves.company import Company
from playlistgen.app.shelves.draft import ShelfDraft
from playlistgen.app.shelves.following import outcome_of_filing
from playlistgen.app.shelves.proposals import (
    NOTHING_FOUND,
    Proposed,
    adopt,
    from_folders,
    from_genres,
)
from playlistgen.app.shelves.shelves import USUAL_BOLDNESS, Shelves
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.app.shelves.tree import ShelfTree, names_in, shelf_name
from playlistgen.store import TOP

__all__ = [
    "NOTHING_FOUND",
    "TOP",
    "USUAL_BOLDNESS",
    "Company",
    "Proposed",
    "ShelfDraft",
    "ShelfTree",
    "Shelves",
    "Suggestions",
    "adopt",
    "from_folders",
    "from_genres",
    "names_in",
    "outcome_of_filing",
    "shelf_name",
]

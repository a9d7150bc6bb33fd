"""Which songs followed those that the listener filed."""

import numpy as np

from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.app.similarity import Outcome, sorts_by, weight_changes


def outcome_of_filing(before: Suggestions, after: Suggestions) -> Outcome:
    """If songs went to one shelf, the followers are those newly suggested for it, and otherwise all that moved."""
    earlier_rows = before.catalog.locate(after.catalog.ids)
    rows = np.flatnonzero(earlier_rows >= 0)
    earlier_rows = earlier_rows[rows]
    was_filed = before.filed[earlier_rows] > 0
    is_filed = after.filed[rows] > 0
    shelves = after.shelf_ids(after.places.nodes[rows])
    moved = shelves != before.shelf_ids(before.places.nodes[earlier_rows])
    followed = moved & ~was_filed & ~is_filed
    name = ""
    if len(chosen := np.unique(shelves[is_filed & (moved | ~was_filed)])) == 1:
        followed &= shelves == chosen[0]
        name = after.tree.shelves[chosen[0]].name
    followers = after.catalog.ids[rows[followed]].tolist()
    changes = weight_changes(before.catalog, after.catalog)
    return Outcome(len(followers), changes, True, followers, name, sorts_by(after.catalog))

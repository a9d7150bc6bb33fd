"""The Shelves view."""

from playlistgen.gui.shelves.actions import (
    change_shelves,
    choose_shelf,
    fill_shelf_menu,
    redo_change,
    reject,
    report,
    undo_change,
)
from playlistgen.gui.shelves.view import ShelvesView

__all__ = [
    "ShelvesView",
    "change_shelves",
    "choose_shelf",
    "fill_shelf_menu",
    "redo_change",
    "reject",
    "report",
    "undo_change",
]

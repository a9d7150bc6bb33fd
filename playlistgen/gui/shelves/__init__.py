"""The Shelves view."""

from playlistgen.gui.shelves.actions import (
    choose_shelf,
    fill_shelf_menu,
    reject,
)
from playlistgen.gui.shelves.view import ShelvesView

__all__ = [
    "ShelvesView",
    "choose_shelf",
    "fill_shelf_menu",
    "reject",
]

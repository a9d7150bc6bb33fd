"""What can be done with one shelf."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from playlistgen.app.playlists import SongSource
from playlistgen.app.shelves import TOP
from playlistgen.domain import fold
from playlistgen.gui.hub import Hub, ShowShelf
from playlistgen.gui.playlists import ShapeDialog, fill_export_menu, save_playlist
from playlistgen.gui.shelves.actions import list_shelves, new_shelf
from playlistgen.gui.songs import SongTable
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, fill_on_opening
from playlistgen.gui.widgets.dialogs import ask_name


def fill_menu_for_shelf(menu: QMenu, hub: Hub, shelf: int, table: SongTable) -> None:
    """`table` is still loading the shelf's songs when the menu opens, so it is read when an entry is chosen."""
    shelves = hub.shelves
    tree = hub.shelves.tree()

    def start_station() -> None:
        filed = hub.shelves.filed_ids()
        hub.start_station([id_ for id_ in table.ids if id_ in filed] or table.ids, table.title)

    for text, run, icon in (
        ("Play", table.play, "play"),
        ("Start a station", start_station, "radio-tower"),
        ("Save as a playlist", lambda: save_playlist(hub, table.title, table.ids), "playlist-music-outline"),
    ):
        add_action(menu, text, partial(_if_any, hub, table, run), icon)
    subject = fold(f"shelf {tree.path(shelf) if shelf in tree.shelves else table.title}")
    export = menu.addMenu(theme.icon("export-variant", "dim"), "Export")
    fill_on_opening(export, lambda: fill_export_menu(export, hub, subject, table.title, table.ids))
    if shelf not in tree.shelves:
        return
    path = tree.path(shelf)
    name = tree.shelves[shelf].name

    def changing(change: Callable[[str, str], None], message: str) -> Callable[[str], None]:
        return lambda other: hub.change(partial(change, path, other), message)

    add_action(
        menu,
        "Make a playlist with a shape…",
        lambda: ShapeDialog(hub, source=SongSource(shelf=path)).open(),
        "chart-bell-curve",
    )
    add_action(menu, "Show on the map", lambda: hub.go("map", ShowShelf(shelf)), "hexagon-multiple-outline")
    menu.addSeparator()
    add_action(menu, "New shelf inside…", partial(new_shelf, hub, (), path), "plus")
    rename = partial(ask_name, hub.window, "Rename shelf", name, changing(shelves.rename, "Renamed."))
    add_action(menu, "Rename…", rename, "pencil-outline")
    at_top = tree.shelves[shelf].parent == TOP
    tree.remove(shelf)  # it cannot go inside itself
    move = menu.addMenu(theme.icon("arrow-right", "dim"), "Move into")
    moving = changing(shelves.move, "Moved.")
    add_action(move, "The top level", partial(moving, "")).setEnabled(not at_top)
    list_shelves(move, tree, moving)
    merge = menu.addMenu(theme.icon("call-merge", "dim"), "Merge into")
    list_shelves(merge, tree, changing(shelves.merge, "Merged."))
    merge.setEnabled(bool(merge.actions()))
    delete = partial(hub.change, partial(shelves.delete, path), f"Deleted “{name}”. Its songs are unfiled.")
    add_action(menu, "Delete", delete, "delete-outline")


def _if_any(hub: Hub, table: SongTable, run: Callable[[], object]) -> None:
    if table.ids:
        run()
    else:
        hub.notify("There is no song here yet.")

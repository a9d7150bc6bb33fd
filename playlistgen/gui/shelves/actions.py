"""Changes to shelves, each reported with a way to undo it, and the menu of one shelf."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from playlistgen.app.groups.learning import Outcome
from playlistgen.app.groups.tree import ShelfTree, named_path
from playlistgen.app.playlists.recipes import SongSource
from playlistgen.app.shelves.shelves import Places
from playlistgen.domain import TOP, counted, fold
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import ShowShelf
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.playlists.exporting import fill_export_menu
from playlistgen.gui.playlists.shaping import ShapeDialog
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, fill_on_opening, popup_menu
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.gui.widgets.layout import literal


def _judge(hub: Hub, change: Callable[[], int], done: str, if_none: str) -> None:
    def tell(count: int, outcome: Outcome) -> str:
        return f"{counted(count, 'song')} {done}. {outcome}" if count else if_none

    hub.change(partial(hub.shelves.observe, change), lambda result: tell(*result))


def file_songs(hub: Hub, file: Callable[[], int], where: str = "") -> None:
    _judge(hub, file, f"filed{where}", "0 songs filed.")


def accept(hub: Hub, places: Places) -> None:
    file_songs(hub, partial(hub.shelves.accept_all, places))


def reject(hub: Hub, places: Places) -> None:
    change = partial(hub.shelves.reject_all, places)
    _judge(hub, change, "will stay off that shelf", "No shelf holds or suggests those songs.")


def reach(hub: Hub, path: str, steps: int) -> None:
    """ "More like these", or "Fewer"."""

    def suggested() -> int:
        suggestions = hub.shelves.suggestions()
        return len(suggestions.suggested_for(suggestions.tree.shelf(path)).rows)

    def change() -> str:
        before = suggested()
        hub.shelves.reach(path, steps)
        if (now := suggested()) == before and steps > 0:
            return "No other song is close enough yet. Try once more, or add some by hand."
        return f"“{path}” now draws {counted(now, 'song')}."

    hub.change(change, str)


def put(hub: Hub, song_ids: Sequence[int], path: str, also: bool = False) -> None:
    def file() -> int:
        return hub.shelves.file({tuple(named_path(path)): song_ids}, also=also)

    if song_ids:
        file_songs(hub, file, f" on “{path}”")
    else:
        hub.change(file, "The shelf is ready. Drag songs onto it.")


def take_off(hub: Hub, song_ids: Sequence[int], path: str = "") -> None:
    hub.change(lambda: hub.shelves.take_off(hub.library.songs_by_id(song_ids), path), "Taken off the shelf.")


def new_shelf(hub: Hub, song_ids: Sequence[int] = (), under: str = "", also: bool = False) -> None:
    def make(name: str) -> None:
        put(hub, song_ids, f"{under}/{name}" if under and name.strip() else name, also)

    ask_name(
        hub.window, "New shelf", "", make, f"Name, inside {under}" if under else "Name, such as Calm or Calm/Piano"
    )


def list_shelves(menu: QMenu, tree: ShelfTree, choose: Callable[[str], object], parent: int = TOP) -> None:
    """Sub-menus are filled as they open, since there may be thousands of shelves."""
    for shelf in tree.children(parent):
        name = tree.shelves[shelf].name
        if not tree.children(shelf):
            add_action(menu, name, partial(choose, tree.path(shelf)))
            continue
        below = menu.addMenu(literal(name))
        add_action(below, f"{name} itself", partial(choose, tree.path(shelf)))
        below.addSeparator()
        fill_on_opening(below, partial(list_shelves, below, tree, choose, shelf))


def fill_shelf_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int], also: bool = False) -> None:
    add_action(menu, "New shelf…", partial(new_shelf, hub, song_ids, also=also), "plus")
    list_shelves(menu, hub.shelves.tree(), partial(put, hub, song_ids, also=also))
    if not also and hub.shelves.any_filed(song_ids):
        menu.addSeparator()
        fill_shelf_menu(menu.addMenu("Also put on"), hub, song_ids, also=True)


def choose_shelf(hub: Hub, song_ids: Sequence[int]) -> None:
    fill_shelf_menu(menu := popup_menu(hub.window), hub, song_ids)
    menu.popup(QCursor.pos())


def fill_menu_for_shelf(menu: QMenu, hub: Hub, shelf: int, table: SongTable) -> None:
    """`table` is still loading the shelf's songs when the menu opens, so it is read when an entry is chosen."""
    shelves = hub.shelves
    tree = hub.shelves.tree()

    def start_station() -> None:
        filed = hub.shelves.filed_ids()
        hub.start_station([id_ for id_ in table.ids if id_ in filed] or table.ids, table.title)

    def all_its_songs() -> Sequence[int]:
        """Whichever tab is shown, since exporting again removes the copies of songs that are no longer given."""
        if shelf not in shelves.tree().shelves:
            return table.ids
        suggestions = shelves.suggestions()
        return list(suggestions.catalog.ids[suggestions.on(shelf)].tolist())

    for text, run, icon in (
        ("Play", table.play, "play"),
        ("Start a station", start_station, "radio-tower"),
        ("Save as a playlist", lambda: save_playlist(hub, table.title, table.ids), "playlist-music-outline"),
    ):
        add_action(menu, text, partial(_if_any, hub, table, run), icon)
    subject = fold(f"shelf {tree.path(shelf) if shelf in tree.shelves else table.title}")
    export = menu.addMenu(theme.icon("export-variant", "dim"), "Export")
    fill_on_opening(export, lambda: fill_export_menu(export, hub, subject, table.title, all_its_songs()))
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
    delete = partial(hub.change, partial(shelves.delete, path), f"Deleted “{name}”.")
    add_action(menu, "Delete", delete, "delete-outline")


def _if_any(hub: Hub, table: SongTable, run: Callable[[], object]) -> None:
    if table.ids:
        run()
    else:
        hub.notify("There is no song here yet.")

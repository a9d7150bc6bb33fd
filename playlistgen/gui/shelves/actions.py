"""Changes to shelves, each reported with a way to undo it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from playlistgen.app.shelves import TOP, ShelfTree, Suggestions, names_in
from playlistgen.app.similarity import Outcome
from playlistgen.domain import InputError, counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.buttons import add_action, fill_on_opening, popup_menu
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.gui.widgets.labels import literal


def _judge(hub: Hub, change: Callable[[], int], done: str, if_none: str) -> None:
    def tell(count: int, outcome: Outcome) -> str:
        return f"{counted(count, 'song')} {done}. {outcome}" if count else if_none

    hub.change(partial(hub.shelves.observe, change), lambda result: tell(*result))


def file_songs(hub: Hub, file: Callable[[], int], where: str = "") -> None:
    _judge(hub, file, f"filed{where}", "0 songs filed.")


def reject(hub: Hub, suggestions: Suggestions, song_ids: Sequence[int]) -> None:
    change = partial(hub.shelves.reject_from, suggestions, song_ids)
    _judge(hub, change, "will stay off that shelf", "No shelf holds or suggests those songs.")


def put(hub: Hub, song_ids: Sequence[int], path: str) -> None:
    def file() -> int:
        if not (names := tuple(names_in(path))):
            raise InputError("A shelf needs a name.")
        return hub.shelves.file({names: song_ids})

    if song_ids:
        file_songs(hub, file, f" on “{path}”")
    else:
        hub.change(file, "The shelf is ready. Drag songs onto it.")


def take_off(hub: Hub, song_ids: Sequence[int]) -> None:
    hub.change(lambda: hub.shelves.file({(): song_ids}), "Taken off the shelf.")


def new_shelf(hub: Hub, song_ids: Sequence[int] = (), under: str = "") -> None:
    def make(name: str) -> None:
        put(hub, song_ids, f"{under}/{name}" if under and name.strip() else name)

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


def fill_shelf_menu(menu: QMenu, hub: Hub, song_ids: Sequence[int]) -> None:
    add_action(menu, "New shelf…", partial(new_shelf, hub, song_ids), "plus")
    list_shelves(menu, hub.shelves.tree(), partial(put, hub, song_ids))


def choose_shelf(hub: Hub, song_ids: Sequence[int]) -> None:
    fill_shelf_menu(menu := popup_menu(hub.window), hub, song_ids)
    menu.popup(QCursor.pos())

"""What a drop, a new shelf or a new name on the map does."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from playlistgen.app.similarity import Outcome
from playlistgen.domain import TOP, Song, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.map.canvas import Canvas
from playlistgen.gui.map.scene import Scene, Target
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.learn import hexagons


def shelf_at(scene: Scene, target: Target) -> int:
    if target.label:
        return target.label.shelf
    return scene.shelves[scene.index_at[target.place]] if target.place in scene.index_at else TOP


def what_a_drop_does(scene: Scene, target: Target) -> str:
    if (shelf := shelf_at(scene, target)) != TOP:
        return f"Drop to file on “{scene.snapshot.tree.path(shelf)}”."
    if target.label:
        return f"Drop to pin in the best cell of “{target.label.name}”."
    return "Drop to pin in this cell." if target.place in scene.index_at else "Drop to start a new shelf."


class Gestures(QObject):
    judged = Signal(Outcome)

    def __init__(self, hub: Hub, canvas: Canvas) -> None:
        super().__init__()
        self._hub = hub
        self._canvas = canvas

    def drop(self, song_ids: list[int], target: Target) -> None:
        if not (scene := self._canvas.scene):
            return
        song_map = self._hub.song_map
        snapshot = scene.snapshot
        index = scene.index_at.get(target.place)
        shelf = shelf_at(scene, target)
        homes = snapshot.homes[snapshot.rows(song_ids)]
        move = partial(self._move, song_ids, target.place)
        rearranging = not target.label and scene.filed.issuperset(song_ids) and (snapshot.shelves[homes] == shelf).all()
        pinned = "Pinned." if shelf != TOP or scene.filed.isdisjoint(song_ids) else "Taken off the shelf, and pinned."
        if shelf != TOP and not rearranging:
            move(partial(song_map.move_to_shelf, shelf=shelf), f"Filed on “{snapshot.tree.shelves[shelf].name}”.")
        elif target.label:
            move(partial(song_map.move_to_region, region=target.label.region), pinned)
        elif index is None:
            found = partial(song_map.move_to_new_shelf, near=hexagons.centre(target.place))

            def start(name: str) -> None:
                if name.strip():
                    move(partial(found, path=name), f"Filed on “{name}”.")
                else:
                    self.drop(song_ids, target)

            prompt = f"A name for the new shelf, which starts with {counted(len(song_ids), 'song')}"
            ask_name(
                self._canvas,
                "New shelf",
                "",
                start,
                prompt,
            )
        elif (homes != index).any() or not len(homes):
            move(partial(song_map.move, cell=snapshot.cells[index].number), pinned)

    def make_shelf(self) -> None:
        """Of the selected cells."""
        scene = self._canvas.scene
        if not scene or not (indices := self._canvas.selection()):
            return
        cells = [scene.snapshot.cells[index].number for index in indices]
        done = f"{counted(sum(scene.sizes[index] for index in indices), 'song')} filed"

        def make(name: str) -> None:
            self._canvas.select([], set())
            self._judge(partial(self._hub.song_map.make_shelf, cells, name), f"{done} on “{name}”.")

        suggestion = scene.name_of(indices[0]).replace("/", "\u2215") if scene.shelves[indices[0]] == TOP else ""
        ask_name(self._canvas, "Make this a shelf", suggestion, make)

    def rename(self, region: int, shelf: int) -> None:
        """The shelf, or the region if that is TOP."""
        if not (scene := self._canvas.scene):
            return
        hub = self._hub
        tree = scene.snapshot.tree

        def rename(name: str) -> None:
            if shelf == TOP:
                hub.edit(partial(hub.song_map.rename_region, region, name))
            else:
                hub.change(partial(hub.shelves.rename, tree.path(shelf), name), "Renamed.")

        old = scene.names.get(region, "") if shelf == TOP else tree.shelves[shelf].name
        ask_name(self._canvas, "Rename region" if shelf == TOP else "Rename shelf", old, rename)

    def _move(
        self, song_ids: Sequence[int], place: hexagons.Place, move: Callable[[list[Song]], Outcome], done: str
    ) -> None:
        self._canvas.land(song_ids, place)
        self._judge(lambda: move(self._hub.library.songs_by_id(song_ids)), done)

    def _judge(self, change: Callable[[], Outcome], done: str) -> None:
        def tell(outcome: Outcome) -> str:
            self.judged.emit(outcome)
            return f"{done} {outcome}"

        def refuse(message: str) -> None:
            self._canvas.land([], (0, 0))
            self._hub.notify(message)

        self._hub.change(change, tell, refuse)

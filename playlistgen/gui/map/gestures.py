"""What a drop, a new shelf or a new name on the map does."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from playlistgen.app.groups.learning import Outcome
from playlistgen.domain import TOP, Song, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.map.canvas import Canvas
from playlistgen.gui.map.scene import Scene, Target
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.gui.widgets.inputs import control_key
from playlistgen.learn import hexagons


def what_a_drop_does(scene: Scene, song_ids: Sequence[int], target: Target) -> str:
    """In a line, or two."""
    tree = scene.snapshot.tree
    first = scene.songs(list(song_ids[:1]))[0]
    what = f"“{first.title}”" if first and len(song_ids) == 1 else counted(len(song_ids), "song")
    index = scene.index_at.get(target.place)
    shelf = TOP if index is None else scene.shelves[index]
    filed_on = scene.shelves_of(song_ids)
    if index is None:
        does = f"Start a new shelf here with {what}"
    elif shelf == TOP:
        does = f"Put {what} with these songs, in {scene.name_of(index)}"
    elif {tree.district(own) for own in filed_on} == {shelf} and scene.filed.issuperset(song_ids):
        return f"Move {what} within {scene.name_of(index)}"
    else:
        does = f"{'Also put' if target.also and filed_on else 'Put'} {what} on {scene.name_of(index)}"
    if not (left := [tree.shelves[own].name for own in sorted(filed_on - {shelf})]):
        return does
    names = " and ".join(left[:2]) + " and more" * (len(left) > 2)
    return (
        f"{does}\nStays on {names}"
        if target.also
        else f"{does}\nLeaves {names}; hold {control_key()} to stay there too"
    )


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
        move = partial(self._move, song_ids, target.place)

        def start_shelf(name: str) -> None:
            if name.strip():
                found = partial(song_map.move_to_new_shelf, path=name, place=target.place, also=target.also)
                move(found, f"Put on “{name}”.")
            else:
                self.drop(song_ids, target)

        if (index := scene.index_at.get(target.place)) is None:
            prompt = f"A name for the new shelf, which starts with {counted(len(song_ids), 'song')}"
            ask_name(self._canvas, "New shelf", "", start_shelf, prompt)
            return
        homes = snapshot.homes[snapshot.rows(song_ids)]
        shelved = scene.shelves[index] != TOP
        if not len(homes) or (homes != index).any() or (shelved and not scene.filed.issuperset(song_ids)):
            done = f"Put on “{scene.name_of(index)}”." if shelved else "Moved."
            move(partial(song_map.move, cell=snapshot.cells[index].number, also=target.also), done)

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

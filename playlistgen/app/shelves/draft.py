"""The shelves while they are being changed."""

from collections.abc import Iterable, Mapping

from playlistgen.app.shelves.tree import ShelfTree
from playlistgen.app.similarity import Filings
from playlistgen.domain import counted
from playlistgen.store import TOP, Rejection, ShelfChange, Store


class ShelfDraft:
    def __init__(self, store: Store) -> None:
        self._table = store.shelves
        with store.snapshot():
            self._stored_tree = self._table.tree()
            self._stored_filed = self._table.filed(hidden_too=True)
            self._stored_rejections = self._table.rejections(hidden_too=True)
            self.tree = ShelfTree(self._stored_tree, self._table.last_id())
        self.filed = dict(self._stored_filed)
        self.rejections = set(self._stored_rejections)

    def file(self, song_ids: Iterable[int], shelf: int) -> None:
        """On TOP, they become unfiled. The listener has changed their mind if they had refused that shelf."""
        lineage = self.tree.lineage(shelf)
        for song_id in song_ids:
            self.filed[song_id] = shelf
            if shelf == TOP:
                del self.filed[song_id]
            self.rejections.difference_update(Rejection(song_id, above) for above in lineage)

    def reject(self, song_id: int, shelf: int) -> None:
        if shelf in self.tree.lineage(self.filed.get(song_id, TOP)):
            del self.filed[song_id]
        self.rejections.add(Rejection(song_id, shelf))

    def hand_down(self, heirs: Mapping[int, int]) -> None:
        """The songs of shelves that are gone go to their heirs. So do refusals, if the heir had no songs."""
        in_use = {
            TOP,
            *(above for shelf in set(self.filed.values()) - heirs.keys() for above in self.tree.lineage(shelf)),
        }
        gone = {rejection for rejection in self.rejections if rejection.shelf in heirs}
        self.rejections -= gone
        self.rejections |= {Rejection(song_id, heirs[shelf]) for song_id, shelf in gone if heirs[shelf] not in in_use}
        for song_id, shelf in list(self.filed.items()):
            if shelf in heirs:
                self.file([song_id], heirs[shelf])

    @property
    def teaches(self) -> bool:
        """A new name or an empty shelf does not."""
        shelves = self.tree.shelves
        moved = any(shelves.get(id_, old).parent != old.parent for id_, old in self._stored_tree.items())
        return moved or self.filed != self._stored_filed or self.rejections != self._stored_rejections

    @property
    def changed(self) -> bool:
        return self.tree.shelves != self._stored_tree or self.teaches

    @property
    def summary(self) -> str:
        """Of the changes, for undo."""
        changed = dict(self.filed.items() - self._stored_filed.items())
        if gone := [shelf.name for id_, shelf in self._stored_tree.items() if id_ not in self.tree.shelves]:
            return f"{'merging' if changed else 'deleting'} the shelf “{gone[0]}”"
        if changed:
            shelves = set(changed.values())
            where = f"“{self.tree.path(min(shelves))}”" if len(shelves) == 1 else "shelves"
            return f"putting {counted(len(changed), 'song')} on {where}"
        off = self._stored_filed.keys() - self.filed.keys()
        off |= {song_id for song_id, _ in self.rejections - self._stored_rejections}
        return f"taking {counted(len(off), 'song')} off a shelf" if off else "a change to the shelves"

    def filings(self) -> Filings:
        return Filings(self.filed, self.rejections, {shelf: self.tree.lineage(shelf) for shelf in self.tree.shelves})

    def save(self, step_id: int) -> None:
        """As part of a step of the similarity."""
        if self.changed:
            self.tree.check()
            differing = self.filed.items() ^ self._stored_filed.items()
            moves = {song_id: self.filed.get(song_id, TOP) for song_id, _ in differing}
            rejections = self.rejections ^ self._stored_rejections
            self._table.save(step_id, ShelfChange(self.tree.shelves, moves, rejections))

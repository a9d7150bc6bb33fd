"""A tree of shelves in memory, with paths such as Calm/Piano, and a draft of changes to it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from playlistgen.app.library.names import clean_name
from playlistgen.app.similarity import Filings
from playlistgen.domain import TOP, InputError, NotFoundError, counted, fold, natural, one_line
from playlistgen.store import Rejection, Shelf, ShelfChange, Store

MOST_SHELVES = 2000
DEEPEST = 12


def shelf_name(text: str) -> str:
    """For a name that was not typed as a path, such as the artist AC/DC: its slash becomes a look-alike."""
    return clean_name(re.sub(r"[/\\]", "\u2215", text), "shelf")


def names_in(path: str) -> list[str]:
    return [clean_name(name, "shelf") for name in re.split(r"[/\\]", path) if one_line(name)]


def _check_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise InputError(f"Shelves can be nested at most {DEEPEST} deep.")


class ShelfTree:
    """TOP is the root. Names are compared without case and accents."""

    def __init__(self, shelves: Mapping[int, Shelf], last_id: int = 0) -> None:
        self.shelves: dict[int, Shelf] = {}
        self._children: dict[int, dict[str, int]] = defaultdict(dict)
        self._last_id = max([last_id, *shelves])
        for id_, shelf in shelves.items():
            self.place(id_, shelf)

    def children(self, id_: int) -> list[int]:
        return [self._children[id_][name] for name in sorted(self._children[id_], key=natural)]

    def child(self, parent: int, name: str) -> int | None:
        return self._children[parent].get(fold(name))

    def under(self, id_: int) -> Iterator[int]:
        """The shelf and all below it, parents first, in order of name."""
        yield id_
        for child in self.children(id_):
            yield from self.under(child)

    def lineage(self, id_: int) -> list[int]:
        """From the highest shelf down to this one."""
        return [*self.lineage(self.shelves[id_].parent), id_] if id_ != TOP else []

    def path(self, id_: int) -> str:
        return "/".join(self.shelves[shelf].name for shelf in self.lineage(id_))

    def find(self, path: str) -> int:
        id_ = TOP
        for name in names_in(path):
            if (child := self.child(id_, name)) is None:
                known = ", ".join(self.path(shelf) for shelf in self.children(id_)[:20])
                raise NotFoundError(f"There is no shelf “{one_line(path)}”." + (f" There are: {known}." * bool(known)))
            id_ = child
        return id_

    def make(self, names: Sequence[str]) -> int:
        """The shelf at this path, made with its parents as needed."""
        _check_depth(len(names))
        id_ = TOP
        for name in names:
            if (child := self.child(id_, name)) is None:
                if len(self.shelves) >= MOST_SHELVES:
                    raise InputError(f"There can be at most {MOST_SHELVES:,} shelves.")
                child = self._last_id = self._last_id + 1
                self.place(child, Shelf(id_, name))
            id_ = child
        return id_

    def check(self) -> None:
        _check_depth(max(map(len, map(self.lineage, self.shelves)), default=0))

    def rename(self, id_: int, name: str) -> None:
        self._replace(id_, self.shelves[id_]._replace(name=shelf_name(name)))

    def move(self, id_: int, parent: int) -> None:
        self._check_outside(id_, parent)
        self._replace(id_, self.shelves[id_]._replace(parent=parent))

    def _check_outside(self, id_: int, other: int) -> None:
        if id_ in self.lineage(other):
            raise InputError(f"“{self.path(id_)}” cannot go inside itself.")

    def _replace(self, id_: int, new: Shelf) -> None:
        if (namesake := self.child(*new)) is not None and namesake != id_:
            raise InputError(f"There is already a shelf “{self.path(namesake)}”. You can merge the two.")
        self.place(id_, new)

    def place(self, id_: int, shelf: Shelf) -> None:
        self.remove(id_)
        self.shelves[id_] = shelf
        self._children[shelf.parent][fold(shelf.name)] = id_

    def remove(self, id_: int) -> None:
        if shelf := self.shelves.pop(id_, None):
            del self._children[shelf.parent][fold(shelf.name)]

    def merge(self, id_: int, into: int) -> dict[int, int]:
        """Sub-shelves of one name merge too. Returns, for each shelf that is gone, the one that took its place."""
        self._check_outside(id_, into)
        return self._merge(id_, into)

    def _merge(self, id_: int, into: int) -> dict[int, int]:
        heirs = {id_: into}
        self.remove(id_)
        for child in self.children(id_):
            if (namesake := self.child(into, self.shelves[child].name)) is None:
                self.place(child, self.shelves[child]._replace(parent=into))
            else:
                heirs |= self._merge(child, namesake)
        return heirs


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

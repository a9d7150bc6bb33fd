"""A tree of shelves in memory, with paths such as Calm/Piano."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from playlistgen.app.library.names import clean_name
from playlistgen.domain import TOP, InputError, NotFoundError, fold, natural, one_line
from playlistgen.store import Shelf, Store

MOST_SHELVES = 2000
DEEPEST = 12


def shelf_name(text: str) -> str:
    """For a name that was not typed as a path, such as the artist AC/DC: its slash becomes a look-alike."""
    return clean_name(re.sub(r"[/\\]", "\u2215", text), "shelf")


def names_in(path: str) -> list[str]:
    return [clean_name(name, "shelf") for name in re.split(r"[/\\]", path) if one_line(name)]


def named_path(path: str) -> list[str]:
    if names := names_in(path):
        return names
    raise InputError("A shelf needs a name.")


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

    @classmethod
    def load(cls, store: Store) -> "ShelfTree":
        return cls(store.groups.shelves(), store.groups.last_shelf_id())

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

    def territory(self, id_: int) -> int:
        """The top-level shelf."""
        return next(iter(self.lineage(id_)), TOP)

    def district(self, id_: int) -> int:
        """The shelf whose cells hold its songs. Those below the second level have none of their own."""
        return [TOP, *self.lineage(id_)][:3][-1]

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

    def shelf(self, path: str) -> int:
        """Like `find`, but never the root."""
        return self.find("/".join(named_path(path)))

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
        if (namesake := self.child(new.parent, new.name)) is not None and namesake != id_:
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

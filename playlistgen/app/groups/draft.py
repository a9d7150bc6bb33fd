"""Changing the groups: every change is drafted, learned from, and stored as one step that can be undone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

from playlistgen.app.catalog.snapshot import weight_vector, weights_by_name
from playlistgen.app.groups.filings import Filings
from playlistgen.app.groups.layout import Layout
from playlistgen.app.groups.learning import weights_for_cells, weights_for_shelves
from playlistgen.app.groups.tree import ShelfTree
from playlistgen.app.library.library import Library
from playlistgen.domain import TOP, ChangeKind, GroupKind, Judgement, Judgements, Topic, counted
from playlistgen.learn.similarity.weighting import facet_means
from playlistgen.store import Cell, GroupChange, Store, Weights

Result = TypeVar("Result")
SHELF, CELL = GroupKind.SHELF, GroupKind.CELL


def cell_changes(before: Iterable[Cell], after: Iterable[Cell]) -> dict[int, Cell | None]:
    old, new = ({cell.number: cell for cell in cells} for cells in (before, after))
    return {number: new.get(number) for number in old.keys() | new.keys() if old.get(number) != new.get(number)}


class Draft:
    """A change to the map sets `layout` or `cells`. One that does not want the weights learned sets `weights`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = store = library.store
        with store.snapshot():
            self.tree = ShelfTree.load(store)
            stored = store.groups.judgements(hidden_too=True).all
            self.stored_weights = store.similarity.weights()
            self.stored_cells = store.groups.cells()
        self._stored_shelves = dict(self.tree.shelves)
        self._stored = defaultdict[int, list[Judgement]](list)  # by song, oldest first
        for judgement in stored:
            self._stored[judgement.song_id].append(judgement)
        self._changed: dict[int, list[Judgement]] = {}
        self.act = 1 + (stored[-1].act if stored else 0)
        self.layout: Layout | None = None
        self.cells: Sequence[Cell] | None = None
        self.summary = ""  # for undo, if it is not a change to the shelves

    def _of(self, song_id: int) -> list[Judgement]:
        return self._changed.get(song_id, self._stored.get(song_id, []))

    def _judge(self, song_id: int, judgements: list[Judgement]) -> None:
        self._changed[song_id] = judgements
        if judgements == self._stored.get(song_id, []):
            del self._changed[song_id]

    def _forget(self, song_id: int, kind: GroupKind, numbers: Iterable[int] | None = None) -> None:
        gone = None if numbers is None else set(numbers)
        left = [
            each for each in self._of(song_id) if each.kind is not kind or not (gone is None or each.number in gone)
        ]
        self._judge(song_id, left)

    def _add(self, song_id: int, kind: GroupKind, number: int, belongs: bool, act: int | None = None) -> None:
        others = [each for each in self._of(song_id) if (each.kind, each.number) != (kind, number)]
        self._judge(song_id, [*others, Judgement(song_id, kind, number, belongs, self.act if act is None else act)])

    @property
    def judgements(self) -> Judgements:
        return Judgements(chain.from_iterable((self._stored | self._changed).values()))

    def shelves_of(self, song_id: int) -> list[int]:
        return [each.number for each in self._of(song_id) if each.kind is SHELF and each.belongs]

    def put(self, song_ids: Iterable[int], shelf: int) -> None:
        """On this shelf and no other. For TOP, on none."""
        for song_id in song_ids:
            if others := [own for own in self.shelves_of(song_id) if own != shelf]:
                self._forget(song_id, SHELF, others)
                self._forget(song_id, CELL)
            if shelf != TOP:
                self.add([song_id], shelf)

    def add(self, song_ids: Iterable[int], shelf: int, instead_of: Sequence[int] = ()) -> None:
        """Beside their other shelves. It takes the place of those above it, in the order of the song's shelves too."""
        replaced = {*self.tree.lineage(shelf), *instead_of}
        within = set(self.tree.under(shelf))
        for song_id in song_ids:
            if not (shelves := self.shelves_of(song_id)):
                self._forget(song_id, CELL)
            if within.isdisjoint(shelves):
                filings = (each for each in self._of(song_id) if each.kind is SHELF and each.belongs)
                act = min((each.act for each in filings if each.number in replaced), default=None)
                self._forget(song_id, SHELF, replaced)
                self._add(song_id, SHELF, shelf, True, act)

    def take_off(self, song_ids: Iterable[int], shelf: int = TOP) -> None:
        """That shelf and those below it."""
        within = set(self.tree.under(shelf))
        for song_id in song_ids:
            self._forget(song_id, SHELF, within.intersection(self.shelves_of(song_id)))

    def refuse(self, song_ids: Sequence[int], shelf: int) -> None:
        self.take_off(song_ids, shelf)
        for song_id in song_ids:
            self._add(song_id, SHELF, shelf, belongs=False)

    def pin(self, song_ids: Iterable[int], cell: int, out_of: Iterable[int] = ()) -> None:
        for song_id in song_ids:
            self._forget(song_id, CELL)
            for other in out_of:
                self._add(song_id, CELL, other, belongs=False)
            self._add(song_id, CELL, cell, belongs=True)

    def unpin(self, song_ids: Iterable[int]) -> None:
        for song_id in song_ids:
            self._forget(song_id, CELL)

    def hand_down(self, heirs: Mapping[int, int]) -> None:
        """The songs of shelves that are gone go to their heirs. So do refusals, if the heir had no songs."""
        judged = [each for each in self.judgements.all if each.kind is SHELF]
        others = {each.number for each in judged if each.belongs} - heirs.keys()
        in_use = {TOP, *(above for shelf in others for above in self.tree.lineage(shelf))}
        for song_id, _, shelf, belongs, _ in sorted(judged, key=lambda each: each.belongs):
            if shelf in heirs:
                if belongs and heirs[shelf] != TOP:
                    self.add([song_id], heirs[shelf], instead_of=[shelf])
                elif not belongs and heirs[shelf] not in in_use:
                    self._add(song_id, SHELF, heirs[shelf], belongs=False)
                self._forget(song_id, SHELF, [shelf])

    @property
    def _moves_shelves(self) -> bool:
        return any(self.tree.shelves.get(id_, old).parent != old.parent for id_, old in self._stored_shelves.items())

    def drop_outdated(self) -> None:
        """What was said of a shelf above one of the song's own, and pins in territories that it has left."""
        tree = self.tree
        holders = {cell.number: cell.shelf for cell in (self.layout.cells if self.layout else self.stored_cells)}
        for song_id in {*self._changed, *(self._stored if self._moves_shelves else ())}:
            shelves = self.shelves_of(song_id)
            self._forget(song_id, SHELF, {above for own in shelves for above in tree.lineage(own) if above != own})
            for _, kind, number, belongs, _ in self._of(song_id):
                holder = holders.get(number, TOP) if kind is CELL and belongs else TOP
                if holder != TOP and not (
                    holder in tree.shelves and tree.territory(holder) in map(tree.territory, shelves)
                ):
                    self._forget(song_id, CELL)

    @cached_property
    def _teaching_cells(self) -> set[int]:
        """A pin on a shelf's cell teaches only through the shelf."""
        return {cell.number for cell in (self.layout.cells if self.layout else self.stored_cells) if cell.shelf == TOP}

    def _changes_what_cells_teach(self) -> bool:
        changes = (set(now) ^ set(self._stored.get(song_id, ())) for song_id, now in self._changed.items())
        return any(each.kind is CELL and each.number in self._teaching_cells for each in chain.from_iterable(changes))

    @cached_property
    def weights(self) -> Weights:
        """Learned from the draft as it is when they are first asked for. A new name or an empty shelf teaches none."""
        stored = self.stored_weights
        catalog = self._library.catalog()
        if not catalog.space or not (self._moves_shelves or self._changed):
            return stored
        judgements = self.judgements
        if not judgements.pins and not judgements.filings:
            return Weights({}, {})
        start = weight_vector(stored.start, catalog.facets)
        weights = weights_for_shelves(Filings(catalog, self.tree, judgements), start)
        last = weight_vector(stored.learned, catalog.facets)
        if judgements.pins and self._changes_what_cells_teach():
            layout = self.layout or Layout(self._store, catalog, judgements, self.stored_cells)
            # Songs that wait for a new analysis cannot say again what they taught.
            all_heard = catalog.described[catalog.rows(judgements.pins)].all()
            weights = weights_for_cells(layout, judgements, weights if all_heard else last)
        elif self._teaching_cells.intersection(pin.number for pin in judgements.pins.values()):
            # From the last solution, by as much as the shelves' part has changed.
            filings = Filings(catalog, ShelfTree(self._stored_shelves), Judgements(chain(*self._stored.values())))
            weights = last * weights / weights_for_shelves(filings, start).clip(1e-6)
            weights /= facet_means(weights, catalog.facet_sizes).mean()
        return Weights(weights_by_name(weights, catalog.facets), stored.start)

    def change(self) -> GroupChange:
        self.tree.check()
        cells = self.layout.stored() if self.layout else self.cells
        return GroupChange(
            None if self.tree.shelves == self._stored_shelves else self.tree.shelves,
            self._changed,
            {} if cells is None else cell_changes(self.stored_cells, cells),
        )

    @property
    def is_empty(self) -> bool:
        return self.change() == GroupChange()

    def _shelf_summary(self) -> str:
        said = (set(now).difference(self._stored.get(song_id, ())) for song_id, now in self._changed.items())
        filings = [each for each in chain.from_iterable(said) if each.kind is SHELF and each.belongs]
        if gone := [shelf.name for id_, shelf in self._stored_shelves.items() if id_ not in self.tree.shelves]:
            return f"{'merging' if filings else 'deleting'} the shelf “{gone[0]}”"
        if shelves := {each.number for each in filings}:
            where = f"“{self.tree.path(min(shelves))}”" if len(shelves) == 1 else "shelves"
            return f"putting {counted(len(self._changed), 'song')} on {where}"
        return (
            f"taking {counted(len(self._changed), 'song')} off a shelf" if self._changed else "a change to the shelves"
        )

    def save(self) -> None:
        """As one step, unless nothing has changed."""
        if self.summary or not self.is_empty:
            with self._store.transaction():
                step = self._store.similarity.push(self.weights, self.change())
                self._store.journal.add(ChangeKind.MAP, self.summary or self._shelf_summary(), subject=step)


def revision(store: Store) -> tuple[int, ...]:
    revisions = store.revisions()
    return tuple(revisions[topic] for topic in (Topic.SHELVES, Topic.SIMILARITY, Topic.MAP))


def change_groups(library: Library, edit: Callable[[Draft], Result]) -> Result:
    """The learning is done outside any lock, so that nothing waits, and again if another change got in between."""
    store = library.store
    while True:
        began = revision(store)
        draft = Draft(library)
        result = edit(draft)
        draft.drop_outdated()
        _ = draft.weights
        with store.transaction():
            if revision(store) == began:
                draft.save()
                return result

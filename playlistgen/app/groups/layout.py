"""The map's cells, and the songs that lie in each. A song stays where it is until something moves it."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import TOP, Floats, GroupKind, Ints, Judgements, Mask, NotFoundError
from playlistgen.learn.hexagons import Place
from playlistgen.learn.map.som import smoothed
from playlistgen.learn.sampling import stable_random
from playlistgen.store import Cell, Store

NOWHERE = -1
_SAMPLE = 32  # songs give a cell's mean
_NO_SONGS = np.empty(0, np.int64)


class Prototypes(NamedTuple):
    indices: Ints  # of their cells
    vectors: Floats


class Layout:
    """A cell's `number` lasts; its index, into `cells` and `members`, holds for this object only.

    A cell's songs are kept in an order that is random but lasting, so that the first few are a steady sample.
    """

    def __init__(self, store: Store, catalog: Catalog, judgements: Judgements, cells: Iterable[Cell]) -> None:
        self.catalog = catalog
        self.pinned: Mask = catalog.mask(judgements.pins)
        # A pinned song stays even while it is offline and lacks the present descriptor.
        self.on_map: Mask = catalog.teachable | (self.pinned & ~catalog.kept_out)
        self._judged = {each.number for each in judgements.all if each.kind is GroupKind.CELL}
        # Undo may bring two cells to one place. The listener's own stays.
        by_worth = sorted(cells, key=lambda cell: (cell.number in self._judged, bool(cell.name)))
        self.cells = sorted({cell.place: cell for cell in by_worth}.values())
        self.members: list[Ints] = []  # rows
        self.away: list[Ints] = []  # the ids of songs that are off the map for now, and keep their cell
        self.homes: Ints = np.full(len(catalog.ids), NOWHERE)
        self._touched: set[int] = set()
        self._means: dict[bytes, Floats] = {}  # by sample
        self._read_songs(store)

    def _read_songs(self, store: Store) -> None:
        lists = [cell.song_ids for cell in self.cells]
        ids = np.concatenate([_NO_SONGS, *lists])
        owners = np.repeat(np.arange(len(lists)), [len(own) for own in lists])
        row_of = np.full(1 + max(ids.max(initial=0), self.catalog.ids.max(initial=0)), NOWHERE)
        row_of[self.catalog.ids] = np.arange(len(self.homes))
        rows = row_of[ids]
        unlisted = np.flatnonzero(rows < 0)
        copies = row_of[np.array(store.songs.shown(ids[unlisted]), np.int64)]
        if len(unlisted):  # a copy that took a song's place takes its cell
            rows[unlisted] = np.where(np.isin(copies, rows), NOWHERE, copies)
        here = (rows >= 0) & np.append(self.on_map, False)[rows]
        self.homes[rows[here]] = owners[here]
        ends = np.cumsum([len(own) for own in lists])
        for own_ids, own_rows, own_here in zip(*(np.split(each, ends)[:-1] for each in (ids, rows, here)), strict=True):
            self.members.append(own_rows[own_here])
            self.away.append(own_ids[~own_here])
        twice = np.flatnonzero(np.bincount(rows[here], minlength=len(self.homes)) > 1)
        if len(twice):  # as after an upgrade
            self._settle_doubles(twice)

    def _settle_doubles(self, rows: Ints) -> None:
        """Songs that several cells list go to the nearest."""
        nearest = self.nearest(rows, self.prototypes(np.arange(len(self.cells))))
        self.homes[rows] = NOWHERE
        self.members = [own[self.homes[own] >= 0] for own in self.members]
        self._touched.update(range(len(self.cells)))
        self.move(rows, nearest)

    def take_over(self, earlier: "Layout") -> None:
        """The means that it has worked out, if they still hold."""
        if earlier.catalog.metric.vectors is self.catalog.metric.vectors and len(earlier._means) < 4 * len(self.cells):
            self._means = earlier._means

    def copy(self) -> "Layout":
        other = copy(self)
        other.cells, other.members, other.away = list(self.cells), list(self.members), list(self.away)
        other.homes, other.pinned, other._touched = self.homes.copy(), self.pinned.copy(), set(self._touched)
        return other

    def stored(self) -> list[Cell]:
        """The cells with their songs as they lie now."""
        return [
            cell.holding(np.append(self.catalog.ids[self.members[index]], self.away[index]))
            if index in self._touched
            else cell
            for index, cell in enumerate(self.cells)
        ]

    @property
    def sizes(self) -> Ints:
        return np.array([len(own) for own in self.members], np.int64)

    @property
    def shelves(self) -> Ints:
        return np.array([cell.shelf for cell in self.cells], np.int64)

    @property
    def places(self) -> Ints:
        return np.array([cell.place for cell in self.cells], np.int64)

    def index(self, number: int) -> int:
        for index, cell in enumerate(self.cells):
            if cell.number == number:
                return index
        raise NotFoundError(f"The map has no cell {number}.")

    def new_region(self) -> int:
        return 1 + max(cell.region for cell in self.cells)

    def cell_at(self, place: Place, region: int) -> int:
        """The index of the one that is there, or of a new one in that region."""
        for index, cell in enumerate(self.cells):
            if cell.place == place:
                return index
        number = 1 + max(*self._judged, *(cell.number for cell in self.cells), 0)
        self.cells.append(Cell(number, place, region, added=True))
        self.members.append(_NO_SONGS)
        self.away.append(_NO_SONGS)
        return len(self.cells) - 1

    def give(self, index: int, shelf: int) -> None:
        self.cells[index] = self.cells[index]._replace(shelf=shelf)

    def move(self, rows: Ints, indices: Ints | int) -> None:
        left = np.unique(self.homes[rows])
        self.homes[rows] = NOWHERE
        for index in left[left >= 0].tolist():
            self.members[index] = self.members[index][self.homes[self.members[index]] >= 0]
            self._touched.add(index)
        self.homes[rows] = indices
        rows = rows[np.argsort(self.homes[rows], kind="stable")]
        reached, starts = np.unique(self.homes[rows], return_index=True)
        for index, arriving in zip(reached.tolist(), np.split(rows, starts)[1:], strict=True):
            if index != NOWHERE:
                own = np.append(self.members[index], arriving)
                self.members[index] = own[np.lexsort((own, stable_random(self.catalog.ids[own], 0)))]
                self._touched.add(index)

    def prototypes(self, indices: Sequence[int] | Ints) -> Prototypes:
        """Of those of the cells that have songs, or neighbours among them that have.

        Pinned songs are left out if there are others, or every pin would explain itself.
        """
        indices = np.asarray(indices, np.int64)
        vectors = self.catalog.metric.vectors
        means = np.zeros((len(indices), vectors.shape[1]), np.float32)
        for position, index in enumerate(indices.tolist()):
            own = self.members[index]
            unpinned = own[~self.pinned[own]]
            sample = (unpinned if len(unpinned) else own)[:_SAMPLE]
            if (key := sample.tobytes()) not in self._means:
                self._means[key] = vectors.mean(sample)
            means[position] = self._means[key]
        patches = np.array([-1 - index if self.cells[index].added else self.cells[index].shelf for index in indices])
        means = smoothed(means, self.sizes[indices], self.places[indices], patches)
        known = means.any(axis=1)
        return Prototypes(indices[known], means[known])

    def unshelved_prototypes(self) -> Prototypes:
        return self.prototypes(np.flatnonzero(self.shelves == TOP))

    def nearest(self, rows: Ints, among: Prototypes) -> Ints:
        """For each row, the index of the cell that suits it best."""
        metric = self.catalog.metric
        return among.indices[metric.vectors.nearest(rows, among.vectors, metric.weights)]

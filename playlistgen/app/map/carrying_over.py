"""Keeping the map familiar when its space changes, and keeping pins and names when it is laid out again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.catalog.vectors import vectors_in
from playlistgen.app.map.ground import Ground
from playlistgen.app.map.layout import edge_place
from playlistgen.app.similarity import cell_targets
from playlistgen.domain import Ints, Judgement, facet_slices
from playlistgen.learn import hexagons
from playlistgen.learn.similarity.metric import squared_distances
from playlistgen.store import Cell, Space, Store

# The values of a prototype that no song is near: that of a cell whose songs are all away.
_FAR = 3.0


def is_dormant(cell: Cell) -> bool:
    return bool((cell.prototype == _FAR).all())


def _anchors_away(cell: Cell, catalog: Catalog) -> int:
    """Anchors that lack a source for now. Those of a restored map have negative ids until a scan finds them."""
    assert catalog.space
    heard = [not source.from_tags for source in catalog.space.sources]
    lacking = ~catalog.has_source[catalog.rows(cell.anchors)][:, heard].all(axis=1)
    return int(lacking.sum()) + sum(id_ < 0 for id_ in cell.anchors)


def _anchor_rows(cell: Cell, catalog: Catalog) -> Ints:
    rows = catalog.rows(cell.anchors)
    return rows[catalog.described[rows]]


def returned_cells(cells: Sequence[Cell], catalog: Catalog) -> list[Cell]:
    """The cells to which anchors have come back, each with a new prototype."""
    returned = []
    for cell in (cell for cell in cells if cell.anchors_away):
        away = _anchors_away(cell, catalog)
        if away < cell.anchors_away and len(rows := _anchor_rows(cell, catalog)):
            returned.append(cell._replace(prototype=catalog.metric.vectors[rows].mean(axis=0), anchors_away=away))
    return returned


def shared_facets(old: Space | None, new: Space) -> list[str]:
    """Those that mean the same in both spaces."""
    versions = {(source.name, source.version) for source in old.sources} if old else set()
    return [
        facet.name for source in new.sources if (source.name, source.version) in versions for facet in source.facets
    ]


def mostly_deleted(cells: Sequence[Cell], catalog: Catalog) -> bool:
    """Whether most of the songs that the cells were made for have left the library."""
    anchors = [id_ for cell in cells for id_ in cell.anchors]
    awaited = sum(id_ < 0 for id_ in anchors)
    return len(catalog.rows(anchors)) + awaited < len(anchors) / 2


def rescale_cells(store: Store, cells: Sequence[Cell], old: Space | None, catalog: Catalog) -> list[Cell]:
    """The same cells in the catalog's space."""
    assert catalog.space
    shared = shared_facets(old, catalog.space)
    old_values = facet_slices(old.facets if old else ())
    new_values = facet_slices(catalog.facets)
    rescaled = []
    for cell in cells:
        rows = np.sort(_anchor_rows(cell, catalog))
        keeps_values = bool(shared) and not is_dormant(cell)
        prototype = np.full(sum(catalog.facet_sizes), 0 if keeps_values else _FAR, np.float32)
        if len(rows):
            prototype = catalog.metric.vectors[rows].mean(axis=0)
        if old and keeps_values:
            # Shifted as its songs were, since their mean alone is too rough to keep the borders still.
            offset = cell.prototype.copy()
            if len(rows):
                ids, repeats = np.unique(catalog.ids[rows], return_counts=True)
                offset -= np.average(vectors_in(store, old, ids), axis=0, weights=repeats)
            offset *= np.sqrt(len(old_values) / len(new_values))  # vectors are divided by the root of their facets
            for name in shared:
                prototype[new_values[name]] += offset[old_values[name]]
        lacks_nothing = keeps_values and len(shared) == len(new_values) and not cell.anchors_away
        rescaled.append(
            cell._replace(prototype=prototype, anchors_away=0 if lacks_nothing else _anchors_away(cell, catalog))
        )
    return rescaled


class _Succession:
    """Which of the newly laid cells takes the place of each old one. `cells` gains some at its edge."""

    def __init__(self, old: Ground, cells: Sequence[Cell]) -> None:
        self._old = old
        self.cells = list(cells)
        self._distances = squared_distances(old.prototypes, cell_targets(cells).prototypes, old.weights)
        self._heirs: dict[int, int] = {}  # by the old cell's index

    def heir(self, index: int) -> int:
        return self._heirs.get(index, int(self._distances[index].argmin()))

    def keep(self, index: int) -> None:
        """An old cell replaces the free new cell that is most like it, or else goes to the edge."""
        cell = self._old.cells[index]
        free = [int(number) for number in self._distances[index].argsort() if number not in self._heirs.values()]
        if not free or cell.by_hand or is_dormant(cell):
            self.keep_at_edge(index, self.new_region(), by_hand=True)
            return
        new = self.cells[free[0]]
        self.cells[new.number] = cell._replace(number=new.number, place=new.place, region=new.region)
        self._heirs[index] = new.number

    def keep_at_edge(self, index: int, region: int, by_hand: bool) -> None:
        place = edge_place(self.cells, (), *hexagons.centre(self.cells[self.heir(index)].place))
        self._heirs[index] = number = len(self.cells)
        self.cells.append(self._old.cells[index]._replace(number=number, place=place, region=region, by_hand=by_hand))

    def new_region(self) -> int:
        return 1 + max(cell.region for cell in self.cells)

    def region_names(self) -> dict[int, str]:
        """Each name goes to the free region that takes most of its cells. Failing that, it gets one at the edge."""
        old = self._old
        names: dict[int, str] = {}
        for region, name in old.names.items():
            indices = np.flatnonzero(old.regions == region).tolist()
            placed = [index for index in indices if index in self._heirs or not is_dormant(old.cells[index])]
            heirs = [self.cells[self.heir(index)].region for index in placed]
            if free := set(heirs) - names.keys():
                names[max(sorted(free), key=heirs.count)] = name
            elif unpinned := [index for index in indices if index not in self._heirs]:
                new_region = self.new_region()
                self.keep_at_edge(unpinned[0], new_region, by_hand=False)
                names[new_region] = name
        return names


def carry_over(old: Ground, cells: Sequence[Cell]) -> tuple[list[Cell], list[Judgement], Mapping[int, str]]:
    """Newly laid cells with the pinned ones of `old` among them, and its pins and names for those cells."""
    succession = _Succession(old, cells)
    for number in dict.fromkeys(pin.target for pin in reversed(old.pins)):
        succession.keep(old.index(number))
    pins = []
    for pin in old.pins:
        index = old.index(pin.target)
        rows = old.rows(pin.companions)
        left = set(old.catalog.ids[rows[old.homes[rows] != index]].tolist())
        held = [id_ for id_ in pin.companions if id_ not in left]
        away_from = [succession.heir(other) for other, cell in enumerate(old.cells) if cell.number in pin.away_from]
        pins.append(replace(pin, target=succession.heir(index), held=held, away_from=away_from))
    names = succession.region_names()
    return succession.cells, pins, names

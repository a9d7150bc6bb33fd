"""Laying the map out, and keeping it familiar while the library changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.domain import Floats, Ints
from playlistgen.learn import hexagons
from playlistgen.learn.map import TRAINING_SONGS, best_cells, cells_for, find_regions, offshoot, train_map
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import squared_distances, weighted_norms
from playlistgen.store import Cell, Step

_ANCHORS = 64
_FEWEST_NEIGHBOURS = 4


def _anchors(catalog: Catalog, rows: Ints) -> list[int]:
    ids = catalog.ids[rows]
    return list(ids[smallest(stable_random(ids, 0), _ANCHORS)].tolist())


def _nearest_rows(catalog: Catalog, point: Floats, weights: Floats, count: int) -> Ints:
    distances = squared_distances(point[None], catalog.metric.vectors, weights)[0]
    rows = np.flatnonzero(catalog.teachable)
    return rows[smallest(distances[rows], count)]


def lay_out(catalog: Catalog, weights: Floats, seed: int) -> list[Cell]:
    rows = np.flatnonzero(catalog.teachable)
    rows = rows[smallest(stable_random(catalog.ids[rows], seed), TRAINING_SONGS)]
    vectors = catalog.metric.vectors[rows]
    places = hexagons.island(cells_for(int(catalog.teachable.sum())))
    prototypes = train_map(vectors, weights, places, seed)
    regions = find_regions(prototypes, weights, places)
    homes = best_cells(vectors, prototypes, weights)
    cells = []
    for number, (q, r) in enumerate(places.tolist()):
        own = rows[homes == number]
        if not len(own):
            own = rows[smallest(weighted_norms(vectors - prototypes[number], weights), 4 * _FEWEST_NEIGHBOURS)]
        cells.append(Cell(number, (q, r), int(regions[number]), False, prototypes[number], _anchors(catalog, own)))
    return cells


def rescale_cells(
    cells: Sequence[Cell], catalog: Catalog, as_before: Callable[[Ints], Floats] | None
) -> list[Cell] | None:
    """The same cells in a new scaling, or None if most of the songs that they were made for are gone."""
    anchors = [rows[catalog.described[rows]] for rows in (catalog.rows(cell.anchors) for cell in cells)]
    if 2 * sum(map(len, anchors)) < sum(len(cell.anchors) for cell in cells):
        return None
    # A cell that has lost its songs takes after the nearest one that has not.
    grid = hexagons.centres(np.array([cell.place for cell in cells]))
    alive = np.flatnonzero(list(map(len, anchors)))
    donors = alive[((grid[:, None] - grid[alive]) ** 2).sum(axis=2).argmin(axis=1)]
    moved = []
    for cell, own, donor in zip(cells, anchors, donors, strict=True):
        rows = own if len(own) else anchors[donor]
        # Shifted as its songs were, where that is known: their mean is too rough to keep the borders still.
        offset = cell.prototype - as_before(rows).mean(axis=0) if as_before else np.float32(0)
        moved.append(cell._replace(prototype=catalog.metric.vectors[rows].mean(axis=0) + offset))
    return moved


def _edge_place(shown: Sequence[Cell], reserved: Sequence[Cell], x: float, y: float) -> hexagons.Place:
    taken = {cell.place for cell in (*shown, *reserved)}
    free = hexagons.rim(cell.place for cell in shown) - taken
    return hexagons.nearest_place(free or hexagons.rim(taken), x, y)


def growth(snapshot: MapSnapshot) -> list[Cell]:
    """New cells at the edge, for the new songs in overfull cells. No existing cell changes."""
    catalog = snapshot.catalog
    homes = snapshot.homes.copy()
    count = int(snapshot.sizes.sum())
    usual = count / cells_for(count)
    room = 3 * cells_for(count) // 2 - len(snapshot.cells)
    fresh = (catalog.ids > snapshot.layout.newest_song) & catalog.teachable
    fresh[snapshot.pinned] = False
    cells = list(snapshot.cells)
    grown = list[Cell]()
    unsplittable = list[int]()
    far_regions: dict[int, int] = {}
    while len(grown) < room:
        sizes = np.bincount(homes + 1, minlength=len(cells) + 1)[1:]
        sizes[np.bincount(homes[fresh], minlength=len(cells)) < max(2, usual / 2)] = 0
        sizes[unsplittable] = 0
        if sizes.max() <= 2 * usual:
            break
        parent = cells[index := int(sizes.argmax())]
        rows = np.flatnonzero(fresh & (homes == index))
        shoot = offshoot(snapshot.vectors[rows], parent.prototype, snapshot.weights)
        taken = rows[best_cells(snapshot.vectors[rows], np.stack([parent.prototype, shoot]), snapshot.weights) == 1]
        if not usual / 4 < len(taken) < sizes[index] or np.allclose(shoot, parent.prototype, atol=1e-4):
            unsplittable.append(index)
            continue
        known = [*snapshot.all_cells, *grown]
        place = _edge_place(cells, known, *hexagons.centre(parent.place))
        region = parent.region
        if place not in hexagons.neighbours(parent.place):
            region = far_regions.setdefault(region, 1 + max(cell.region for cell in known))
        homes[taken] = len(cells)
        grown.append(Cell(len(known), place, region, False, shoot, _anchors(catalog, taken)))
        cells.append(grown[-1])
    return grown


def own_cell(snapshot: MapSnapshot, rows: Ints, near: tuple[float, float] | None) -> Cell:
    """A new cell for these songs. It leans halfway to their neighbours, so that it can attract some."""
    catalog = snapshot.catalog
    middle = snapshot.vectors[rows].mean(axis=0)
    close = _nearest_rows(catalog, middle, snapshot.weights, max(_FEWEST_NEIGHBOURS, int(snapshot.sizes.mean() / 2)))
    x, y = near or hexagons.centres(snapshot.places)[snapshot.homes[rows[0]]]
    prototype = (middle + snapshot.vectors[close].mean(axis=0)) / 2
    anchors = np.resize(_anchors(catalog, rows), min(len(close), _ANCHORS)).tolist() + _anchors(catalog, close)
    region = 1 + max(cell.region for cell in snapshot.all_cells)
    return Cell(len(snapshot.all_cells), _edge_place(snapshot.cells, (), x, y), region, True, prototype, anchors)


def carried_over(old: MapSnapshot, cells: list[Cell]) -> tuple[list[Cell], Step]:
    """Moves the pins and names of `old` to newly laid cells.

    Each cell that has pins takes the place of the new cell most like it, and holds on to the songs that the
    pinned ones were put with.
    """
    cells = list(cells)
    numbers = dict[int, int]()
    new = np.stack([cell.prototype for cell in cells])
    distances = squared_distances(old.prototypes, new, old.weights)
    for number in dict.fromkeys(pin.cell for pin in reversed(old.step.pins)):
        cell = old.cells[old.index(number)]
        order = [int(index) for index in distances[old.index(number)].argsort() if index not in numbers.values()]
        if order and not cell.by_hand:
            numbers[number] = order[0]
            cells[order[0]] = cells[order[0]]._replace(prototype=cell.prototype, anchors=cell.anchors)
        else:
            beside = hexagons.centre(cells[int(distances[old.index(number)].argmin())].place)
            place = _edge_place(cells, (), *beside)
            region = 1 + max(each.region for each in cells)
            numbers[number] = len(cells)
            cells.append(Cell(len(cells), place, region, True, cell.prototype, cell.anchors))

    def successor(index: int) -> int:
        return numbers.get(old.cells[index].number, int(distances[index].argmin()))

    pins = []
    for pin in old.step.pins:
        rows = old.rows(pin.companions)
        held = old.catalog.ids[rows[old.homes[rows] == old.index(pin.cell)]].tolist()
        away = [successor(index) for index, cell in enumerate(old.cells) if cell.number in pin.away_from]
        pins.append(replace(pin, cell=numbers[pin.cell], held=held, away_from=away))
    names: dict[int, str] = {}
    for region, name in old.step.names.items():
        heirs = [cells[successor(index)].region for index in np.flatnonzero(old.regions == region).tolist()]
        for heir in sorted(set(heirs) - names.keys(), key=heirs.count)[-1:]:
            names[heir] = name
    return cells, Step(0, old.weights, old.weights, pins, names)

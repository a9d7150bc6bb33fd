"""Laying the map out, and adding cells to it."""

from collections.abc import Sequence

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.map.ground import Ground
from playlistgen.domain import Floats, Ints
from playlistgen.learn import hexagons
from playlistgen.learn.map.regions import find_regions, without_splinters
from playlistgen.learn.map.som import TRAINING_SONGS, best_cells, cells_for, offshoot, train_map
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity.metric import Metric, weighted_norms
from playlistgen.store import Cell

_ANCHORS = 64
_FEWEST_NEIGHBOURS = 4


def _anchors(catalog: Catalog, rows: Ints) -> list[int]:
    ids = catalog.ids[rows]
    return list(ids[smallest(stable_random(ids, 0), _ANCHORS)].tolist())


def _nearest_rows(catalog: Catalog, point: Floats, weights: Floats, count: int) -> Ints:
    distances = Metric(catalog.metric.vectors, weights).from_point(point)
    rows = np.flatnonzero(catalog.teachable)
    return rows[smallest(distances[rows], count)]


def lay_out(catalog: Catalog, weights: Floats, seed: int) -> list[Cell]:
    rows = np.flatnonzero(catalog.teachable)
    rows = rows[smallest(stable_random(catalog.ids[rows], seed), TRAINING_SONGS)]
    vectors = catalog.metric.vectors[rows]
    places = hexagons.island(cells_for(int(catalog.teachable.sum())))
    prototypes = train_map(vectors, weights, places, seed)
    homes = best_cells(vectors, prototypes, weights)
    regions = without_splinters(find_regions(prototypes, weights, places), places, vectors * np.sqrt(weights), homes)
    cells = []
    for number, (q, r) in enumerate(places.tolist()):
        own = rows[homes == number]
        if not len(own):
            own = rows[smallest(weighted_norms(vectors - prototypes[number], weights), 4 * _FEWEST_NEIGHBOURS)]
        cells.append(Cell(number, (q, r), int(regions[number]), False, prototypes[number], _anchors(catalog, own)))
    return cells


def edge_place(shown: Sequence[Cell], reserved: Sequence[Cell], x: float, y: float) -> hexagons.Place:
    taken = {cell.place for cell in (*shown, *reserved)}
    free = hexagons.rim(cell.place for cell in shown) - taken
    return hexagons.nearest_place(free or hexagons.rim(taken), x, y)


def growth(ground: Ground) -> list[Cell]:
    """New cells at the edge, for the new songs in overfull cells. No existing cell changes."""
    if ground.layout.provisional:  # it is laid out again anyway as the scan goes on
        return []
    catalog = ground.catalog
    fresh = (catalog.ids > ground.layout.newest_song) & catalog.teachable
    fresh[ground.pinned] = False
    if not fresh.any():
        return []
    homes = ground.homes.copy()
    count = int(ground.sizes.sum())
    usual_size = count / cells_for(count)
    room = 3 * cells_for(count) // 2 - len(ground.cells)
    cells = list(ground.cells)
    grown: list[Cell] = []
    unsplittable: list[int] = []
    far_regions: dict[int, int] = {}  # for new cells that do not touch their parent, by the parent's region
    while len(grown) < room:
        sizes = np.bincount(homes + 1, minlength=len(cells) + 1)[1:]
        sizes[np.bincount(homes[fresh], minlength=len(cells)) < max(2, usual_size / 2)] = 0
        sizes[unsplittable] = 0
        if sizes.max() <= 2 * usual_size:
            break
        index = int(sizes.argmax())
        parent = cells[index]
        rows = np.flatnonzero(fresh & (homes == index))
        vectors = ground.vectors[rows]
        shoot = offshoot(vectors, parent.prototype, ground.weights)
        taken = rows[best_cells(vectors, np.stack([parent.prototype, shoot]), ground.weights) == 1]
        if len(taken) <= usual_size / 4 or np.allclose(shoot, parent.prototype, atol=1e-4):
            unsplittable.append(index)
            continue
        known = [*ground.all_cells, *grown]
        place = edge_place(cells, known, *hexagons.centre(parent.place))
        region = parent.region
        if place not in hexagons.neighbours(parent.place):
            region = far_regions.setdefault(region, 1 + max(cell.region for cell in known))
        homes[taken] = len(cells)
        grown.append(Cell(len(known), place, region, False, shoot, _anchors(catalog, taken)))
        cells.append(grown[-1])
    return grown


def own_cell(ground: Ground, rows: Ints, near: tuple[float, float] | None) -> Cell:
    """A new cell for these songs. It leans halfway to their neighbours, so that it can attract some."""
    catalog = ground.catalog
    middle = ground.vectors[rows].mean(axis=0)
    close = _nearest_rows(catalog, middle, ground.weights, max(_FEWEST_NEIGHBOURS, int(ground.sizes.mean() / 2)))
    x, y = near or hexagons.centres(ground.places)[ground.homes[rows[0]]]
    prototype = (middle + ground.vectors[close].mean(axis=0)) / 2
    anchors = np.resize(_anchors(catalog, rows), min(len(close), _ANCHORS)).tolist() + _anchors(catalog, close)
    region = 1 + max(cell.region for cell in ground.all_cells)
    return Cell(len(ground.all_cells), edge_place(ground.cells, (), x, y), region, True, prototype, anchors)

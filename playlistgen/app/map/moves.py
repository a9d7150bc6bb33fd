"""What a drop does: it judges the songs, puts them in their cell, and finds those that follow."""

from collections.abc import Iterable

import numpy as np

from playlistgen.app.catalog.snapshot import weight_vector
from playlistgen.app.groups.draft import Draft
from playlistgen.app.groups.layout import NOWHERE, Prototypes
from playlistgen.app.groups.tree import named_path
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.domain import TOP, Floats, Ints
from playlistgen.learn import hexagons
from playlistgen.learn.hexagons import Place
from playlistgen.learn.map.som import best_cells
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import squared_distances

_CANDIDATES, _CLOSEST = 200, 12  # near the cell, and near the dropped songs
_MOST_FOLLOWERS = 24


class Move:
    """Of the songs in `rows`."""

    def __init__(self, snapshot: MapSnapshot, draft: Draft, rows: Ints) -> None:
        self.snapshot = snapshot
        self.rows = rows
        self._draft = draft
        self._layout = draft.layout = snapshot.layout.copy()
        self._catalog = snapshot.catalog
        self._ids: list[int] = snapshot.catalog.ids[rows].tolist()

    def best_among(self, indices: Ints) -> int:
        """The index of the cell that suits the songs best."""
        known, prototypes = self._layout.prototypes(indices)
        metric = self._catalog.metric
        middle = metric.vectors.mean(self.rows)[None]
        return int(known[best_cells(middle, prototypes, metric.weights)[0]] if len(known) else indices[0])

    def new_cell(self, place: Place | None = None) -> int:
        """At a place past the edge, or else at the edge near the songs."""
        layout = self._layout
        home = hexagons.centre(layout.cells[layout.homes[self.rows[0]]].place)
        place = place or hexagons.nearest_place(hexagons.rim(self.snapshot.index_at), *home)
        return layout.cell_at(place, layout.new_region())

    def to_cell(self, index: int, also: bool = False, out_of: Iterable[int] = ()) -> None:
        """On a shelf's cell they are filed. Elsewhere they leave their shelves, unless they are to be there `also`."""
        layout = self._layout
        cell = layout.cells[index]
        if cell.shelf != TOP:
            self.to_shelf(cell.shelf, also)
        elif not also:
            self._leave_shelves()
        self._draft.pin(self._ids, cell.number, list(out_of))
        layout.pinned[self.rows] = True
        layout.move(self.rows, index)
        if cell.shelf == TOP:
            layout.move(self._followers(index), index)

    def to_shelf(self, shelf: int, also: bool = False) -> None:
        """A song that is moved within its territory stays on its shelves, if they have no cells of their own."""
        draft = self._draft
        tree = draft.tree
        held = set(self.snapshot.shelves.tolist())

        def lies_there(own: int) -> bool:
            return shelf == (tree.district(own) if tree.district(own) in held else tree.territory(own))

        for song_id in self._ids:
            target = next(filter(lies_there, shelves := draft.shelves_of(song_id)), shelf)
            if also or (shelves and all(map(lies_there, shelves))):
                draft.add([song_id], target)
            else:
                draft.put([song_id], target)

    def to_new_shelf(self, path: str, indices: Iterable[int], also: bool = False) -> int:
        """It gets these cells, unless it is there already. Returns its id."""
        tree = self._draft.tree
        shelf = tree.make(named_path(path))
        (self._draft.add if also else self._draft.put)(self._ids, shelf)
        if shelf not in self.snapshot.tree.shelves:
            for index in indices:
                self._layout.cells[index] = self._layout.cells[index]._replace(shelf=tree.district(shelf), name="")
        return shelf

    def unpin(self) -> None:
        """They find their own cells again, and so do the other songs of a cell that was made for them."""
        layout = self._layout
        self._draft.unpin(self._ids)
        layout.pinned[self.rows] = False
        unshelved = self.rows[layout.shelves[layout.homes[self.rows]] == TOP]
        left = np.unique(layout.homes[unshelved]).tolist()
        layout.move(unshelved, NOWHERE)
        for index in left:
            if layout.cells[index].added and not layout.pinned[layout.members[index]].any():
                layout.move(layout.members[index], NOWHERE)

    def _leave_shelves(self) -> None:
        """Dragging a song out of a territory says that it does not belong there."""
        snapshot = self.snapshot
        lies_on = snapshot.shelves[snapshot.homes[self.rows]]
        self._draft.take_off(self._ids)
        for shelf in set(lies_on.tolist()) - {TOP}:
            self._draft.refuse(self._catalog.ids[self.rows[lies_on == shelf]].tolist(), shelf)

    def _followers(self, index: int) -> Ints:
        """Songs that the new weights bring to the cell, and those more like the dropped ones than like their own."""
        layout = self._layout
        catalog = self._catalog
        vectors = catalog.metric.vectors
        weights = weight_vector(self._draft.weights.learned, catalog.facets)
        cells = layout.unshelved_prototypes()
        if index not in cells.indices:
            return np.empty(0, np.int64)
        dropped = vectors.mean(self.rows)
        target = cells.vectors[cells.indices == index][0]
        free = catalog.teachable & ~layout.pinned & (layout.homes != index) & (layout.shelves == TOP)[layout.homes]
        free &= ~np.isin(layout.homes, layout.homes[layout.pinned])  # others' pins keep their mates
        rows = np.flatnonzero(free)
        near_cell, near_songs = vectors.products_with_all(np.array([target, dropped]) * weights)[:, rows]
        near_cell, near_songs = rows[smallest(-near_cell, _CANDIDATES)], rows[smallest(-near_songs, _CLOSEST)]
        drawn = near_cell[self._newly_nearest(near_cell, cells, weights, index)]
        alike = [row for row in near_songs.tolist() if self._has_no_closer_mate(row, dropped, weights)]
        return np.array(list(dict.fromkeys([*alike, *drawn.tolist()]))[:_MOST_FOLLOWERS], np.int64)

    def _newly_nearest(self, rows: Ints, cells: Prototypes, weights: Floats, index: int) -> Ints:
        """Positions of those that the cell suits best by the new weights, and did not by the usual ones."""
        vectors = self._catalog.metric.vectors[rows]
        usual = weight_vector(self._draft.stored_weights.start, self._catalog.facets)
        now, at_first = (cells.indices[best_cells(vectors, cells.vectors, each)] for each in (weights, usual))
        return np.flatnonzero((now == index) & (at_first != index))

    def _has_no_closer_mate(self, row: int, dropped: Floats, weights: Floats) -> bool:
        vectors = self._catalog.metric.vectors
        mates = self._layout.members[self._layout.homes[row]]
        points = np.vstack([dropped, vectors[mates[mates != row]]])
        return len(points) > 1 and squared_distances(vectors[[row]], points, weights).argmin() == 0

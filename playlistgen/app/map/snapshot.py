"""The map at one moment, once it has settled."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.groups.layout import Layout
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.domain import TOP, Floats, Ints
from playlistgen.learn.similarity.metric import weighted_norms

# A territory's region is this plus its shelf's id. The map's own regions have lower numbers.
_FIRST_TERRITORY = 100_000


def region_of_shelf(shelf: int) -> int:
    return _FIRST_TERRITORY + shelf


def shelf_of_region(region: int) -> int:
    """TOP for a region that the map proposes."""
    return max(region - _FIRST_TERRITORY, TOP)


class MapSnapshot:
    """Arrays have an entry for each of `cells`, or for each row of the catalog."""

    def __init__(self, layout: Layout, suggestions: Suggestions) -> None:
        self.layout = layout
        self.suggestions = suggestions
        self.catalog = layout.catalog
        self.tree = tree = suggestions.tree
        self.cells = layout.cells
        self.homes = layout.homes
        self.sizes = layout.sizes
        self.shelves = layout.shelves
        self.index = layout.index
        self.index_at = {cell.place: index for index, cell in enumerate(self.cells)}
        self.numbers: Ints = np.array([cell.number for cell in self.cells])
        self.regions: Ints = np.array(
            [region_of_shelf(tree.territory(cell.shelf)) if cell.shelf else cell.region for cell in self.cells]
        )
        self.names = {cell.region: cell.name for cell in self.cells if cell.name and not cell.shelf}  # the listener's
        self.is_draft = not (self.catalog.space and self.catalog.space.settled)

    def rows(self, song_ids: Sequence[int]) -> Ints:
        """The catalog's rows for those of the songs that are on the map."""
        rows = self.catalog.rows(song_ids)
        return rows[self.layout.on_map[rows]]

    @cached_property
    def pinned(self) -> Ints:
        """Rows, the latest first."""
        return self.rows(list(self.suggestions.judgements.pins))[::-1]

    def unexplained(self) -> Ints:
        """The pinned rows on no shelf that are nearer to another cell than to their own."""
        rows = self.pinned[self.catalog.described[self.pinned] & (self.shelves[self.homes[self.pinned]] == TOP)]
        if not len(rows) or not len((cells := self.layout.unshelved_prototypes()).indices):
            return np.empty(0, np.int64)
        return np.asarray(rows[self.layout.nearest(rows, cells) != self.homes[rows]])

    def middle(self, index: int) -> Floats:
        return self.catalog.metric.vectors.mean(self.layout.members[index])

    def members(self, index: int, most: int | None = None) -> Ints:
        """A cell's rows: the latest pinned first, then filed ones, then the most typical.

        With `most`, the others are taken from a sample of so many.
        """
        metric = self.catalog.metric
        rows = self.layout.members[index]
        filed = self.suggestions.filed
        others = rows[~self.layout.pinned[rows]]
        others = others[np.argsort(filed[others] == 0, kind="stable")][:most]
        distances = weighted_norms(metric.vectors[others] - metric.vectors.mean(others), metric.weights)
        pinned = self.pinned[self.homes[self.pinned] == index]
        return np.append(pinned, others[np.lexsort((distances, filed[others] == 0))])

    def rows_in(self, indices: Ints) -> Ints:
        return np.flatnonzero(np.isin(self.homes, indices))

    def cells_of_region(self, region: int) -> Ints:
        return np.flatnonzero(self.regions == region)

    def moved_since(self, earlier: "MapSnapshot") -> Ints:
        """Ids of the songs that were in another cell then."""
        same_songs = earlier.catalog.table is self.catalog.table
        now = np.arange(len(self.homes)) if same_songs else self.catalog.locate(earlier.catalog.ids)
        on_both = (earlier.homes >= 0) & (now >= 0) & (self.homes[now] >= 0)
        return np.asarray(
            earlier.catalog.ids[on_both & (earlier.numbers[earlier.homes] != self.numbers[self.homes[now]])]
        )

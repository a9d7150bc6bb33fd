"""Fitting the shelves' territories, and the districts within them, to the songs that they hold."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.map.ground import Ground
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.app.shelves.tree import ShelfTree
from playlistgen.domain import TOP, Ints
from playlistgen.learn.hexagons import Place
from playlistgen.learn.map.som import arrange
from playlistgen.learn.map.territories import REST, Division
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.store import Plot

_ANCHORS = 14  # for each cell, on average


def territory_of(tree: ShelfTree, shelf: int) -> int:
    return next(iter(tree.lineage(shelf)), TOP)


def district_of(tree: ShelfTree, shelf: int) -> int:
    """Deeper shelves share the district of the one above them. A top-level shelf has one for its own songs."""
    return [TOP, *tree.lineage(shelf)][:3][-1]


class Sorting:
    """Each song's territory and district, by the ids of their shelves. For a song on no shelf both are TOP."""

    def __init__(self, ground: Ground, suggestions: Suggestions) -> None:
        self._ground = ground
        self.suggestions = suggestions
        self.tree = tree = suggestions.tree
        nodes = np.where(ground.on_map, suggestions.places.nodes, 0)
        self.territories: Ints = np.array([territory_of(tree, shelf) for shelf in suggestions.shelves])[nodes]
        self.districts: Ints = np.array([district_of(tree, shelf) for shelf in suggestions.shelves])[nodes]
        self.filed = suggestions.filed > 0

    @cached_property
    def _kept_free(self) -> list[Place]:
        """The cells of pins that are on no shelf, and at least one of each named region."""
        ground = self._ground
        numbers = {pin.target for pin in ground.pins if (self.territories[ground.rows(pin.song_ids)] == TOP).any()}
        together = (company.cell for company in self.suggestions.companies)
        numbers.update(number for number in together if ground.all_cells[number].region in ground.names)
        return sorted(ground.all_cells[number].place for number in numbers)

    @cached_property
    def checksum(self) -> int:
        """Of all that `fit` depends on, so that plots are fitted again only when that changes."""
        if not self.tree.shelves:
            return 0
        ground = self._ground
        parents = [(id_, shelf.parent) for id_, shelf in sorted(self.tree.shelves.items())]
        songs = np.stack([ground.catalog.ids, self.districts, self.filed])[:, ground.on_map]
        facts = (songs, ground.weights, ground.places, np.array(parents), np.array(self._kept_free))
        return 1 + zlib.crc32(b"".join(fact.tobytes() for fact in facts))

    def fit(self, earlier: Sequence[Plot]) -> list[Plot]:
        if not self.tree.shelves:
            return []
        ground = self._ground
        tree = self.tree
        held = {cell.place: cell.anchors for cell in ground.cells} | {plot.place: plot.anchors for plot in earlier}
        lying = {place: ground.rows(anchors) for place, anchors in held.items()}
        standing = [plot for plot in earlier if plot.shelf in tree.shelves and plot.place not in self._kept_free]
        shown = np.where(np.isin(self.districts, [plot.shelf for plot in standing]), self.districts, self.territories)
        seats = {plot.place: seated for plot in standing if (seated := self._still_seated(plot, shown))}
        owners = Division(
            [cell.place for cell in ground.cells],
            {plot.place: territory_of(tree, plot.shelf) for plot in standing},
            _sizes(self.territories[ground.on_map], [REST, *tree.children(TOP)]),
            {place: _shares(self.territories[rows]) for place, rows in lying.items()},
            {*self._kept_free, *seats},
            open_=True,
        ).owners
        earlier_district = {plot.place: district_of(tree, plot.shelf) for plot in standing}
        was_at = np.full(len(ground.on_map), -1)
        position = {place: number for number, place in enumerate(lying)}
        for place, rows in lying.items():
            was_at[rows] = position[place]
        plots = []
        for shelf, places in _by_owner(owners).items():
            if shelf == REST:
                continue
            rows = np.flatnonzero(self.territories == shelf)
            parts = self._districts(shelf, rows, places, earlier_district, lying, seats)
            districts = np.where(np.isin(self.districts[rows], list(parts)), self.districts[rows], shelf)
            for district, own in parts.items():
                index_at = {position.get(place): index for index, place in enumerate(own)}
                sample = rows[districts == district]
                sample = sample[smallest(stable_random(ground.catalog.ids[sample], 0), _ANCHORS * len(own))]
                before = np.array([index_at.get(at, -1) for at in was_at[sample].tolist()], np.int64)
                homes = arrange(ground.vectors[sample], ground.weights, np.array(own), before)
                for index, place in enumerate(own):
                    seated = seats.get(place, []) if earlier_district.get(place) == district else []
                    plots.append(Plot(place, district, ground.catalog.ids[sample[homes == index]].tolist(), seated))
        return plots

    def _still_seated(self, plot: Plot, shown: Ints) -> list[int]:
        rows = self._ground.catalog.rows(plot.seated)
        gone = set(self._ground.catalog.ids[rows[~self.filed[rows] | (shown[rows] != plot.shelf)]].tolist())
        return [id_ for id_ in plot.seated if id_ not in gone]

    def _districts(
        self,
        shelf: int,
        rows: Ints,
        places: list[Place],
        earlier: dict[Place, int],
        lying: dict[Place, Ints],
        seats: dict[Place, list[int]],
    ) -> dict[int, list[Place]]:
        """The cells of each. A sub-shelf for which there is no room lies in the shelf's own."""
        if not (children := self.tree.children(shelf)):
            return {shelf: places}

        def groups(rows: Ints) -> Ints:
            return np.where(self.districts[rows] == shelf, REST, self.districts[rows])

        owners = Division(
            places,
            {place: REST if earlier.get(place, shelf) == shelf else earlier[place] for place in places},
            _sizes(groups(rows), [REST, *children]),
            {place: _shares(groups(lying[place])) for place in places if place in lying},
            seats.keys() & places,
            open_=False,
        ).owners
        return {district or shelf: own for district, own in _by_owner(owners).items()}


def _sizes(groups: Ints, all_groups: Sequence[int]) -> dict[int, int]:
    found, counts = np.unique(groups, return_counts=True)
    return dict.fromkeys(all_groups, 0) | dict(zip(found.tolist(), counts.tolist(), strict=True))


def _shares(groups: Ints) -> dict[int, float]:
    return {group: count / len(groups) for group, count in Counter(groups.tolist()).items()}


def _by_owner(owners: dict[Place, int]) -> dict[int, list[Place]]:
    places = defaultdict(list)
    for place, owner in sorted(owners.items()):
        places[owner].append(place)
    return places

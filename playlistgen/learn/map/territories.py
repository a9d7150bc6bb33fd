"""Sharing out cells among groups, so that each has one connected patch in proportion to its songs."""

import math
from collections.abc import Collection, Mapping

from playlistgen.learn import hexagons
from playlistgen.learn.hexagons import Place

REST = 0  # the group whose cells need not touch
# A border moves only if that helps by more than this many cells, or every few songs would shift it to and fro.
_RELUCTANCE = 0.4
_COMPACTNESS = 0.2

Leanings = Mapping[Place, Mapping[int, float]]  # the share of a cell's songs that is in each group


def pieces(places: Collection[Place]) -> list[set[Place]]:
    """The connected ones, the largest first."""
    left = set(places)
    found = []
    while left:
        piece = set[Place]()
        edge = {min(left)}
        while edge:
            piece |= edge
            left -= edge
            edge = {near for place in edge for near in hexagons.neighbours(place)} & left
        found.append(piece)
    return sorted(found, key=len, reverse=True)


class Division:
    """It starts from `earlier`, and moves one border cell at a time, so that the picture stays familiar.

    `sizes` gives the songs of every group, REST too. A `fixed` cell stays with its earlier group. If the ground is
    `open`, every group gets a cell, past the edge if need be, and REST keeps one.
    """

    def __init__(
        self,
        ground: Collection[Place],
        earlier: Mapping[Place, int],
        sizes: Mapping[int, int],
        leanings: Leanings,
        fixed: Collection[Place],
        open_: bool,
    ) -> None:
        self._ground = set(ground)
        self._sizes = sizes
        self._leanings = leanings
        self._open = open_
        self._outwards = hexagons.outwards()
        self.owners = dict.fromkeys(sorted(ground), REST)
        self._patches: dict[int, set[Place]] = {group: set() for group in sizes}
        self._patches[REST] = set(ground)
        self._keep_connected(earlier, fixed)
        self._fixed = {place for place in fixed if self.owners.get(place) == earlier.get(place, REST)}
        self._least_rest = int(open_ or sizes[REST] > 0 or len(sizes) - 1 > len(ground))
        self._seed()
        per_song = len(self.owners) / max(sum(sizes.values()), 1)
        self._quotas = {group: max(size * per_song, 1) for group, size in sizes.items()}
        while sum(map(self._grow, sorted(sizes))):
            pass

    def _give(self, place: Place, group: int) -> None:
        self._patches[self.owners.get(place, REST)].discard(place)
        self._patches[group].add(place)
        self.owners[place] = group

    def _keep_connected(self, earlier: Mapping[Place, int], fixed: Collection[Place]) -> None:
        held: dict[int, list[Place]] = {}
        for place, group in earlier.items():
            if group != REST and group in self._sizes and (self._open or place in self._ground):
                held.setdefault(group, []).append(place)
        for group, places in held.items():
            for place in max(pieces(places), key=lambda piece: len(piece.intersection(fixed))):
                self._give(place, group)

    def _can_spare(self, place: Place) -> bool:
        group = self.owners[place]
        if place in self._fixed:
            return False
        if group == REST:
            return len(self._patches[REST]) > self._least_rest
        # Its own neighbours form one arc, so that they stay joined without it and it leaves no hole.
        own = [near in self._patches[group] for near in hexagons.neighbours(place)]
        return sum(own[turn] and not own[turn - 1] for turn in range(6)) == 1

    def _appeal(self, place: Place, group: int) -> float:
        leaning = self._leanings.get(place, {})
        return leaning.get(group, 0) - leaning.get(self.owners[place], 0)

    def _seed(self) -> None:
        """Each group without a cell gets the one where most of its songs lie."""
        if len(self._patches[REST]) < self._least_rest:
            self._free_a_cell()
        spare = True
        for group in sorted(self._sizes, key=lambda group: (-self._sizes[group], group)):
            if group == REST or self._patches[group]:
                continue
            choices = [place for place in self.owners if self._can_spare(place)] if spare else []
            if spare := bool(choices):
                self._give(max(choices, key=lambda place: self._seed_appeal(place, group)), group)
            elif self._open:
                self._give(self._past_the_edge(), group)

    def _seed_appeal(self, place: Place, group: int) -> float:
        around = sum(self._leanings.get(near, {}).get(group, 0) for near in hexagons.neighbours(place))
        return self._appeal(place, group) + around / 4

    def _free_a_cell(self) -> None:
        places = sorted(self._ground)
        place = max(places, key=lambda place: (self._can_spare(place), self._appeal(place, REST)))
        group = self.owners[place]
        self._give(place, REST)
        for stray in (stray for piece in pieces(self._patches[group])[1:] for stray in piece):
            self._give(stray, REST)
            if stray not in self._ground:
                self._patches[REST].remove(stray)
                del self.owners[stray]

    def _past_the_edge(self) -> Place:
        return next(place for place in self._outwards if place not in self.owners)

    def _gain(self, giver: int, taker: int) -> float:
        """By how much one cell lowers Σ (cells - quota)² / quota, beyond the reluctance."""
        surplus = len(self._patches[giver]) - self._quotas[giver]
        deficit = self._quotas[taker] - len(self._patches[taker])
        least = 0.5 + _RELUCTANCE
        return (surplus - least) / self._quotas[giver] + (deficit - least) / self._quotas[taker]

    def _grow(self, group: int) -> bool:
        """By one cell, if that evens things out."""
        patch = self._patches[group]
        if len(patch) >= self._quotas[group] + math.sqrt(self._quotas[group]):
            return False
        within_reach = self._ground - patch if group == REST else hexagons.rim(patch) & self.owners.keys()
        gains = {giver: self._gain(giver, group) for giver in {self.owners[place] for place in within_reach}}

        def worth(place: Place) -> tuple[float, Place]:
            touching = sum(near in patch for near in hexagons.neighbours(place))
            return self._appeal(place, group) + _COMPACTNESS * touching + min(gains[self.owners[place]], 1), place

        wanted = sorted((place for place in within_reach if gains[self.owners[place]] > 0), key=worth, reverse=True)
        if place := next(filter(self._can_spare, wanted), None):
            self._give(place, group)
        return place is not None

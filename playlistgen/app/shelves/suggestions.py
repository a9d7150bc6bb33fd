"""The songs that each shelf draws, at one moment."""

import math
import operator
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog, weight_vector
from playlistgen.app.groups.filings import Filings
from playlistgen.app.groups.tree import ShelfTree
from playlistgen.app.shelves.sorting import BoldSorter
from playlistgen.domain import TOP, Floats, Ints, Judgements, Mask
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.shelves.membership import MembershipExamples, MembershipModel
from playlistgen.learn.stations.active_learning import most_informative

USUAL_BOLDNESS, BOLD = 0.5, 0.75
_FEWEST_FOR_A_CHANCE = 3  # fewer songs do not show what a shelf is about, so its chances are not shown
_REACH_OF_BOLDNESS = 6  # steps of "More like these" from 0 to 1
# These bound the cost of a shelf's model.
_MOST_OWN, _MOST_REFUSED, _MOST_RIVALS, _BACKGROUND = 100, 80, 32, 64
_LARGEST_RIVAL = 8  # times a shelf's size. One that is far larger is of another kind, such as a whole genre
_DRAWN_FOR_EACH, _MOST_DRAWN, _HANDFUL = 4, 1000, 10
_LIKELY, _WORTH_A_LOOK = 0.65, 0.3  # the least chance, and that within the first handful
_MORE_FOR_A_STEP, _LESS_LIKELY_FOR_A_STEP = 1.7, 0.7  # factors of the number drawn, and of the least odds
_SHELVES_AT_ONCE = 32
_SPARE = 50  # songs on a shortlist, for those that turn out to be on a rival shelf


class Drawn(NamedTuple):
    """Pairs of a song and a shelf, with the chance that it belongs there."""

    rows: Ints
    nodes: Ints
    chances: Floats

    def where(self, kept: Mask | Ints) -> "Drawn":
        return Drawn(self.rows[kept], self.nodes[kept], self.chances[kept])


@dataclass
class _Fitted:
    evidence: Hashable
    model: MembershipModel
    judged: Ints
    best: tuple[Ints, Floats] | None = None  # rows and their chances, once they are ranked


class Placing(NamedTuple):
    shelf: int
    path: str
    filed: bool
    chance: float
    is_known: bool  # the chance

    @property
    def sureness(self) -> str:
        """In tens, since it is no finer."""
        if self.filed:
            return "Filed"
        return f"{min(max(round(self.chance, 1), 0.1), 0.9):.0%}" if self.path and self.is_known else ""


def _joined(parts: list[Drawn]) -> Drawn:
    nothing = Drawn(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
    return Drawn(*(np.concatenate(arrays) for arrays in zip(nothing, *parts, strict=True)))


def _least_chance(usual: float, reach: float) -> float:
    odds = usual / (1 - usual) * _LESS_LIKELY_FOR_A_STEP**reach
    return float(odds / (1 + odds))


class Suggestions:
    """Each shelf draws songs by its own evidence. Only a bold listener has every other song sorted too."""

    def __init__(
        self,
        catalog: Catalog,
        tree: ShelfTree,
        judgements: Judgements,
        boldness: float,
        seed: int,
        earlier: "Suggestions | None" = None,
    ) -> None:
        """What `earlier` has worked out for a shelf is used again if its evidence is the same."""
        self.catalog = catalog
        self.tree = tree
        self.judgements = judgements
        self.boldness = boldness
        self.filings = Filings(catalog, tree, judgements)
        self.shelves = self.filings.shelves
        self.node_of = self.filings.node_of
        self.filed = self.filings.first
        self._models: dict[int, _Fitted | None] = {}
        self._songs = catalog.metric.vectors, catalog.kept_out, seed
        same_songs = earlier and all(map(operator.is_, self._songs, earlier._songs))
        fitted = list(earlier._models.values()) if earlier and same_songs else []
        self._earlier = {each.evidence: each for each in fitted if each}
        self._random_order: Floats = (
            earlier._random_order if earlier and same_songs else stable_random(catalog.ids, seed)
        )

    def _some(self, rows: Ints, count: int) -> Ints:
        rows = rows[self.catalog.teachable[rows]]
        return self.catalog.one_copy_each(rows[smallest(self._random_order[rows], count)])

    @cached_property
    def _background(self) -> Ints:
        """Enough to leave a sample when a shelf's own songs are taken out."""
        return self._some(np.arange(len(self.filed)), 4 * _BACKGROUND)

    def _on_rivals(self, node: int) -> Ints:
        filings = self.filings
        rivals = filings.rivals[node] & (filings.sizes <= _LARGEST_RIVAL * filings.sizes[node])
        return np.asarray(filings.rows[rivals[filings.nodes]])

    def model(self, node: int) -> MembershipModel | None:
        """None for a shelf without songs, or in a library with no others."""
        return fitted.model if (fitted := self._fitted(node)) else None

    def _fitted(self, node: int) -> _Fitted | None:
        if node not in self._models:
            self._models[node] = self._fit(node)
        return self._models[node]

    def _fit(self, node: int) -> _Fitted | None:
        """From the usual weights and not the learned ones, so that a drop on one shelf leaves the others still."""
        catalog = self.catalog
        own, refused = self.filings.on(node), self.filings.refused_for(node)
        rivals = self._some(self._on_rivals(node), min(_MOST_RIVALS, _DRAWN_FOR_EACH * len(own)))
        evidence = own.tobytes(), refused.tobytes(), rivals.tobytes(), self._most(node)
        if evidence in self._earlier:
            return self._earlier[evidence]
        samples = self._some(own, _MOST_OWN), self._some(refused, _MOST_REFUSED), rivals
        background = self._background[~np.isin(self._background, np.concatenate(samples))][:_BACKGROUND]
        if not len(samples[0]) or not len(background):
            return None
        examples = MembershipExamples(*(catalog.metric.vectors[rows] for rows in (*samples, background)))
        model = MembershipModel(examples, weight_vector({}, catalog.facets), catalog.facets)
        return _Fitted(evidence, model, np.append(own, refused))

    def chances(self, rows: Ints, node: int) -> Floats:
        """That each song belongs on the shelf or below it."""
        if not (model := self.model(node)):
            return np.zeros(len(rows), np.float32)
        parts = np.array_split(rows, len(rows) // 4096 + 1)
        return np.concatenate([model.chances(self.catalog.metric.vectors[part]) for part in parts])

    def _reach(self, node: int) -> float:
        boldness = self.boldness if self.boldness < BOLD else USUAL_BOLDNESS
        return self.tree.shelves[self.shelves[node]].reach + _REACH_OF_BOLDNESS * (boldness - USUAL_BOLDNESS)

    def _most(self, node: int) -> int:
        usual = min(2 + _DRAWN_FOR_EACH * int(self.filings.sizes[node]), _MOST_DRAWN)
        return round(usual * math.pow(_MORE_FOR_A_STEP, self._reach(node)))

    def _drawing_nodes(self) -> list[int]:
        """A parent draws the songs that its sub-shelves leave in doubt, unless it has only one and no songs."""
        filings = self.filings
        filled = np.flatnonzero(filings.sizes[1:]) + 1
        fullest_child = np.zeros(len(self.shelves), np.int64)
        np.maximum.at(fullest_child, filings.hierarchy.parents[filled], filings.sizes[filled])
        return [node for node in filled.tolist() if filings.sizes[node] > fullest_child[node]]

    def _rank(self, fitted: dict[int, _Fitted]) -> None:
        catalog = self.catalog
        products = catalog.metric.vectors.products_with_all(
            np.array([each.model.direction for each in fitted.values()])
        )
        products[:, ~catalog.teachable] = -np.inf
        for (node, each), rough in zip(fitted.items(), products, strict=True):
            rough[each.judged] = -np.inf
            rows = smallest(-rough, 2 * self._most(node) + _SPARE)
            rows = rows[np.isfinite(rough[rows])]
            chances = self.chances(rows, node)
            order = np.argsort(-chances, kind="stable")
            each.best = rows[order], chances[order]

    @cached_property
    def shortlists(self) -> dict[int, Drawn]:
        """For each node, about twice as many songs as it may draw, the likeliest first."""
        fitted = {node: each for node in self._drawing_nodes() if (each := self._fitted(node))}
        unranked = [node for node, each in fitted.items() if not each.best]
        for start in range(0, len(unranked), _SHELVES_AT_ONCE):
            self._rank({node: fitted[node] for node in unranked[start : start + _SHELVES_AT_ONCE]})
        shortlists = {}
        for node, each in fitted.items():
            assert each.best
            rows, chances = each.best
            shortlists[node] = Drawn(rows, np.full(len(rows), node), chances).where(
                ~np.isin(rows, self._on_rivals(node))
            )
        return shortlists

    def _claim(self, node: int, shortlist: Drawn) -> Drawn:
        reach = self._reach(node)
        ranks = np.arange(len(shortlist.rows))
        in_handful = ranks < _HANDFUL * _MORE_FOR_A_STEP**reach
        least = np.where(in_handful, _least_chance(_WORTH_A_LOOK, reach), _least_chance(_LIKELY, reach))
        return shortlist.where((shortlist.chances >= least) & (ranks < self._most(node)))

    @cached_property
    def sorter(self) -> BoldSorter:
        return BoldSorter(self.filings, self._random_order)

    @cached_property
    def drawn(self) -> Drawn:
        """All suggestions, the least likely first. A song is not suggested for a shelf and also for one below it."""
        drawn = _joined([self._claim(node, shortlist) for node, shortlist in self.shortlists.items()])
        count = len(self.shelves)
        above, pair = np.nonzero(self.filings.hierarchy.holds[:, drawn.nodes])
        outdone = (drawn.rows[pair] * count + above)[above != drawn.nodes[pair]]
        drawn = drawn.where(~np.isin(drawn.rows * count + drawn.nodes, outdone))
        drawn = drawn.where(np.argsort(drawn.chances, kind="stable"))
        if self.boldness < BOLD:
            return drawn
        rows = np.flatnonzero(self.catalog.teachable & (self.filed == 0))
        nodes = self.sorter.nodes(rows, float(np.interp(self.boldness, (BOLD, 1), (USUAL_BOLDNESS, 1))))
        everything = Drawn(rows, nodes, np.full(len(rows), np.nan, np.float32)).where(nodes > 0)
        return _joined([drawn.where(self.filed[drawn.rows] > 0), everything])

    @cached_property
    def places(self) -> Ints:
        """A node for each song: its earliest shelf, or else the likeliest that draws it, or else the root."""
        nodes = np.zeros(len(self.filed), np.int64)
        nodes[self.drawn.rows] = self.drawn.nodes
        return np.where(self.filed > 0, self.filed, nodes)

    def suggested_for(self, shelf: int) -> Drawn:
        """For the shelf or those below it, the likeliest first, and each song once."""
        found = self.drawn.where(self.filings.hierarchy.holds[self.node_of[shelf], self.drawn.nodes])
        for node in np.unique(found.nodes[np.isnan(found.chances)]).tolist():
            found.chances[found.nodes == node] = self.chances(found.rows[found.nodes == node], node)
        found = found.where(np.argsort(-found.chances, kind="stable"))
        found = found.where(np.sort(np.unique(found.rows, return_index=True)[1]))
        return found.where(~np.isin(found.rows, self.filings.on(self.node_of[shelf])))

    def on(self, shelf: int) -> Ints:
        """Rows on the shelf and below it: the filed, then the suggested, likeliest first. For TOP, those on none."""
        if shelf == TOP:
            return np.flatnonzero(self.places == 0)
        return np.append(self.filings.on(self.node_of[shelf]), self.suggested_for(shelf).rows)

    def counts(self) -> dict[int, tuple[int, int]]:
        """For each shelf, how many of `on` are filed and how many are not."""
        counts = {TOP: (0, int((self.places == 0).sum()))}
        for node, shelf in enumerate(self.shelves[1:], 1):
            filed = self.filings.on(node)
            drawn = self.drawn.rows[self.filings.hierarchy.holds[node, self.drawn.nodes]]
            counts[shelf] = len(filed), len(np.setdiff1d(drawn, filed))
        return counts

    def describe(self, rows: Ints, within: int = TOP) -> list[Placing]:
        """Where each song is filed or suggested: on that shelf or below it, or else anywhere."""
        filings = self.filings
        nodes, filed = self.places, self.filed
        if within != TOP:
            inside = filings.hierarchy.holds[self.node_of[within]]
            nodes, filed = np.zeros_like(nodes), np.zeros_like(filed)
            drawn = self.drawn.where(inside[self.drawn.nodes])
            nodes[drawn.rows] = drawn.nodes
            own = inside[filings.nodes]
            nodes[filings.rows[own]] = filed[filings.rows[own]] = filings.nodes[own]
        nodes, is_filed = nodes[rows], filed[rows] > 0
        chances = np.ones(len(rows))
        for node in np.unique(nodes[~is_filed & (nodes > 0)]).tolist():
            asked = ~is_filed & (nodes == node)
            chances[asked] = self.chances(rows[asked], node)
        shelves = [self.shelves[node] for node in nodes.tolist()]
        paths = {shelf: self.tree.path(shelf) for shelf in set(shelves)}
        facts = zip(shelves, is_filed.tolist(), chances.tolist(), filings.sizes[nodes].tolist(), strict=True)
        return [
            Placing(shelf, paths[shelf], on, chance, size >= _FEWEST_FOR_A_CHANCE) for shelf, on, chance, size in facts
        ]

    def most_informative_rows(self, count: int) -> Ints:
        """Rows of unfiled songs that a shelf is in doubt about, and that are unlike each other."""
        catalog = self.catalog
        near = _joined(list(self.shortlists.values()))
        best = np.full(len(self.filed), -1, np.float32)
        np.maximum.at(best, near.rows, near.chances)
        doubts = np.where(best < 0, (1 + self._random_order) / 2, np.abs(best - 0.5))
        candidates = catalog.one_copy_each(np.flatnonzero(catalog.suggestable & (self.filed == 0)))
        return most_informative(catalog.metric, doubts, candidates, count)

"""Where every song is filed or suggested, at one moment."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.shelves.company import Company
from playlistgen.app.shelves.tree import ShelfDraft
from playlistgen.app.similarity import ARTIST, Outcome, sorts_by, weight_changes
from playlistgen.domain import TOP, Floats, Ints, Mask
from playlistgen.learn.sampling import in_turns, smallest, stable_random
from playlistgen.learn.shelves.classifying import CalibratedSvm, ShelfExamples
from playlistgen.learn.shelves.hierarchies import Hierarchy, Utility, tuned
from playlistgen.learn.similarity.packed import in_chunks
from playlistgen.learn.stations.active_learning import most_informative

# Shared evenly among the shelves. This bounds the cost of retraining.
MOST_EXAMPLES = 1200
_LARGE_LIBRARY, _MOST_EXAMPLES_IF_LARGE = 30_000, 500  # there, placing the songs takes most of the time
_BACKGROUND_SONGS = 100
_MOST_REJECTED = 200
_KINSHIP = 0.1  # for each unit by which the Artist facet has risen
_ALBUMS_TO_HOLD_OUT = 3


class Places(NamedTuple):
    nodes: Ints
    confidence: Floats  # that the song belongs on its node or below it
    margins: Floats  # between its two most likely shelves


def _margins(probabilities: Floats) -> Floats:
    first = second = np.zeros(len(probabilities), np.float32)
    for column in probabilities.T:
        second = np.maximum(second, np.minimum(first, column))
        first = np.maximum(first, column)
    return np.asarray((first - second) / (first + second + 1e-9))


class Suggestions:
    """Arrays have a row for each of the catalog's. A node is a position in `shelves`, with TOP first."""

    def __init__(
        self, catalog: Catalog, shelves: ShelfDraft, companies: Sequence[Company], boldness: float, seed: int
    ) -> None:
        tree = shelves.tree
        filed = shelves.filed
        self.companies = companies
        self.catalog = catalog
        self.tree = tree
        self.boldness = boldness
        self.shelves = list(tree.under(TOP))
        self.node_of = {shelf: node for node, shelf in enumerate(self.shelves)}
        self.hierarchy = Hierarchy(np.array([0, *(self.node_of[tree.shelves[id_].parent] for id_ in self.shelves[1:])]))
        rows = catalog.locate(filed)
        self.filed: Ints = np.zeros(len(catalog.ids), np.int64)
        self.filed[rows[rows >= 0]] = np.fromiter((self.node_of[id_] for id_ in filed.values()), np.int64)[rows >= 0]
        self.open: Mask = catalog.teachable & (self.filed == 0)
        self._random_order = stable_random(catalog.ids, seed)
        rejections = sorted(shelves.rejections)
        pairs = np.array(
            [catalog.locate(song for song, _ in rejections), [self.node_of[shelf] for _, shelf in rejections]]
        )
        self._rejected, self._refused = pairs[:, pairs[0] >= 0].astype(np.int64)

    def refusals(self, rows: Ints) -> Mask:
        """(rows, nodes): where the listener has said that each song does not belong."""
        distinct, positions = np.unique(rows, return_inverse=True)
        refusals = np.zeros((len(distinct), len(self.shelves)), bool)
        among = np.isin(self._rejected, distinct)
        refused = self.hierarchy.holds[self._refused[among]]
        np.logical_or.at(refusals, np.searchsorted(distinct, self._rejected[among]), refused)
        return np.asarray(refusals[positions])

    def _examples(self) -> Ints:
        """Rows of the filed songs to train on: one from each shelf, then a second from each, and so on."""
        rows = self.catalog.one_copy_each(np.flatnonzero(self.catalog.teachable & (self.filed > 0)))
        most = MOST_EXAMPLES if len(self.filed) < _LARGE_LIBRARY else _MOST_EXAMPLES_IF_LARGE
        most = max(most, len(np.unique(self.filed[rows])))
        return rows[in_turns(self.filed[rows], self._random_order[rows])[:most]]

    def _some(self, rows: Ints, count: int) -> Ints:
        return rows[smallest(self._random_order[rows], count)]

    def _held_out_together(self, rows: Ints) -> Ints:
        """A group number for each row. An album is held out whole, or its own songs would inflate the confidence."""
        nodes = self.filed[rows]
        albums = self.catalog.keys.album[rows]
        groups = np.arange(len(rows))
        for node in np.unique(nodes):
            own = np.flatnonzero((nodes == node) & (albums >= 0))
            _, first, album = np.unique(albums[own], return_index=True, return_inverse=True)
            if len(first) >= _ALBUMS_TO_HOLD_OUT:
                groups[own] = own[first][album]
        return groups

    @cached_property
    def model(self) -> tuple[CalibratedSvm, Utility] | None:
        if not len(rows := self._examples()):
            return None
        catalog = self.catalog
        rejected = self._some(np.unique(self._rejected[self.open[self._rejected]]), _MOST_REJECTED)
        background = self._some(np.setdiff1d(np.flatnonzero(self.open), rejected, True), _BACKGROUND_SONGS)
        groups = self._held_out_together(rows)
        examples = ShelfExamples(rows, self.filed[rows], groups, rejected, self.refusals(rejected), background)
        artist_rise = catalog.facet_weights.get(ARTIST, 0) - catalog.usual_weights.get(ARTIST, 0)
        openness = min(1.0, 2 * (1 - self.boldness))
        svm = CalibratedSvm(catalog.metric, examples, catalog.keys.artist, _KINSHIP * max(artist_rise, 0), openness)
        return svm, tuned(Utility.of_listener(self.boldness), self.hierarchy, svm.held_out)

    def place(self, rows: Ints) -> Places:
        """A filed song stays where it is, and one that cannot be judged is at the top."""
        return self._place(rows, self._with_company)

    def _place(self, rows: Ints, decided: Ints) -> Places:
        """`decided` gives a node for each of the catalog's rows, or -1 to leave it to the model."""
        places = Places(self.filed[rows], np.ones(len(rows), np.float32), self._random_order[rows])
        asked = np.flatnonzero(self.open[rows])
        if not len(asked) or not self.model:
            return places
        svm, utility = self.model
        decide = utility.decider(self.hierarchy)

        def place_chunk(part: slice) -> None:
            chunk = asked[part]
            own = rows[chunk]
            probabilities = svm.probabilities(own)
            refusing = np.flatnonzero(np.isin(own, self._rejected))
            refusals = self.refusals(own[refusing])
            probabilities[refusing, 0] += (probabilities[refusing] * refusals).sum(axis=1)
            probabilities[refusing] *= ~refusals
            nodes = np.where(decided[own] < 0, decide(probabilities), decided[own])
            nodes[refusing[refusals[np.arange(len(refusing)), nodes[refusing]]]] = 0
            places.nodes[chunk] = nodes
            below = self.hierarchy.holds[nodes]
            places.confidence[chunk] = np.einsum("ij,ij->i", probabilities, below).clip(max=1)
            # The root is the rival of a lone shelf only.
            places.margins[chunk] = _margins(probabilities[:, int(len(svm.used) > 1) :])

        in_chunks(place_chunk, len(asked))
        return places

    @cached_property
    def _with_company(self) -> Ints:
        """For each row, the node of its company, or -1 if it is in none."""
        decided = np.full(len(self.filed), -1)
        if not self.model or not self.companies:
            return decided
        members = [self.catalog.teachable_rows(company.song_ids) for company in self.companies]
        alone = np.zeros_like(decided)
        everyone = np.concatenate(members)
        alone[everyone] = self._place(everyone, decided).nodes
        for company, rows in zip(self.companies, members, strict=True):
            node = int(np.bincount(np.where(decided[rows] < 0, alone[rows], decided[rows]), minlength=1).argmax())
            decided[rows] = node if self.shelves[node] > company.apart_from else 0
        return decided

    @cached_property
    def places(self) -> Places:
        return self.place(np.arange(len(self.filed)))

    def shelf_ids(self, nodes: Ints) -> Ints:
        return np.array(self.shelves)[nodes]

    def on(self, shelf: int) -> Ints:
        """Rows on the shelf and below it: the filed, then the suggested, surest first. For TOP, those on none."""
        nodes, confidence, _ = self.places
        rows = np.flatnonzero(self.hierarchy.holds[self.node_of[shelf], nodes] if shelf != TOP else nodes == 0)
        return rows[np.lexsort((-confidence[rows], self.filed[rows] == 0))]

    def counts(self) -> dict[int, tuple[int, int]]:
        """For each shelf, how many of `on` are filed and how many are not."""
        unfiled = np.bincount(self.places.nodes[self.filed == 0], minlength=len(self.shelves))
        filed = np.bincount(self.filed, minlength=len(self.shelves))
        totals = zip((self.hierarchy.holds @ filed).tolist(), (self.hierarchy.holds @ unfiled).tolist(), strict=True)
        return dict(zip(self.shelves, totals, strict=True)) | {TOP: (0, int(unfiled[0]))}

    def most_informative_rows(self, count: int) -> Ints:
        """Rows of unfiled songs that lie between shelves, and are unlike each other."""
        candidates = self.catalog.one_copy_each(np.flatnonzero(self.open & self.catalog.suggestable))
        return most_informative(self.catalog.metric, self.places.margins, candidates, count)


def outcome_of_filing(before: Suggestions, after: Suggestions) -> Outcome:
    """If songs went to one shelf, the followers are those newly suggested for it, and otherwise all that moved."""
    earlier_rows = before.catalog.locate(after.catalog.ids)
    rows = np.flatnonzero(earlier_rows >= 0)
    earlier_rows = earlier_rows[rows]
    was_filed = before.filed[earlier_rows] > 0
    is_filed = after.filed[rows] > 0
    shelves = after.shelf_ids(after.places.nodes[rows])
    moved = shelves != before.shelf_ids(before.places.nodes[earlier_rows])
    followed = moved & ~was_filed & ~is_filed
    name = ""
    if len(chosen := np.unique(shelves[is_filed & (moved | ~was_filed)])) == 1:
        followed &= shelves == chosen[0]
        name = after.tree.shelves[chosen[0]].name
    followers = after.catalog.ids[rows[followed]].tolist()
    changes = weight_changes(before.catalog, after.catalog)
    return Outcome(len(followers), changes, True, followers, name, sorts_by(after.catalog))

"""Where every song is filed or suggested, at one moment."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.shelves.tree import ShelfTree
from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.shelves import CalibratedSvm, Hierarchy, Utility, tuned
from playlistgen.learn.stations import most_informative
from playlistgen.store import TOP

# Shared evenly among the shelves. This bounds the cost of retraining.
MOST_EXAMPLES = 1200
_BACKGROUND_SONGS = 100
_ALBUMS_TO_HOLD_OUT = 3
_CHUNK = 2048


class Places(NamedTuple):
    nodes: Ints
    confidence: Floats  # that the song belongs on its node or below it
    margins: Floats  # between its two most likely nodes


class Suggestions:
    """Arrays have a row for each of the catalog's. A node is a position in `shelves`, with TOP first."""

    def __init__(self, catalog: Catalog, tree: ShelfTree, filed: Mapping[int, int], boldness: float, seed: int) -> None:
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

    def _examples(self) -> Ints:
        """Rows of the filed songs to train on: one from each shelf, then a second from each, and so on."""
        rows = self.catalog.one_copy_each(np.flatnonzero(self.catalog.teachable & (self.filed > 0)))
        rows = rows[np.lexsort((self._random_order[rows], self.filed[rows]))]
        turns = np.arange(len(rows)) - np.searchsorted(self.filed[rows], self.filed[rows])
        return rows[np.argsort(turns, kind="stable")[: max(MOST_EXAMPLES, int((turns == 0).sum()))]]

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
        unfiled = np.flatnonzero(self.open)
        stretched = self.catalog.metric.stretched
        background = stretched(unfiled[smallest(self._random_order[unfiled], _BACKGROUND_SONGS)])
        groups = self._held_out_together(rows)
        svm = CalibratedSvm(stretched(rows), self.filed[rows], groups, background, len(self.shelves))
        return svm, tuned(Utility.of_listener(self.boldness), self.hierarchy, svm.held_out)

    def place(self, rows: Ints) -> Places:
        """A filed song stays where it is, and one that cannot be judged is at the top."""
        places = Places(self.filed[rows], np.ones(len(rows), np.float32), self._random_order[rows])
        asked = np.flatnonzero(self.open[rows])
        if len(asked) and self.model:
            svm, utility = self.model
            for chunk in np.array_split(asked, len(asked) // _CHUNK + 1):
                probabilities = svm.probabilities(self.catalog.metric.stretched(rows[chunk]))
                places.nodes[chunk] = nodes = utility.decide(self.hierarchy, probabilities)
                places.confidence[chunk] = (probabilities * self.hierarchy.holds[nodes]).sum(axis=1).clip(max=1)
                places.margins[chunk] = np.diff(np.partition(probabilities, -2, axis=1)[:, -2:])[:, 0]
        return places

    @cached_property
    def places(self) -> Places:
        return self.place(np.arange(len(self.filed)))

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

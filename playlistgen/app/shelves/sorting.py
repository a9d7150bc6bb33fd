"""Sorting every song, for a bold listener: an SVM weighs the shelves against each other, and HUClass picks one."""

from functools import cached_property

import numpy as np

from playlistgen.app.groups.filings import Filings
from playlistgen.app.groups.learning import ARTIST
from playlistgen.domain import Floats, Ints
from playlistgen.learn.sampling import in_turns, smallest
from playlistgen.learn.shelves.classifying import CalibratedSvm, ShelfExamples
from playlistgen.learn.shelves.hierarchies import Utility, tuned
from playlistgen.learn.similarity.packed import in_chunks

# Shared evenly among the shelves. This bounds the cost of retraining.
_MOST_EXAMPLES = 1200
_LARGE_LIBRARY, _MOST_EXAMPLES_IF_LARGE = 30_000, 500  # there, placing the songs takes most of the time
_BACKGROUND_SONGS = 100
_MOST_REFUSED = 200
_KINSHIP = 0.1  # for each unit by which the Artist facet has risen
_ALBUMS_TO_HOLD_OUT = 3


class BoldSorter:
    """A song on several shelves is an example of its earliest."""

    def __init__(self, filings: Filings, random_order: Floats) -> None:
        self._filings = filings
        self._catalog = filings.catalog
        self._filed = filings.first
        self._random_order = random_order

    def _examples(self) -> Ints:
        """Rows of the filed songs to train on: one from each shelf, then a second from each, and so on."""
        rows = self._catalog.one_copy_each(np.flatnonzero(self._catalog.teachable & (self._filed > 0)))
        most = _MOST_EXAMPLES if len(self._filed) < _LARGE_LIBRARY else _MOST_EXAMPLES_IF_LARGE
        most = max(most, len(np.unique(self._filed[rows])))
        return rows[in_turns(self._filed[rows], self._random_order[rows])[:most]]

    def _some(self, rows: Ints, count: int) -> Ints:
        return rows[smallest(self._random_order[rows], count)]

    def _held_out_together(self, rows: Ints) -> Ints:
        """A group number for each row. An album is held out whole, or its own songs would inflate the confidence."""
        nodes = self._filed[rows]
        albums = self._catalog.keys.album[rows]
        groups = np.arange(len(rows))
        for node in np.unique(nodes):
            own = np.flatnonzero((nodes == node) & (albums >= 0))
            _, first, album = np.unique(albums[own], return_index=True, return_inverse=True)
            if len(first) >= _ALBUMS_TO_HOLD_OUT:
                groups[own] = own[first][album]
        return groups

    @cached_property
    def svm(self) -> CalibratedSvm | None:
        if not len(rows := self._examples()):
            return None
        catalog = self._catalog
        unfiled = np.flatnonzero(catalog.teachable & (self._filed == 0))
        refused = self._some(np.intersect1d(self._filings.refused_rows, unfiled), _MOST_REFUSED)
        background = self._some(np.setdiff1d(unfiled, refused, True), _BACKGROUND_SONGS)
        groups = self._held_out_together(rows)
        examples = ShelfExamples(rows, self._filed[rows], groups, refused, self._filings.refusals(refused), background)
        artist_rise = catalog.facet_weights.get(ARTIST, 0) - catalog.usual_weights.get(ARTIST, 0)
        return CalibratedSvm(catalog.metric, examples, catalog.keys.artist, _KINSHIP * max(artist_rise, 0))

    def nodes(self, rows: Ints, boldness: float) -> Ints:
        """For each song. The less bold the listener, the sooner a song in doubt goes on a parent shelf."""
        nodes = np.zeros(len(rows), np.int64)
        if not len(rows) or not (svm := self.svm):
            return nodes
        filings = self._filings
        decide = tuned(Utility.of_listener(boldness), filings.hierarchy, svm.held_out).decider(filings.hierarchy)

        def place(part: slice) -> None:
            probabilities = svm.probabilities(rows[part])
            refusing = np.flatnonzero(np.isin(rows[part], filings.refused_rows))
            refusals = filings.refusals(rows[part][refusing])
            probabilities[refusing, 0] += (probabilities[refusing] * refusals).sum(axis=1)
            probabilities[refusing] *= ~refusals
            chosen = decide(probabilities)
            chosen[refusing[refusals[np.arange(len(refusing)), chosen[refusing]]]] = 0
            nodes[part] = chosen

        in_chunks(place, len(rows))
        return nodes

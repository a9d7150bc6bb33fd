"""Which songs the listener has put on which shelves, as arrays."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.groups.tree import ShelfTree
from playlistgen.domain import TOP, Ints, Judgement, Judgements, Mask
from playlistgen.learn.shelves.hierarchies import Hierarchy


class Filings:
    """A node is a position in `shelves`, with TOP first. `rows` and `nodes` hold a pair for each filing."""

    def __init__(self, catalog: Catalog, tree: ShelfTree, judgements: Judgements) -> None:
        self.catalog = catalog
        self.shelves = list(tree.under(TOP))
        self.node_of = {shelf: node for node, shelf in enumerate(self.shelves)}
        parents = [0, *(self.node_of[tree.shelves[id_].parent] for id_ in self.shelves[1:])]
        self.hierarchy = Hierarchy(np.array(parents))
        self.rows, self.nodes = self._pairs(judgements.filings)
        self.refused_rows, self.refused_nodes = self._pairs(judgements.refusals)
        self.first: Ints = np.zeros(len(catalog.ids), np.int64)  # each song's earliest shelf
        self.first[self.rows[::-1]] = self.nodes[::-1]

    def _pairs(self, judgements: Sequence[Judgement]) -> tuple[Ints, Ints]:
        rows = self.catalog.locate(each.song_id for each in judgements)
        nodes = np.fromiter((self.node_of.get(each.number, 0) for each in judgements), np.int64)
        known = (rows >= 0) & (nodes > 0)
        return rows[known], nodes[known]

    def on(self, node: int) -> Ints:
        """The rows that are filed on it or below it."""
        return np.unique(self.rows[self.hierarchy.holds[node, self.nodes]])

    def refused_for(self, node: int) -> Ints:
        """The rows that are kept off it or a shelf above it."""
        return np.unique(self.refused_rows[self.hierarchy.holds[self.refused_nodes, node]])

    def refusals(self, rows: Ints) -> Mask:
        """(rows, nodes): where the listener has said that each song does not belong."""
        distinct, positions = np.unique(rows, return_inverse=True)
        refusals = np.zeros((len(distinct), len(self.shelves)), bool)
        among = np.isin(self.refused_rows, distinct)
        refused = self.hierarchy.holds[self.refused_nodes[among]]
        np.logical_or.at(refusals, np.searchsorted(distinct, self.refused_rows[among]), refused)
        return np.asarray(refusals[positions])

    @cached_property
    def sizes(self) -> Ints:
        """Of each node, with those below it."""
        return np.asarray(self.hierarchy.holds @ np.bincount(self.nodes, minlength=len(self.shelves)))

    @cached_property
    def rivals(self) -> Mask:
        """(nodes, nodes): whether being on one speaks against being on the other.

        Not if they share a song. Nor if most songs of just one are elsewhere too, as Dinner's are beside the genres.
        """
        holds = self.hierarchy.holds
        twice = np.bincount(self.rows, minlength=len(self.first))[self.rows] > 1
        songs, song = np.unique(self.rows[twice], return_inverse=True)
        members = np.zeros((len(self.shelves), len(songs)), bool)
        np.logical_or.at(members.T, song, holds.T[self.nodes[twice]])
        sharing = np.flatnonzero(members.any(axis=1))
        cuts_across = 2 * members.sum(axis=1) > self.sizes
        rivals = ~(holds | holds.T) & (cuts_across[:, None] == cuts_across)
        shares = members[sharing].astype(np.float32)
        rivals[np.ix_(sharing, sharing)] &= shares @ shares.T == 0
        return np.asarray(rivals)

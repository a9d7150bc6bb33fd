"""From a dendrogram of filed and unfiled songs to a few groups of the unfiled, each under a node of the hierarchy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.map import best_cells
from playlistgen.learn.shelves.agglomerating import agglomerate, members
from playlistgen.learn.shelves.hierarchy import Hierarchy
from playlistgen.learn.shelves.triples import directions, learn_weights, sample_triples

TRIPLES = 20_000
_UNFILED_ITEMS, _FILED_ITEMS = 600, 500
_SUMMARY_ROUNDS = 6
_MOST_SIBLINGS, _MOST_PARTS, _MOST_GROUPS = 8, 3, 30
# Halves whose middles have a higher cosine than this are one group to the ear.
_ALIKE = 0.85
# With few shelves, the triples let almost anything gather around one. Below this cosine it does not belong there.
_AKIN = 0.3
_SMALLEST_GROUP = 5
_SMALLEST_SHARE = 1 / 250


class Group(NamedTuple):
    node: int  # that it would lie under
    songs: Ints  # positions in the vectors, the most typical first
    parts: list[Ints]  # none, or the songs again in sub-groups


def _means(vectors: Floats, groups: Ints) -> Floats:
    return np.array([vectors[groups == group].mean(axis=0) for group in np.unique(groups)], np.float32)


def _summary(vectors: Floats, rows: Ints, most: int, random: np.random.Generator) -> Ints:
    """For each of the rows, one of at most `most` items, by k-means on a sample."""
    if len(rows) <= most:
        return np.arange(len(rows))
    sample = vectors[random.permutation(rows)[: 20 * most]]
    even = np.ones(vectors.shape[1], np.float32)
    centres = sample[:most]
    for _ in range(_SUMMARY_ROUNDS):
        centres = _means(sample, best_cells(sample, centres, even))
    items = [best_cells(vectors[part], centres, even) for part in np.array_split(rows, len(rows) // 4096 + 1)]
    return np.unique(np.concatenate(items), return_inverse=True)[1]


class _Dendrogram:
    def __init__(self, unit: Floats, nodes: Ints, tree: Hierarchy, random: np.random.Generator) -> None:
        self.items = np.zeros(len(nodes), np.int64)
        filed = int(np.count_nonzero(nodes))
        for node in np.unique(nodes):
            own = np.flatnonzero(nodes == node)
            most = max(1, _FILED_ITEMS * len(own) // filed) if node else _UNFILED_ITEMS
            self.items[own] = self.items.max() + 1 + _summary(unit, own, most, random)
        self.items -= 1
        self.sizes = np.bincount(self.items)
        self.means = _means(unit, self.items)
        self.nodes = nodes[np.unique(self.items, return_index=True)[1]]
        filed_items = np.flatnonzero(self.nodes)
        triples = filed_items[sample_triples(tree, self.nodes[filed_items], TRIPLES, random)]
        self.merges = agglomerate(self.means, self.sizes, triples)
        self.held = members(self.merges)

    def homes(self, tree: Hierarchy) -> Ints:
        """For each item, the lowest node whose filed songs lie all around it."""
        homes = np.zeros(len(self.nodes), np.int64)
        filed = self.nodes > 0
        even = np.ones(self.means.shape[1], np.float32)
        on_node = np.arange(len(tree))[:, None] == self.nodes
        akin = directions(on_node * self.sizes @ self.means, even) @ directions(self.means, even).T > _AKIN
        for node in range(1, len(tree)):
            if (own := tree.holds[node, self.nodes]).any():
                span = self.held[self.held[:, own].all(axis=1).argmax()]
                if not (span & filed & ~own).any():
                    homes[span & akin[tree.holds[node]].any(axis=0)] = node
        return homes

    def cut(self, among: Mask, most: int, smallest: float) -> list[Mask]:
        """Undoes the last merges first. A splinter makes no group, and joins the one that is most like it."""
        sizes = self.held[:, among] @ self.sizes[among]
        cores = {len(self.held) - 1}

        def middles(clusters: set[int]) -> Floats:
            sums = (self.held[sorted(clusters)] & among) * self.sizes @ self.means
            return directions(sums, np.ones(self.means.shape[1], np.float32))

        for cluster in range(len(self.held) - 1, len(self.merges), -1):
            if cluster in cores and len(cores) < most:
                large = {half for half in self.merges[cluster - len(among)].tolist() if sizes[half] >= smallest}
                if len(large) == 1 or (large and np.prod(middles(large), axis=0).sum() < _ALIKE):
                    cores = cores - {cluster} | large
        chosen = (middles(cores) @ self.means.T + 2 * self.held[sorted(cores)]).argmax(axis=0)
        return [among & (chosen == core) for core in range(len(cores))]


def _groups(dendrogram: _Dendrogram, tree: Hierarchy) -> Iterator[tuple[int, list[tuple[Mask, list[Mask]]]]]:
    unfiled = dendrogram.nodes == 0
    sizes = dendrogram.sizes
    homes = dendrogram.homes(tree)
    smallest = max(_SMALLEST_GROUP, _SMALLEST_SHARE * sizes[unfiled].sum())

    def split(among: Mask, most: int, each: float) -> list[Mask]:
        return dendrogram.cut(among, min(most, round((sizes[among].sum() / each) ** 0.5)), each)

    totals = np.bincount(homes[unfiled], sizes[unfiled], len(tree))
    for node in sorted(np.flatnonzero(totals >= smallest).tolist(), key=lambda node: (node > 0, -totals[node])):
        groups = split(unfiled & (homes == node), _MOST_SIBLINGS, smallest)
        if len(groups) > 1 or not node:  # one group under a shelf would only be that shelf again
            parts = [[] if node else split(group, _MOST_PARTS, 2 * smallest) for group in groups]
            yield node, [(group, own if len(own) > 1 else []) for group, own in zip(groups, parts, strict=True)]


def organise(vectors: Floats, nodes: Ints, tree: Hierarchy, seed: int) -> list[Group]:
    """`nodes` says where each song is filed, with 0 for not at all. `vectors` is overwritten, to save a copy."""
    if nodes.all():
        return []
    random = np.random.default_rng(seed)
    filed = np.flatnonzero(nodes)
    weights = learn_weights(vectors, filed[sample_triples(tree, nodes[filed], TRIPLES, random)], random)
    unit = directions(vectors, weights, out=vectors)
    dendrogram = _Dendrogram(unit, nodes, tree, random)

    def songs(items: Mask) -> Ints:
        own = np.flatnonzero(items[dendrogram.items])
        middle = (items * dendrogram.sizes @ dendrogram.means).astype(np.float32)
        return own[np.argsort(-(unit @ middle)[own])]

    found: list[Group] = []
    for node, groups in _groups(dendrogram, tree):
        if not found or sum(1 + len(group.parts) for group in found) + len(groups) <= _MOST_GROUPS:
            found += [Group(node, songs(group), list(map(songs, parts))) for group, parts in groups]
    return found

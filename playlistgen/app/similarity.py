"""Finding similar songs, by the weights and by what the listener has put together."""

import threading
from collections.abc import Iterator

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import FacetWeights, GroupKind, Ints, Mask
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.neighbours import nearest
from playlistgen.store import Store

_HUBNESS_SAMPLE = 256
_CELL_MATES, _SHELF_MATES, _MOST_MATES = 8, 4, 10
_LARGEST_HAND_PICKED = 100  # a fuller shelf says little about any two of its songs


def cell_mates(catalog: Catalog, pinned: Ints, members: Ints) -> Ints:
    """The songs that pinned ones were put with: those of their cell that are most like them."""
    others = members[catalog.teachable[members] & ~np.isin(members, pinned)]
    distances = catalog.metric.between(pinned[:_MOST_MATES], others)
    return others[np.unique(np.argsort(distances, axis=1, kind="stable")[:, :_CELL_MATES])]


def _put_with(store: Store, catalog: Catalog, row: int) -> Iterator[tuple[Ints, int]]:
    """For each group that the listener gave a song, its rows and how many of them count."""
    groups = store.groups
    song_id = int(catalog.ids[row])
    for filing in groups.judgements([song_id]).filings:
        if len(filed := groups.songs_put_in(GroupKind.SHELF, filing.number)) <= _LARGEST_HAND_PICKED:
            yield catalog.rows(filed), _SHELF_MATES
    for cell in groups.cells(groups.pinned_cells()):
        if not cell.shelf and song_id in cell.song_ids:
            pinned = catalog.rows(groups.songs_put_in(GroupKind.CELL, cell.number))
            mates = cell_mates(catalog, pinned, catalog.rows(cell.song_ids))
            if row in pinned:
                yield mates, _CELL_MATES
            if row in pinned or row in mates:
                yield pinned, _SHELF_MATES


def nearest_songs(store: Store, catalog: Catalog, row: int, among: Mask) -> Ints:
    """Rows, nearest first, with one copy of each recording. Songs that were put together take every second place.

    No weights bring a few songs close for certain, and those that tried would scatter all the others.
    """
    everything = np.flatnonzero(catalog.teachable)
    sample = catalog.sample(everything, _HUBNESS_SAMPLE)
    rows = catalog.one_copy_each(nearest(catalog.metric, row, np.flatnonzero(among), sample))
    with store.snapshot():
        groups = sorted(_put_with(store, catalog, row), key=lambda group: len(group[0]))
    places = [place for own, count in groups for place in np.flatnonzero(np.isin(rows, own))[:count].tolist()]
    mates = sorted(list(dict.fromkeys(places))[:_MOST_MATES])
    in_turns = (place for pair in enumerate(mates) for place in pair)
    first = list(dict.fromkeys(in_turns))
    return np.append(rows[first], np.delete(rows, first))


class OwnMetrics:
    """For stations that keep their own weights. The latest metric is kept, for its caches."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._own_metric: tuple[FacetWeights, Metric] | None = None

    def metric(self, catalog: Catalog, own_weights: FacetWeights | None) -> Metric:
        """Without weights, the catalog's."""
        if own_weights is None:
            return catalog.metric
        vectors = catalog.metric.vectors
        with self._lock:
            kept = self._own_metric
            if not kept or kept[0] != own_weights or kept[1].vectors is not vectors:
                kept = self._own_metric = own_weights, catalog.metric_with(vectors, own_weights)
            return kept[1]

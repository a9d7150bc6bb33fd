"""Weights from what the listener filed on shelves, and refused for them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog import Catalog, weight_vector
from playlistgen.domain import Floats, Ints, facet_slices
from playlistgen.learn.sampling import in_turns, smallest, stable_random
from playlistgen.learn.similarity import FiledPoints, fit_filings, weight_floor
from playlistgen.store import Rejection

# These bound the cost of a judgement.
_MOST_FILED, _MOST_SHELVES, _MOST_REJECTED = 160, 32, 40
_MOST_FOR_THE_FLOOR = 10  # since one drag can file hundreds of songs
ARTIST = "Artist"


class Filings(NamedTuple):
    filed: Mapping[int, int]  # each song's shelf
    rejections: Collection[Rejection]
    lineages: Mapping[int, Collection[int]]  # each shelf, with those above it


def _sample(catalog: Catalog, filed: Mapping[int, int]) -> tuple[Ints, Ints]:
    """Rows and their shelves: about as many from each of the fullest shelves."""
    shelf_of = np.zeros(len(catalog.ids), np.int64)
    rows = catalog.locate(filed)
    shelf_of[rows[rows >= 0]] = np.fromiter(filed.values(), np.int64)[rows >= 0]
    rows = catalog.one_copy_each(np.flatnonzero(catalog.teachable & (shelf_of > 0)))
    shelves, sizes = np.unique(shelf_of[rows], return_counts=True)
    rows = rows[np.isin(shelf_of[rows], shelves[smallest(-sizes.astype(np.float32), _MOST_SHELVES)])]
    rows = rows[in_turns(shelf_of[rows], stable_random(catalog.ids[rows], 0))[:_MOST_FILED]]
    return rows, shelf_of[rows]


def _filed_points(catalog: Catalog, filings: Filings) -> FiledPoints:
    rows, on_shelf = _sample(catalog, filings.filed)
    shelves, groups = np.unique(on_shelf, return_inverse=True)
    lineages = [filings.lineages[shelf] for shelf in shelves.tolist()]
    # A shelf is no rival to those above or below it.
    under = np.array([np.isin(shelves, list(lineage)) for lineage in lineages], bool).reshape(
        len(shelves), len(shelves)
    )
    rivals = ~(under | under.T)[groups]
    refused = defaultdict(set)
    for song_id, shelf in filings.rejections:
        if song_id not in filings.filed:
            refused[song_id].add(shelf)
    rejected = catalog.teachable_rows(sorted(refused))
    rejected = rejected[smallest(stable_random(catalog.ids[rejected], 0), _MOST_REJECTED)]
    refusals = [[not refused[id_].isdisjoint(lineage) for lineage in lineages] for id_ in catalog.ids[rejected]]
    rivals = np.vstack([rivals, np.array(refusals, bool).reshape(len(rejected), len(shelves))])
    rows = np.append(rows, rejected)
    return FiledPoints(
        catalog.metric.vectors[rows],
        np.pad(groups + 1, (0, len(rejected))),
        np.pad(rivals, ((0, 0), (1, 0))),
        catalog.keys.artist[rows],
    )


def weights_for_filings(catalog: Catalog, filings: Filings, start: Floats) -> Floats:
    if not filings.filed:
        return start
    points = _filed_points(catalog, filings)
    floor = weight_floor(weight_vector({}, catalog.facets), min(len(points.groups), _MOST_FOR_THE_FLOOR))
    artist_values = facet_slices(catalog.facets).get(ARTIST)
    return fit_filings(points, catalog.facet_sizes, start, np.minimum(floor, start), artist_values)

"""Learning the weights from the listener's judgements, and finding similar songs by them."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog import Catalog, weight_vector, weights_by_name
from playlistgen.app.similarity.filings import Filings, weights_for_filings
from playlistgen.domain import ChangeKind, FacetWeights, Floats, Ints, Judgement, Mask, SimilarityState
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import JudgedPoints, Metric, fit_weights, nearest, weight_floor
from playlistgen.store import Cell, Store

# Older judgements still hold, but no longer shape the weights. This bounds the cost of a new one.
MOST_JUDGEMENTS = 400
_HUBNESS_SAMPLE = 256


class Targets(NamedTuple):
    """The groups that judgements name, such as the map's cells."""

    numbers: Ints
    prototypes: Floats  # (groups, values)


def judged_points(catalog: Catalog, judgements: Sequence[Judgement], targets: Targets) -> JudgedPoints:
    """The latest judgements as points, each with its target and its rivals. Those without a vector are left out."""
    index_of = {number: index for index, number in enumerate(targets.numbers.tolist())}
    usable = [
        (judgement, rows)
        for judgement in judgements[-MOST_JUDGEMENTS:]
        if len(rows := catalog.teachable_rows(judgement.song_ids))
    ]
    points = np.zeros((len(usable), targets.prototypes.shape[1]), np.float32)
    indices = np.array([index_of[judgement.target] for judgement, _ in usable], np.int64)
    rivals = np.arange(len(targets.numbers)) != indices[:, None]
    for number, (judgement, rows) in enumerate(usable):
        points[number] = catalog.metric.vectors[rows].mean(axis=0)
        if judgement.away_from:
            rivals[number] &= np.isin(targets.numbers, judgement.away_from)
    return JudgedPoints(points, indices, rivals)


def shown_cells(all_cells: Sequence[Cell], pins: Sequence[Judgement]) -> list[Cell]:
    pinned_to = {pin.target for pin in pins}
    return [cell for cell in all_cells if not cell.by_hand or cell.number in pinned_to]


def cell_targets(cells: Sequence[Cell]) -> Targets:
    return Targets(np.array([cell.number for cell in cells]), np.stack([cell.prototype for cell in cells]))


def learn_from(
    catalog: Catalog, pins: Sequence[Judgement], cells: Sequence[Cell], start: FacetWeights, filings: Filings
) -> SimilarityState:
    """The weights nearest to `start` that put filed songs on their shelves, and then pinned songs in their cells.

    Nothing is stored.
    """
    if not pins and not filings.filed:
        return SimilarityState()
    weights = weight_vector(start, catalog.facets)
    rows = catalog.rows(id_ for pin in pins for id_ in pin.song_ids)
    if not catalog.described[rows].all():  # songs that wait for a new analysis cannot say again what they taught
        weights = catalog.metric.weights
    weights = weights_for_filings(catalog, filings, weights)
    if unfiled := [pin for pin in pins if not filings.filed.keys() >= set(pin.song_ids)]:
        targets = cell_targets(shown_cells(cells, pins))
        floor = np.minimum(weights, weight_floor(weight_vector({}, catalog.facets), len(unfiled)))
        judged = judged_points(catalog, unfiled, targets)
        weights = fit_weights(judged, targets.prototypes, catalog.facet_sizes, weights, floor)
    return SimilarityState(pins, weights_by_name(weights, catalog.facets), start)


def nearest_songs(catalog: Catalog, row: int, among: Mask) -> Ints:
    """Rows, nearest first, with one copy of each recording."""
    everything = np.flatnonzero(catalog.teachable)
    sample = everything[smallest(stable_random(catalog.ids[everything], 0), _HUBNESS_SAMPLE)]
    return catalog.one_copy_each(nearest(catalog.metric, row, np.flatnonzero(among), sample))


class PersonalSimilarity:
    """The stored judgements and weights. A catalog's metric always has the weights that are in force."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._steps = store.similarity
        self._lock = threading.Lock()
        self._own_metric: tuple[FacetWeights, Metric] | None = None

    def state(self) -> SimilarityState:
        return self._steps.state()

    def save(self, state: SimilarityState, summary: str) -> int:
        """As one step that can be undone. Returns the step's id, to which others can attach what they changed."""
        with self._store.transaction():
            step = self._steps.push(state)
            self._store.journal.add(ChangeKind.MAP, summary, subject=step)
        return step

    def judged_ids(self) -> set[int]:
        return {id_ for judgement in self.state().judgements for id_ in judgement.song_ids}

    def steps(self) -> tuple[int, int]:
        """How many steps can be undone, and how many redone."""
        return self._steps.steps()

    def undo(self) -> bool:
        return self._reverse(self._steps.undo)

    def redo(self) -> bool:
        return self._reverse(self._steps.redo)

    def _reverse(self, take_step: Callable[[], int | None]) -> bool:
        with self._store.transaction():
            if step := take_step():
                self._store.shelves.reverse(step)
        return bool(step)

    def metric(self, catalog: Catalog, own_weights: FacetWeights | None) -> Metric:
        """The catalog's, or one with a station's own weights. The latest of those is kept, for its caches."""
        if own_weights is None:
            return catalog.metric
        vectors = catalog.metric.vectors
        with self._lock:
            kept = self._own_metric
            if not kept or kept[0] != own_weights or kept[1].vectors is not vectors:
                kept = self._own_metric = own_weights, catalog.metric_with(vectors, own_weights)
            return kept[1]

"""Learning the weights from the listener's judgements, saying what was learned, and finding similar songs."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog, weight_vector, weights_by_name
from playlistgen.domain import (
    ChangeKind,
    FacetWeights,
    Floats,
    Ints,
    Judgement,
    Mask,
    SimilarityState,
    counted,
    facet_slices,
)
from playlistgen.learn.sampling import in_turns, smallest, stable_random
from playlistgen.learn.similarity.filings import FiledPoints, fit_filings
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.neighbours import nearest
from playlistgen.learn.similarity.weighting import JudgedPoints, fit_weights, weight_floor
from playlistgen.store import Cell, Rejection, Store

# These bound the cost of a judgement.
_MOST_FILED, _MOST_SHELVES, _MOST_REJECTED = 160, 32, 40
_MOST_FOR_THE_FLOOR = 10  # since one drag can file hundreds of songs
ARTIST = "Artist"

# Older judgements still hold, but no longer shape the weights. This bounds the cost of a new one.
MOST_JUDGEMENTS = 400
_HUBNESS_SAMPLE = 256

_NOTICEABLE = 0.03
# By how much a facet's weight must exceed its usual one to be called the way the listener sorts.
_CLEAR_RISE = 0.8
_CLEAR_LEAD = 1.5  # as a multiple of the next facet's rise
_IN_WORDS = {
    "Texture": "instruments and voices",
    "Movement": "how quickly the sound changes",
    "Grit": "clean or noisy sound",
    "Space": "stereo width",
    "Voice": "who sings",
}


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


@dataclass(frozen=True)
class Outcome:
    """What a change did to the rest of the collection."""

    followed: int  # other songs that changed cell or, if songs were filed, that joined them
    weight_changes: dict[str, float]
    explained: bool = True
    followers: Sequence[int] = ()  # their ids
    shelf: str = ""  # the name of the one that they followed to
    sorts_by: Sequence[str] = ()  # facets

    def __str__(self) -> str:
        whither = f"followed to {self.shelf}" if self.shelf else "moved too"
        others = f"{counted(self.followed, 'song')} {whither}." if self.followed else ""
        return " ".join(filter(None, [self._lesson(), others]))

    def _lesson(self) -> str:
        if not self.explained:
            return "It stays, and draws the songs most like it."
        if self.sorts_by:
            return sorting_in_words(self.sorts_by)
        facet = max(self.weight_changes, key=self.weight_changes.__getitem__, default="")
        return f"{facet} matters more now." if self.weight_changes.get(facet, 0) > _NOTICEABLE else ""


def sorting_in_words(facets: Sequence[str]) -> str:
    return f"You seem to sort by {' and by '.join(_IN_WORDS.get(facet, facet.lower()) for facet in facets)}."


def weight_changes(before: Catalog, after: Catalog) -> dict[str, float]:
    return {name: weight - before.facet_weights.get(name, 1) for name, weight in after.facet_weights.items()}


def sorts_by(catalog: Catalog) -> list[str]:
    """The facet or the two that the listener has raised clearly more than the rest, if there are such."""
    rises = {name: weight - catalog.usual_weights[name] for name, weight in catalog.facet_weights.items()}
    ranked = sorted(rises, key=rises.__getitem__, reverse=True)
    for count, (last, following) in enumerate(pairwise(ranked[:3]), 1):
        if rises[last] >= max(_CLEAR_RISE, _CLEAR_LEAD * rises[following]):
            return ranked[:count]
    return []

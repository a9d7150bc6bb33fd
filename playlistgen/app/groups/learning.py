"""Learning the weights from the listener's judgements, and saying what was learned."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise

import numpy as np
from cachetools import LRUCache, cached

from playlistgen.app.catalog.snapshot import Catalog, weight_vector
from playlistgen.app.groups.filings import Filings
from playlistgen.app.groups.layout import Layout
from playlistgen.domain import Floats, Ints, Judgements, counted, facet_slices
from playlistgen.learn.sampling import in_turns, smallest, stable_random
from playlistgen.learn.similarity.filings import FiledPoints, fit_filings
from playlistgen.learn.similarity.weighting import JudgedPoints, fit_weights, weight_floor
from playlistgen.store import Store

ARTIST = "Artist"
# These bound the cost of a judgement. Older pins still hold, but no longer shape the weights.
_MOST_FILED, _MOST_SHELVES, _MOST_REFUSED, _MOST_PINS = 160, 32, 40, 60
_MOST_FOR_THE_FLOOR = 10  # since one drag can file hundreds of songs

# By how much a facet's weight must exceed its usual one to be called the way the listener sorts.
_CLEAR_RISE = 0.8
_CLEAR_LEAD = 1.5  # as a multiple of the next facet's rise
_STEADY_STEPS, _FEWEST_TO_TELL = 3, 10
_IN_WORDS = {
    "Texture": "instruments and voices",
    "Movement": "how quickly the sound changes",
    "Grit": "clean or noisy sound",
    "Space": "stereo width",
    "Voice": "who sings",
}


def _sample(filings: Filings) -> tuple[Ints, Ints]:
    """Rows and their nodes: about as many from each of the fullest shelves, and one copy of each recording."""
    catalog = filings.catalog
    usable = catalog.teachable[filings.rows]
    rows, nodes = filings.rows[usable], filings.nodes[usable]
    _, once = np.unique(catalog.keys.recording[rows] * len(filings.shelves) + nodes, return_index=True)
    used, sizes = np.unique(nodes[once], return_counts=True)
    once = once[np.isin(nodes[once], used[smallest(-sizes.astype(np.float32), _MOST_SHELVES)])]
    once = once[in_turns(nodes[once], stable_random(catalog.ids[rows[once]], 0))[:_MOST_FILED]]
    return rows[once], nodes[once]


def _filed_points(filings: Filings) -> FiledPoints:
    catalog = filings.catalog
    rows, nodes = _sample(filings)
    used, groups = np.unique(nodes, return_inverse=True)
    refused = np.unique(filings.refused_rows)
    refused = refused[catalog.teachable[refused]]
    refused = catalog.sample(refused, _MOST_REFUSED)
    rivals = np.vstack([filings.rivals[np.ix_(nodes, used)], filings.refusals(refused)[:, used]])
    rows = np.append(rows, refused)
    return FiledPoints(
        catalog.metric.vectors[rows],
        np.pad(groups + 1, (0, len(refused))),
        np.pad(rivals, ((0, 0), (1, 0))),
        catalog.keys.artist[rows],
    )


def _digest(points: FiledPoints, sizes: Sequence[int], start: Floats, floor: Floats, artist: slice | None) -> bytes:
    return blake2b(
        b"".join([*(array.tobytes() for array in (*points, start, floor)), repr((sizes, artist)).encode()])
    ).digest()


# Each change needs the solution from before it too.
_fit_filings = cached(LRUCache[bytes, Floats](4), _digest, threading.Lock())(fit_filings)


def weights_for_shelves(filings: Filings, start: Floats) -> Floats:
    """The nearest to `start` by which filed songs lie nearest to their shelves."""
    if not len(filings.rows):
        return start
    catalog = filings.catalog
    points = _filed_points(filings)
    floor = weight_floor(weight_vector({}, catalog.facets), min(len(points.groups), _MOST_FOR_THE_FLOOR))
    artist_values = facet_slices(catalog.facets).get(ARTIST)
    return _fit_filings(points, catalog.facet_sizes, start, np.minimum(floor, start), artist_values)


def weights_for_cells(layout: Layout, judgements: Judgements, start: Floats) -> Floats:
    """The nearest to `start` by which pinned songs lie nearest to their cells. Those of one act count as one."""
    catalog = layout.catalog
    indices, prototypes = layout.unshelved_prototypes()
    numbers = np.array([layout.cells[index].number for index in indices])
    acts = defaultdict(list)
    for pin in judgements.pins.values():
        acts[pin.act, pin.number].append(pin.song_id)
    points, targets, rivals = [], [], []
    for (_, number), song_ids in sorted(acts.items())[-_MOST_PINS:]:
        if number in numbers and len(rows := catalog.teachable_rows(song_ids)):
            points.append(catalog.metric.vectors.mean(rows))
            targets.append(np.flatnonzero(numbers == number)[0])
            # "Doesn't belong here" speaks only against the cells that it left.
            left = judgements.moved_out_of.get(song_ids[0])
            rivals.append((numbers != number) & (np.isin(numbers, left) if left else True))
    if not points:
        return start
    floor = np.minimum(start, weight_floor(weight_vector({}, catalog.facets), len(points)))
    judged = JudgedPoints(np.array(points), np.array(targets), np.array(rivals))
    return fit_weights(judged, prototypes, catalog.facet_sizes, start, floor)


def _raised(catalog: Catalog, weights: dict[str, float]) -> list[str]:
    """The facet or the two that have risen clearly more than the rest, if there are such."""
    rises = {name: weight - catalog.usual_weights[name] for name, weight in weights.items()}
    ranked = sorted(rises, key=rises.__getitem__, reverse=True)
    for count, (last, following) in enumerate(pairwise(ranked[:3]), 1):
        if rises[last] >= max(_CLEAR_RISE, _CLEAR_LEAD * rises[following]):
            return ranked[:count]
    return []


def lesson(store: Store, catalog: Catalog, judgements: Judgements) -> str:
    """How the listener sorts, if enough songs have said the same for several changes running."""
    latest = store.similarity.latest_weights(_STEADY_STEPS)
    if len(latest) < _STEADY_STEPS or len(judgements.filings) + len(judgements.pins) < _FEWEST_TO_TELL:
        return ""
    now, *earlier = (_raised(catalog, catalog.by_facet(weight_vector(each, catalog.facets))) for each in latest)
    steady = [_IN_WORDS.get(facet, facet.lower()) for facet in now if all(facet in then for then in earlier)]
    return f"You seem to sort by {' and by '.join(steady)}." if steady else ""


@dataclass(frozen=True)
class Outcome:
    """What a change did to the rest of the collection."""

    followers: list[int]  # the ids of other songs that went the same way
    shelf: str = ""  # the name of the one that they followed to
    lesson: str = ""

    def __str__(self) -> str:
        whither = f" to {self.shelf}" if self.shelf else ""
        moved = f"{counted(len(self.followers), 'song')} followed{whither}." if self.followers else ""
        return f"{moved} {self.lesson}".strip()

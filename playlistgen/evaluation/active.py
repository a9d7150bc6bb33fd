"""The paper's Table 4 and Figure 4: tuning a station by rounds, against labels given at random."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from playlistgen.app.stations.station import Station
from playlistgen.app.stations.tuning import mark_songs, next_round
from playlistgen.domain import InputError, Label, Mask, Song, Tags
from playlistgen.evaluation.libraries import LabelledSongs, library_from_vectors
from playlistgen.evaluation.results import Report, Tally
from playlistgen.learn.stations.active_learning import DIVERSITY

DRAWS = 10
SEEDS, LABELS, TOP = 5, 50, 20
SMALLEST_LABEL = 24
_ROUND_SIZES = (2, 5, 10, 20)
_REPORTED = range(0, LABELS + 1, 10)


def _precisions(
    station: Station, wanted: Mask, pool: Mask, size: int, diversity: float | None
) -> Iterator[tuple[int, float]]:
    """(labels given, precision among the songs outside the pool). Without a diversity, songs are asked at random."""
    library = station.library
    given = 0
    random = np.random.default_rng(library.random_seed)
    unasked = random.permutation(np.flatnonzero(pool & ~library.catalog().mask(seed.id for seed in station.seeds)))
    while True:
        if given in _REPORTED:
            scores = station.lasting_picker().taste.scores[~pool]
            yield given, float(wanted[~pool][np.argsort(-scores)[:TOP]].mean())
        count = min(size, LABELS - given)
        asked = list[Song]()
        if diversity is None:
            asked = library.songs_by_id(unasked[given : given + count] + 1)
        elif count:
            asked = next_round(station, count, diversity).offered
        if not asked:
            return
        mark_songs(station, {song: Label.LIKED if wanted[song.id - 1] else Label.DISLIKED for song in asked})
        given += len(asked)


def measure_tuning(data: LabelledSongs, seeds: Sequence[int]) -> Report:
    """Half of each label may be asked about, and the other half is ranked."""
    labels = np.array(data.labels)
    tally = Tally()
    if not (kinds := [label for label, size in Counter(data.labels).items() if size >= SMALLEST_LABEL]):
        raise InputError(f"This needs a label with at least {SMALLEST_LABEL} songs.")
    ways: dict[str, tuple[int, float | None]] = {"at random": (10, None)}
    for size in _ROUND_SIZES:
        ways |= {f"{size} a round": (size, DIVERSITY), f"{size} a round, no diversity": (size, 0.0)}
    for seed in seeds:
        random = np.random.default_rng(seed)
        pool = np.zeros(len(labels), bool)
        pool[np.lexsort((random.random(len(labels)), labels))[::2]] = True
        tags = [Tags(f"{row:06}", 200, genre="pool" * int(inside)) for row, inside in enumerate(pool)]
        with library_from_vectors(data.descriptors, data.facets, tags, seed) as library:
            starts = {
                k: library.songs_by_id(random.permutation(np.flatnonzero(pool & (labels == k)))[:SEEDS] + 1)
                for k in kinds
            }
            for name, way in ways.items():
                curves: list[dict[int, float]] = []
                for kind, start in starts.items():
                    station = Station.create(library, f"{name} {len(curves)}", start)
                    station.configure(search="genre:pool")
                    curves.append(dict(_precisions(station, labels == kind, pool, *way)))
                # One sample for each draw, since the labels differ from each other far more than the draws do.
                tally.add(name, {str(given): float(np.mean([curve[given] for curve in curves])) for given in curves[0]})
    return {"Precision at 20, by the number of labels given": tally.table()}

"""Feature weights from the songs that a listener filed in named groups, by the programme of `weighting`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.weighting import JudgedPoints, WeightProgram, facet_means

# Groups lie much farther apart than the map's cells.
_MARGIN = 0.6
_COST = 0.6
# A few songs agree in some facet by chance, so they pull less. Very many pull no harder together than twenty,
# or a large shelf would leave a single facet standing.
_ENOUGH, _FULL_VOICE = 10, 20
_CLEAR_LEAD = 0.15
_MOST_FOR_ARTIST = 5.0


class FiledPoints(NamedTuple):
    points: Floats  # (songs, values)
    groups: Ints  # from 1; 0 for a song that was only rejected
    rivals: Mask  # (songs, 1 + groups): those that each does not belong in
    artists: Ints  # a code for each, or -1


def against_the_rest(filed: FiledPoints) -> tuple[JudgedPoints, Floats]:
    """Judgements and prototypes: each song must be nearer to the rest of its group than to the middle of a rival.

    A song is left out of its own group's mean, or any facet could explain it. Group 0 is the average song.
    """
    members = (filed.groups == np.arange(filed.rivals.shape[1])[:, None]).astype(np.float32)
    members[0] = 0
    present = (filed.points != 0).astype(np.float32)
    sums = members @ filed.points
    counts = members @ present
    sizes = members.sum(axis=1)
    means = sums / np.maximum(counts, 1)
    in_group = (filed.groups > 0)[:, None]
    rests = in_group * (sums[filed.groups] - filed.points) / np.maximum(counts[filed.groups] - present, 1)
    rivals = filed.rivals & (sizes > 0)
    rivals[:, 0] = in_group[:, 0] & ~rivals.any(axis=1)  # the only group is told from music at large
    telling = rivals.any(axis=1) & (sizes[filed.groups] != 1)
    count = int(telling.sum())
    judged = JudgedPoints(
        filed.points[telling], len(means) + np.arange(count), np.pad(rivals[telling], ((0, 0), (0, count)))
    )
    return judged, np.vstack([means, rests[telling]]).astype(np.float32)


def _artists_stay_together(filed: FiledPoints) -> float:
    """From 0 to 1. It is taken to be so until the listener splits some artist's songs."""
    same = (filed.artists[:, None] == filed.artists) & (filed.artists >= 0)
    np.fill_diagonal(same, False)
    together = same & ~filed.rivals[:, filed.groups]
    repeated = same.any(axis=1)
    agreement = together.sum(axis=1)[repeated] / same.sum(axis=1)[repeated]
    return float((agreement.sum() + 1) / (len(agreement) + 1)) ** 2


def fit_filings(
    filed: FiledPoints, facet_sizes: Sequence[int], start: Floats, floor: Floats, artist_values: slice | None
) -> Floats:
    """What no facet explains is put down to the artist, which one song of each artist could never show."""
    judged, prototypes = against_the_rest(filed)
    if not (count := len(judged.points)):
        return start
    program = WeightProgram(judged, prototypes, facet_sizes, start, floor, _MARGIN)
    trust = min(1, count / _ENOUGH) ** 2
    program.fit(np.full(count, _COST * trust * min(1, _FULL_VOICE / count)))
    weights = program.solution()
    if artist_values is None:
        return weights
    unexplained = np.clip(1 - program.leads().min(axis=1) / _CLEAR_LEAD, 0, 1)
    evidence = float((unexplained * (filed.artists >= 0).mean()).mean()) * _artists_stay_together(filed)
    share = trust * evidence * _MOST_FOR_ARTIST / len(facet_sizes)
    weights = floor + (1 - share) * (weights - floor)
    weights[artist_values] += len(facet_sizes) - facet_means(weights, facet_sizes).sum()
    return np.asarray(weights, np.float32)

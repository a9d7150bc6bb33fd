"""Choosing the examples for a station's SVM: for the mood of the moment, or for the lasting taste."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.stations.course import Course
from playlistgen.app.stations.evidence import Evidence, EvidenceRows
from playlistgen.app.stations.labels import DELIBERATE_WEIGHT, MOST_IMPLICIT_WEIGHT
from playlistgen.app.stations.taste import Taste
from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import Metric
from playlistgen.learn.stations import (
    BACKGROUND_SONGS,
    Examples,
    Moment,
    Sitting,
    condense,
    decision_values,
    follow,
    next_corner,
)

MOST_IMPLICIT = 200
MOST_DELIBERATE = 180
_FAINTEST = 0.02
_CORNER_SAMPLE = 200
_EARLIER_LABELS_KEEP = 0.6  # of their say in whether a song is liked, at each new label on it
_SURELY_LIKED = 0.3

Follower = Callable[[Metric, Sequence[Sitting], Sitting, Ints], Moment]
Learner = Callable[[Catalog, Metric, Evidence, float, int], Taste]


def _summed(labels: Examples) -> Examples:
    rows, owners = np.unique(labels.rows, return_inverse=True)
    totals = np.bincount(owners, labels.weights, len(rows)).clip(-MOST_IMPLICIT_WEIGHT, MOST_IMPLICIT_WEIGHT)
    return Examples(rows, totals.astype(np.float32))


def _examples(firm: Examples, implicit: Examples, judged_rows: Ints) -> Examples:
    """A song with a verdict is not counted again for its plays and skips."""
    faint = _summed(implicit[~np.isin(implicit.rows, judged_rows)])
    examples = firm + faint[smallest(-np.abs(faint.weights), MOST_IMPLICIT)]
    return examples[np.abs(examples.weights) > _FAINTEST]


def _sample(catalog: Catalog, among: Mask, count: int, random_seed: int) -> Ints:
    rows = np.flatnonzero(among)
    return rows[smallest(stable_random(catalog.ids[rows], random_seed), count)]


def _scores(catalog: Catalog, metric: Metric, examples: Examples, random_seed: int) -> Floats:
    """Trains the SVM, and scores every song."""
    if not len(examples.rows):
        return stable_random(catalog.ids, random_seed)
    unlabelled = catalog.teachable & ~catalog.copies(catalog.ids[examples.rows])
    return decision_values(metric, examples, _sample(catalog, unlabelled, BACKGROUND_SONGS, random_seed))


def _standings(labels: Examples) -> Examples:
    """For each song, its labels added up with the latest counting most."""
    standing = defaultdict[int, float](float)
    for row, weight in zip(labels.rows.tolist(), labels.weights.tolist(), strict=True):
        standing[row] = standing[row] * _EARLIER_LABELS_KEEP ** abs(weight) + weight
    return Examples(np.fromiter(standing, np.int64), np.fromiter(standing.values(), np.float32))


def _corner(catalog: Catalog, moment: Moment, likes: Ints, random_seed: int) -> tuple[Ints, Ints]:
    """The song to try next, and the songs that were liked in any mood."""
    labels = moment.moods.labels
    liked = np.unique(np.concatenate([likes, labels.rows[labels.weights > _SURELY_LIKED]]))
    spread = _sample(catalog, catalog.mask(catalog.ids[liked]), _CORNER_SAMPLE, random_seed)
    others = _sample(catalog, catalog.suggestable, _CORNER_SAMPLE, random_seed)
    return next_corner(moment.metric, spread, others, moment.spell), liked


def learn_taste(
    catalog: Catalog, metric: Metric, evidence: Evidence, now: float, random_seed: int, follow: Follower = follow
) -> Taste:
    """What the listener wants at this moment. Seeds and dislikes count in every mood."""
    told = EvidenceRows(catalog, evidence)
    timeline = told.timeline(now)
    deliberate = told.deliberate()
    is_seed = np.isin(deliberate.rows, told.rows(list(evidence.seeds))) & (deliberate.weights > 0)
    seeds = deliberate[is_seed]
    lead_in = np.setdiff1d(told.rows(evidence.lead_in), deliberate.rows)
    moment = follow(metric, timeline.earlier, timeline.present, seeds.rows)

    verdicts = deliberate[~is_seed]
    anchors = condense(metric, seeds, max(MOST_DELIBERATE // 2, MOST_DELIBERATE - len(verdicts.rows)))
    firm = condense(metric, verdicts, MOST_DELIBERATE - len(anchors.rows))
    holds = np.ones(len(firm.rows), np.float32)
    holds[firm.weights > 0] = moment.relevance(firm[firm.weights > 0])
    corner = liked = np.empty(0, np.int64)
    if not moment.searching:
        anchors += Examples.alike(lead_in, DELIBERATE_WEIGHT)
    elif not len(seeds.rows):
        corner, liked = _corner(catalog, moment, verdicts.accepted, random_seed)
        anchors = Examples.alike(corner, 1.0)

    relevances = moment.relevances()
    labels = moment.moods.labels
    implicit = Examples(labels.rows, timeline.faded).scaled(relevances)
    examples = _examples(anchors + firm.scaled(holds), implicit, np.concatenate([deliberate.rows, anchors.rows]))
    scores = _scores(catalog, metric, examples, random_seed)

    standings = _standings(Examples(firm.rows, holds)[firm.weights > 0] + labels.scaled(relevances))
    is_liked = standings.weights > np.where(scores[standings.rows] > 0, _FAINTEST, _SURELY_LIKED)
    return Taste(
        catalog,
        metric,
        examples,
        told.disliked_ids,
        scores,
        liked=np.concatenate([standings.rows[is_liked], np.intersect1d(corner, liked)]),
        miss_rate=moment.miss_rate(),
        skipped=standings.rows[standings.weights < -_SURELY_LIKED],
        settled=moment.settled,
        in_doubt=moment.in_doubt,
        searching=len(corner) > 0,
    )


def learn_lasting_taste(catalog: Catalog, metric: Metric, evidence: Evidence, now: float, random_seed: int) -> Taste:
    """What the listener wants in any of their moods."""
    told = EvidenceRows(catalog, replace(evidence, course=Course()))
    timeline = told.timeline(now)
    deliberate = told.deliberate()
    implicit = Examples.none()
    if evidence.listens:
        moment = follow(metric, timeline.earlier, timeline.present, np.empty(0, np.int64))
        implicit = Examples(moment.moods.labels.rows, timeline.faded).scaled(moment.lasting_relevances())
    examples = _examples(condense(metric, deliberate, MOST_DELIBERATE), implicit, deliberate.rows)
    return Taste(catalog, metric, examples, told.disliked_ids, _scores(catalog, metric, examples, random_seed))

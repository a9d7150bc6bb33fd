"""The second step of a pick: fitting a station's SVM, for the mood of the moment, or for the lasting taste."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.stations.course import Course
from playlistgen.app.stations.evidence import Evidence, EvidenceRows
from playlistgen.app.stations.taste import Taste
from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.following import Moment, Sitting, follow, next_corner
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.svm import BACKGROUND_SONGS, Examples, condense, decision_values

MOST_IMPLICIT = 200
MOST_DELIBERATE = 180
_FAINTEST = 0.02
_CORNER_SAMPLE = 200
_EARLIER_LABELS_KEEP = 0.6  # of their say in whether a song is liked, at each new label on it
_SURELY_LIKED = 0.3
_MOST_LEANINGS = 80

MoodFinder = Callable[[Metric, Sequence[Sitting], Sitting, Ints, Parameters], Moment]
Learner = Callable[[Catalog, Metric, Evidence, float, int, Parameters], Taste]


def _summed(labels: Examples, most: float) -> Examples:
    rows, owners = np.unique(labels.rows, return_inverse=True)
    totals = np.bincount(owners, labels.weights, len(rows)).clip(-most, most)
    return Examples(rows, totals.astype(np.float32))


def _examples(firm: Examples, implicit: Examples, judged_rows: Ints, parameters: Parameters) -> Examples:
    """A song with a verdict is not counted again for its plays and skips."""
    faint = _summed(implicit[~np.isin(implicit.rows, judged_rows)], parameters.most_implicit_weight)
    examples = firm + faint[smallest(-np.abs(faint.weights), MOST_IMPLICIT)]
    return examples[np.abs(examples.weights) > _FAINTEST]


def _earlier_taste(metric: Metric, leanings: Examples, real: Examples, parameters: Parameters) -> Examples:
    """`real` are the labels given here."""
    if not len(leanings.rows):
        return leanings

    def condensed() -> Examples:
        wanted = leanings.weights > 0
        totals = np.where(wanted, leanings.weights[wanted].sum(), -leanings.weights[~wanted].sum())
        return condense(metric, leanings.scaled(np.minimum(1, parameters.leanings_weight / totals)), _MOST_LEANINGS)

    examples = metric.cached(("leanings", leanings.rows.tobytes(), leanings.weights.tobytes()), condensed)
    examples = examples[~np.isin(examples.rows, real.rows)]
    halvings = float(np.abs(real.weights).sum()) / parameters.leanings_half_life
    share = max(parameters.leanings_least, 0.5**halvings)
    return Examples(examples.rows, examples.weights * np.float32(share))


def _sample(catalog: Catalog, among: Mask, count: int, random_seed: int) -> Ints:
    return catalog.sample(np.flatnonzero(among), count, random_seed)


def _scores(catalog: Catalog, metric: Metric, examples: Examples, random_seed: int, parameters: Parameters) -> Floats:
    """Trains the SVM, and scores every song."""
    if not len(examples.rows):
        return stable_random(catalog.ids, random_seed)
    unlabelled = catalog.teachable & ~catalog.copies(catalog.ids[examples.rows])
    return decision_values(metric, examples, _sample(catalog, unlabelled, BACKGROUND_SONGS, random_seed), parameters)


def _standings(labels: Examples) -> Examples:
    """For each song, its labels added up with the latest counting most."""
    standing = defaultdict[int, float](float)
    for row, weight in zip(labels.rows.tolist(), labels.weights.tolist(), strict=True):
        standing[row] = standing[row] * _EARLIER_LABELS_KEEP ** abs(weight) + weight
    return Examples(np.fromiter(standing, np.int64), np.fromiter(standing.values(), np.float32))


def _corner(catalog: Catalog, moment: Moment, likes: Ints, random_seed: int) -> tuple[Ints, Ints]:
    """The song to try next, and the same again if it was liked in any mood."""
    labels = moment.moods.labels
    liked = np.unique(np.concatenate([likes, labels.rows[labels.weights > _SURELY_LIKED]]))
    spread = _sample(catalog, catalog.mask(catalog.ids[liked]), _CORNER_SAMPLE, random_seed)
    others = _sample(catalog, catalog.suggestable, _CORNER_SAMPLE, random_seed)
    corner = next_corner(moment.metric, spread, others, moment.spell, moment.parameters.ruled_out_at)
    return corner, np.intersect1d(corner, liked)


def _seeds_and_verdicts(metric: Metric, deliberate: Examples, is_seed: Mask) -> tuple[Examples, Examples]:
    """Condensed apart, since a seed holds in every mood and a like does not."""
    verdicts = deliberate[~is_seed]
    seeds = condense(metric, deliberate[is_seed], max(MOST_DELIBERATE // 2, MOST_DELIBERATE - len(verdicts.rows)))
    return seeds, condense(metric, verdicts, MOST_DELIBERATE - len(seeds.rows))


def learn_taste(
    catalog: Catalog,
    metric: Metric,
    evidence: Evidence,
    now: float,
    random_seed: int,
    parameters: Parameters,
    follow: MoodFinder = follow,
) -> Taste:
    """What the listener wants at this moment. Seeds and dislikes count in every mood."""
    source = EvidenceRows(catalog, evidence, parameters)
    timeline = source.timeline(now)
    deliberate = source.deliberate()
    is_seed = np.isin(deliberate.rows, source.rows(list(evidence.seeds))) & (deliberate.weights > 0)
    moment = follow(metric, timeline.earlier, timeline.present, deliberate.rows[is_seed], parameters)

    seeds, verdicts = _seeds_and_verdicts(metric, deliberate, is_seed)
    leanings = source.leanings()
    corner = liked_corner = np.empty(0, np.int64)
    if not moment.searching:
        lead_in = np.setdiff1d(source.rows(evidence.lead_in), deliberate.rows)
        seeds += Examples.alike(lead_in, parameters.deliberate_weight)
    elif not is_seed.any():
        corner, liked_corner = _corner(
            catalog, moment, np.concatenate([deliberate.accepted, leanings.accepted]), random_seed
        )
        seeds = Examples.alike(corner, 1.0)

    likes = verdicts[verdicts.weights > 0]
    like_relevances = moment.relevance(likes)
    firm = seeds + verdicts[verdicts.weights < 0] + likes.scaled(like_relevances)
    relevances = moment.relevances(timeline.unwitnessed)
    labels = moment.moods.labels
    implicit = Examples(labels.rows, timeline.faded).scaled(relevances)
    examples = _examples(firm, implicit, np.concatenate([deliberate.rows, seeds.rows]), parameters)
    if not len(corner):  # while the mood is looked for, the earlier taste only offers corners
        examples += _earlier_taste(metric, leanings, examples, parameters)
    scores = _scores(catalog, metric, examples, random_seed, parameters)

    standings = _standings(Examples(likes.rows, like_relevances) + labels.scaled(relevances))
    is_liked = standings.weights > np.where(scores[standings.rows] > 0, _FAINTEST, _SURELY_LIKED)
    return Taste(
        catalog,
        metric,
        examples,
        source.disliked_ids,
        scores,
        liked=np.concatenate([standings.rows[is_liked], liked_corner]),
        miss_rate=moment.miss_rate(),
        skipped=standings.rows[standings.weights < -_SURELY_LIKED],
        settled=moment.settled,
        in_doubt=moment.in_doubt,
        searching=len(corner) > 0,
    )


def learn_lasting_taste(
    catalog: Catalog,
    metric: Metric,
    evidence: Evidence,
    now: float,
    random_seed: int,
    parameters: Parameters,
    follow: MoodFinder = follow,
) -> Taste:
    """What the listener wants in any of their moods."""
    source = EvidenceRows(catalog, replace(evidence, course=Course()), parameters)
    timeline = source.timeline(now)
    deliberate = source.deliberate()
    implicit = Examples.none()
    if evidence.listens:
        moment = follow(metric, timeline.earlier, timeline.present, np.empty(0, np.int64), parameters)
        implicit = Examples(moment.moods.labels.rows, timeline.faded).scaled(moment.lasting_relevances())
    examples = _examples(condense(metric, deliberate, MOST_DELIBERATE), implicit, deliberate.rows, parameters)
    examples += _earlier_taste(metric, source.leanings(), examples, parameters)
    return Taste(
        catalog, metric, examples, source.disliked_ids, _scores(catalog, metric, examples, random_seed, parameters)
    )

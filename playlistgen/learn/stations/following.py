"""Following the moment: from a station's history to the mood that the listener is in now."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.habits import Occasions, opening_shares, with_new_mood
from playlistgen.learn.stations.moods import CHANGE_CHANCE, NO_MOOD, Moods, agreement
from playlistgen.learn.stations.svm import Examples

# A long sitting is decoded in stretches, since the cost grows with the square of the labels.
STRETCH = 30
_MOST_JUDGES = 150
_SEEDS_ASKED = 20
_SEED_WEIGHT = 1.0
_DOUBTFUL_SKIPS = 2
_FOREIGN_SKIP = 0.3  # what a skip in another mood counts for, where this mood knows nothing
_MISSES_HALF_LIFE = 12
_LEAST_PLAY = 0.4  # in the skip rate, or a long run of plays would look like a short one
_OPENINGS_READ = 100
_USUAL_MISSES, _USUAL_MISSES_WEIGHT = 0.1, 2.0


@dataclass(frozen=True)
class Sitting:
    labels: Examples  # oldest first, and weighing at most 1
    hour: float = 0.0
    weekend: bool = False


@dataclass(frozen=True)
class _Past:
    moods: Moods = field(default_factory=Moods.none)
    openings: tuple[tuple[int, Sitting], ...] = ()  # the sittings in which something was played, with their first mood

    def shares(self) -> Floats:
        """Of each known mood, in general."""
        counts = np.bincount(np.array([mood for mood, _ in self.openings], int), minlength=self.moods.count) + 0.5
        return np.asarray(counts / max(1, counts.sum()), np.float32)

    def chances(self, shares: Floats) -> Floats:
        return with_new_mood(shares, max(1, len(self.openings)))

    def habit(self, sitting: Sitting) -> Floats:
        """The share of each known mood at such a time."""
        openings = self.openings[-_OPENINGS_READ:]
        sittings = [*(earlier for _, earlier in openings), sitting]
        hours = np.array([each.hour for each in sittings])
        weekends = np.array([each.weekend for each in sittings])
        moods = np.array([mood for mood, _ in openings], int)
        return opening_shares(Occasions(hours, weekends), moods, self.moods.count)

    def carrying_on(self) -> Floats:
        """The chance of each mood for the next label of the same sitting."""
        chances = CHANGE_CHANCE * self.chances(self.shares())
        chances[self.moods.numbers[-1]] += 1  # NO_MOOD is the last too
        return chances

    def followed_by(self, metric: Metric, sitting: Sitting) -> "_Past":
        past = self
        for start in range(0, len(sitting.labels.rows), STRETCH):
            labels = sitting.labels[start : start + STRETCH]
            general = past.chances(past.shares())
            spells = past.moods.spells(metric, labels, past.carrying_on() if start else general, general)
            past = _Past(past.moods.extended(labels, spells), self.openings)
        played = past.moods.numbers[len(self.moods.numbers) :][sitting.labels.weights > 0]
        return _Past(past.moods, (*self.openings, (int(played[0]), sitting))) if len(played) else past


def _past_of(metric: Metric, sittings: Sequence[Sitting]) -> _Past:
    def work_out() -> _Past:
        past = _Past()
        for sitting in sittings:
            past = past.followed_by(metric, sitting)
        return past

    key = tuple(
        (each.labels.rows.tobytes(), each.labels.weights.tobytes(), each.hour, each.weekend) for each in sittings
    )
    return metric.cached(("moods", key), work_out)


@dataclass(frozen=True)
class Moment:
    """The whole history, oldest first, seen from the mood that the listener is in now."""

    metric: Metric
    moods: Moods
    in_mood: Mask  # for each label
    spell: Examples  # the latest labels, given since this mood began
    openers: Mask  # the skips that came before the first play of a spell, while its mood was being looked for
    steadiness: float  # the share of the earlier sittings that opened in this mood
    seeds: Ints  # which suit every mood

    @property
    def settled(self) -> bool:
        return len(self.spell.accepted) > 0

    @property
    def searching(self) -> bool:
        """The listener has skipped what every known mood would play, and has played nothing since."""
        own = self.moods.labels[self.in_mood]
        return len(own.rejected) > 0 and not len(own.accepted)

    @property
    def in_doubt(self) -> bool:
        """Nothing has been played in this spell, or its last songs were all skipped."""
        return not self.settled or bool((self.spell.weights[-_DOUBTFUL_SKIPS:] < 0).all())

    def relevance(self, labels: Examples) -> Floats:
        """From 0 to 1, how far labels from other moods hold now. The steadier the listener, the more they do."""
        if self.searching:
            return np.zeros(len(labels.rows), np.float32)
        unless_known = np.maximum(np.where(labels.weights > 0, 0, _FOREIGN_SKIP), self.steadiness**2)
        return agreement(self.metric, labels, self._judges(self.in_mood), unless_known)

    def relevances(self, unwitnessed: Mask) -> Floats:
        """For each label of the history.

        A play that is `unwitnessed` counts as far as the other labels of the mood expect it. Otherwise one wrong
        pick that nobody skipped would draw more like it.
        """
        labels = self.moods.labels
        relevances = np.ones(len(self.in_mood), np.float32)
        relevances[~self.in_mood] = self.relevance(labels[~self.in_mood])
        doubted = self.in_mood & unwitnessed
        judges = self._judges(self.in_mood & ~unwitnessed)
        relevances[doubted] = agreement(self.metric, labels[doubted], judges, unless_known=0.0)
        return relevances

    def _judges(self, among: Mask) -> Examples:
        return self.moods.labels[among][-_MOST_JUDGES:] + Examples.alike(self.seeds, _SEED_WEIGHT)

    def lasting_relevances(self) -> Floats:
        """For each label, whatever the mood: a skip hardly counts against what another mood plays."""
        labels = self.moods.labels
        relevances = np.ones(len(labels.rows), np.float32)
        for mood in np.unique(self.moods.numbers):
            skips = (self.moods.numbers == mood) & (labels.weights < 0)
            others = labels[(self.moods.numbers != mood) & (labels.weights > 0)]
            relevances[skips] = agreement(self.metric, labels[skips], others, unless_known=1.0)
        return relevances

    def miss_rate(self) -> float:
        """Lately, in this mood: how much more often a song new to the listener was skipped than one played before."""
        labels = self.moods.labels[self.in_mood]
        counted = ~self.openers[self.in_mood]
        played = np.flatnonzero(labels.weights > 0)
        first_play = dict(zip(labels.rows[played].tolist()[::-1], played.tolist()[::-1], strict=True))
        known = np.array([first_play.get(row, at) < at for at, row in enumerate(labels.rows.tolist())], bool)
        new = _skipped_share(labels.weights[counted & ~known], _MISSES_HALF_LIFE)
        anyway = _skipped_share(labels.weights[counted & known], 4 * _MISSES_HALF_LIFE, usual=0.0)
        return max(0.0, (new - anyway) / (1 - anyway))


def _skipped_share(weights: Floats, half_life: float, usual: float = _USUAL_MISSES) -> float:
    sizes = np.where(weights > 0, np.maximum(weights, _LEAST_PLAY), -weights)
    counts = sizes * 0.5 ** ((sizes.sum() - sizes.cumsum()) / half_life)
    return float((counts[weights < 0].sum() + usual * _USUAL_MISSES_WEIGHT) / (counts.sum() + _USUAL_MISSES_WEIGHT))


def _openers(moods: Moods, sittings: Sequence[Sitting]) -> Mask:
    starts = np.diff(moods.numbers, prepend=NO_MOOD - 1) != 0
    first_labels = np.cumsum([len(sitting.labels.rows) for sitting in sittings], dtype=int)
    starts[first_labels[first_labels < len(starts)]] = True
    positions = np.arange(len(starts))
    last_play = np.maximum.accumulate(np.where(moods.labels.weights > 0, positions, -1))
    return np.asarray(last_play < np.maximum.accumulate(np.where(starts, positions, 0)))


def follow(metric: Metric, earlier: Sequence[Sitting], present: Sitting, seeds: Ints) -> Moment:
    """A station with `seeds` opens in a mood that likes them, whatever it was last used for."""
    seeds = seeds[:_SEEDS_ASKED]
    # Of a long sitting only the last one or two stretches are decoded afresh.
    closed = max(0, len(present.labels.rows) // STRETCH - 1) * STRETCH
    if closed:
        past = _past_of(metric, [*earlier, replace(present, labels=present.labels[:closed])])
        opening = past.carrying_on()
    else:
        past = _past_of(metric, earlier)
        opening = past.chances(past.habit(present))
        if len(seeds):
            opening[:-1] *= past.moods.play_chances(metric, seeds).max(axis=0) ** 2

    labels = present.labels[closed:]
    spells = past.moods.spells(metric, labels, opening, past.chances(past.shares()))
    moods = past.moods.extended(labels, spells)
    start, mood = spells[-1]
    if mood < past.moods.count:
        in_mood = moods.numbers == mood
        steadiness = float(past.shares()[mood])
    else:
        in_mood = np.arange(len(moods.numbers)) >= len(past.moods.numbers) + start
        is_first_mood = not len(moods.labels[~in_mood].accepted)
        steadiness = float(is_first_mood)
    return Moment(metric, moods, in_mood, labels[start:], _openers(moods, earlier), steadiness, seeds)

"""Following the moment: from a station's history to the mood that the listener is in now."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.habits import Occasions, opening_shares, with_new_mood
from playlistgen.learn.stations.moods import Moods, agreement, closeness
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.svm import Examples

# A long sitting is decoded in stretches, since the cost grows with the square of the labels.
STRETCH = 30
_MOST_JUDGES = 150
_SEEDS_ASKED = 20
_OPENINGS_READ = 100
_DOUBTFUL_SKIPS = 2
_MISSES_HALF_LIFE = 12  # listens
_USUAL_MISSES = 0.1
_LIKED_SHARE = 0.95  # of the hope in a search for the mood, at first, that lies in what was liked before
_NEVER_LIKED = 0.7  # the skip of a song that was never liked says less about the mood


@dataclass(frozen=True)
class Sitting:
    labels: Examples  # oldest first, and weighing at most 1
    hour: float = 0.0
    weekend: bool = False


@dataclass(frozen=True)
class _Past:
    parameters: Parameters
    moods: Moods = field(default_factory=Moods.none)
    openings: tuple[tuple[int, Sitting], ...] = ()  # the sittings in which something was played, with their first mood

    def shares(self) -> Floats:
        """Of each known mood, in general."""
        counts = np.bincount(np.array([mood for mood, _ in self.openings], int), minlength=self.moods.count) + 0.5
        return np.asarray(counts / max(1, counts.sum()), np.float32)

    def chances(self, shares: Floats) -> Floats:
        return with_new_mood(shares, max(1, len(self.openings)), self.parameters.new_mood)

    def habit(self, sitting: Sitting) -> Floats:
        """The share of each known mood at such a time."""
        openings = self.openings[-_OPENINGS_READ:]
        sittings = [*(earlier for _, earlier in openings), sitting]
        hours = np.array([each.hour for each in sittings])
        weekends = np.array([each.weekend for each in sittings])
        moods = np.array([mood for mood, _ in openings], int)
        return opening_shares(Occasions(hours, weekends), moods, self.moods.count, self.parameters.habit_odds)

    def carrying_on(self) -> Floats:
        """The chance of each mood for the next label of the same sitting."""
        chances = self.parameters.mood_change * self.chances(self.shares())
        chances[self.moods.numbers[-1]] += 1  # NO_MOOD is the last too
        return chances

    def followed_by(self, metric: Metric, sitting: Sitting) -> "_Past":
        past = self
        for start in range(0, len(sitting.labels.rows), STRETCH):
            labels = sitting.labels[start : start + STRETCH]
            general = past.chances(past.shares())
            opening = past.carrying_on() if start else general
            spells = past.moods.spells(metric, labels, opening, general, self.parameters)
            past = replace(past, moods=past.moods.extended(labels, spells))
        played = past.moods.numbers[len(self.moods.numbers) :][sitting.labels.weights > 0]
        return replace(past, openings=(*self.openings, (int(played[0]), sitting))) if len(played) else past


def _past_of(metric: Metric, sittings: Sequence[Sitting], parameters: Parameters) -> _Past:
    def work_out() -> _Past:
        past = _Past(parameters)
        for sitting in sittings:
            past = past.followed_by(metric, sitting)
        return past

    key = tuple(
        (each.labels.rows.tobytes(), each.labels.weights.tobytes(), each.hour, each.weekend) for each in sittings
    )
    return metric.cached(("moods", key, parameters), work_out)


@dataclass(frozen=True)
class Moment:
    """The whole history, oldest first, seen from the mood that the listener is in now."""

    metric: Metric
    moods: Moods
    in_mood: Mask  # for each label
    spell: Examples  # the latest labels, given since this mood began
    steadiness: float  # the share of the earlier sittings that opened in this mood
    seeds: Ints  # which suit every mood
    parameters: Parameters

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
        return agreement(self.metric, labels, self._judges(self.in_mood), self.steadiness**2, self.parameters.doubt)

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
        relevances[doubted] = agreement(self.metric, labels[doubted], judges, 0.0, self.parameters.doubt)
        return relevances

    def _judges(self, among: Mask) -> Examples:
        return self.moods.labels[among][-_MOST_JUDGES:] + Examples.alike(self.seeds, 1.0)

    def lasting_relevances(self) -> Floats:
        """For each label, whatever the mood: a skip hardly counts against what another mood plays."""
        labels = self.moods.labels
        relevances = np.ones(len(labels.rows), np.float32)
        for mood in np.unique(self.moods.numbers):
            skips = (self.moods.numbers == mood) & (labels.weights < 0)
            others = labels[(self.moods.numbers != mood) & (labels.weights > 0)]
            relevances[skips] = agreement(self.metric, labels[skips], others, 1.0, self.parameters.doubt)
        return relevances

    def miss_rate(self) -> float:
        """Lately, in this mood: how much more often a song new to the listener was skipped than one played before."""
        labels = self.moods.labels[self.in_mood]
        played = np.flatnonzero(labels.weights > 0)
        first_play = dict(zip(labels.rows[played].tolist()[::-1], played.tolist()[::-1], strict=True))
        known = np.array([first_play.get(row, at) < at for at, row in enumerate(labels.rows.tolist())], bool)
        new = _skipped_share(labels.weights[~known], _MISSES_HALF_LIFE)
        anyway = _skipped_share(labels.weights[known], 4 * _MISSES_HALF_LIFE, usual=0.0)
        return max(0.0, (new - anyway) / (1 - anyway))


def _skipped_share(weights: Floats, half_life: float, usual: float = _USUAL_MISSES) -> float:
    sizes = np.abs(weights)
    counts = sizes * 0.5 ** ((sizes.sum() - sizes.cumsum()) / half_life)
    return float((counts[weights < 0].sum() + 2 * usual) / (counts.sum() + 2))


def follow(metric: Metric, earlier: Sequence[Sitting], present: Sitting, seeds: Ints, parameters: Parameters) -> Moment:
    """A station with `seeds` opens in a mood that likes them, whatever it was last used for."""
    seeds = seeds[:_SEEDS_ASKED]
    # Of a long sitting only the last one or two stretches are decoded afresh.
    closed = max(0, len(present.labels.rows) // STRETCH - 1) * STRETCH
    if closed:
        past = _past_of(metric, [*earlier, replace(present, labels=present.labels[:closed])], parameters)
        opening = past.carrying_on()
    else:
        past = _past_of(metric, earlier, parameters)
        opening = past.chances(past.habit(present))
        if len(seeds):
            opening[:-1] *= past.moods.play_chances(metric, seeds, parameters).max(axis=0) ** 2

    labels = present.labels[closed:]
    spells = past.moods.spells(metric, labels, opening, past.chances(past.shares()), parameters)
    moods = past.moods.extended(labels, spells)
    start, mood = spells[-1]
    if mood < past.moods.count:
        in_mood = moods.numbers == mood
        steadiness = float(past.shares()[mood])
    else:
        in_mood = np.arange(len(moods.numbers)) >= len(past.moods.numbers) + start
        is_first_mood = not len(moods.labels[~in_mood].accepted)
        steadiness = float(is_first_mood)
    return Moment(metric, moods, in_mood, labels[start:], steadiness, seeds, parameters)


def next_corner(metric: Metric, liked: Ints, others: Ints, skips: Examples, ruled_out_at: float) -> Ints:
    """The song to try while everything is skipped: the one that is close to the most songs not yet ruled out.

    `others` are a sample of the library. They take over as the skips rule out what was liked.
    """
    rows = np.concatenate([liked, others])
    if not len(rows):
        return rows
    is_liked = np.arange(len(rows)) < len(liked)
    hope = np.where(is_liked, _LIKED_SHARE / max(1, len(liked)), (1 - _LIKED_SHARE) / max(1, len(others)))
    left = 0.5 ** (closeness(metric, rows, skips.rows) @ np.abs(skips.weights) / ruled_out_at)
    # The root, so that a tight knot of songs, such as one album, does not outweigh a whole kind of music.
    reach = np.sqrt(closeness(metric, rows, rows))
    np.fill_diagonal(reach, 0)
    worth = left * (reach @ (hope * left)) * np.where(is_liked, 1, _NEVER_LIKED)
    return rows[[worth.argmax()]]

"""What all listening says of each song and artist, whichever station or player it came from.

A listen counts by its *surprise*: its outcome, less the chance of a play that its circumstances gave. So a skip deep
in a run of skips says little about its song, and so does a play deep in a run of plays.
"""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playlistgen.domain import BREAK_SECONDS, Floats, Ints, Mask
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.moods import closeness
from playlistgen.learn.stations.parameters import Parameters

Doubles = NDArray[np.float64]

DAY = 86_400
YEAR = 365 * DAY
# In the order of `Parameters.record_weights`. The last two are of no use in picking, which spaces them out anyway.
SIGNS = ("song", "times chosen", "artist", "artist in this sitting", "song just played", "artist just heard")
LASTING_SIGNS = 4
# In the order of `Parameters.circumstance_weights`.
CIRCUMSTANCES = ("constant", "usual rate", "last listens", "this sitting", "last days", "start of a sitting")
_USUAL_RATE = 0.65  # of plays, before anything is known of a listener
_USUAL_RATE_LISTENS = 5
_HALF_LIVES = (300, 1, 10, 50)  # in listens, of the four rates among the circumstances
# The trust in the sound starts as high as it can be, and as sure as so many labels would make it.
_TRUST_PRIOR_LABELS = 12.0
_TRUST_HALF_LIFE = 30  # listens
_PICK_EVIDENCE = 0.2  # a station's picks all suit its SVM, so they say less about it than chosen songs do
_SHARE_PRIOR_PLAYS = 20


def chance_of(log_odds: NDArray[Any]) -> Doubles:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), float)


def log_odds_of(chance: NDArray[Any] | float) -> Doubles:
    return np.asarray(np.log(chance) - np.log1p(-chance), float)


@dataclass(frozen=True)
class Outcomes:
    """Plays and skips, oldest first. Codes count from 1, and an unknown artist has 0."""

    recordings: Ints
    artists: Ints
    times: Doubles
    played: Mask
    chosen: Mask  # by the listener, and not by a station
    surprises: Doubles

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, which: slice | Ints | Mask) -> "Outcomes":
        return Outcomes(*(getattr(self, field.name)[which] for field in fields(self)))


def sitting_start(times: Doubles, now: float) -> int:
    """The place of the first listen since the last long break."""
    breaks = np.flatnonzero(np.diff(times, append=now) >= BREAK_SECONDS)
    return int(breaks[-1]) + 1 if len(breaks) else 0


def _fading_sums(values: NDArray[Any], half_life: float) -> Doubles:
    """Before each value and after the last, the sum of the earlier ones, each faded by its distance."""
    from scipy.signal import lfilter  # slow to import

    return np.asarray(lfilter([0, 1], [1, -(0.5 ** (1 / half_life))], np.append(values, 0)))


def circumstances(times: Doubles, played: Mask, now: float) -> Doubles:
    """(listens + 1, CIRCUMSTANCES): how things stood before each listen, and how they stand now."""
    plays, counts = (_fading_sums(values, _HALF_LIVES[0]) for values in (played * 1.0, np.ones(len(played))))
    usual = ((plays + _USUAL_RATE * _USUAL_RATE_LISTENS) / (counts + _USUAL_RATE_LISTENS)).clip(0.02, 0.98)
    opens = np.diff(np.append(times, now), prepend=-np.inf) >= BREAK_SECONDS
    places = np.arange(len(opens))
    openers = np.maximum.accumulate(places * opens)

    def lately(half_life: float, within_sitting: bool) -> Doubles:
        sums = _fading_sums(played - usual[:-1], half_life)
        if within_sitting:
            sums = sums - sums[openers] * 0.5 ** ((places - openers) / half_life)
        return np.asarray(sums * (1 - 0.5 ** (1 / half_life)))

    rates = [lately(half_life, half_life < _HALF_LIVES[-1]) for half_life in _HALF_LIVES[1:]]
    return np.column_stack([np.ones(len(usual)), log_odds_of(usual), *rates, opens])


class Totals(NamedTuple):
    """Faded sums over listens. The first five are by recording, and the others by artist."""

    surprise: Floats
    spread: Floats  # the variance that the surprises were expected to have
    chosen: Floats  # plays
    chosen_lately: Floats
    picked_lately: Floats  # plays and skips
    artist_surprise: Floats
    artist_spread: Floats

    def plus(self, other: "Totals") -> "Totals":
        return Totals(*map(np.add, self, other))


def _sums(codes: Ints, values: NDArray[Any], size: int) -> Floats:
    return np.bincount(codes, values, size).astype(np.float32)


def _spreads(outcomes: Outcomes) -> Doubles:
    return np.asarray(np.abs(outcomes.surprises) * (1 - np.abs(outcomes.surprises)))


def totals_of(outcomes: Outcomes, sizes: tuple[int, int], day: int, parameters: Parameters) -> Totals:
    """`sizes` exceed the codes of recordings and of artists. Time goes by whole days, so that totals can be kept."""
    ages = np.maximum(day * DAY - outcomes.times, 0)
    by_year = np.exp2(-ages / YEAR)
    lately = np.exp2(-ages / (parameters.favourite_days * DAY))
    chosen_plays = outcomes.played & outcomes.chosen
    lasting = (outcomes.surprises * by_year, _spreads(outcomes) * by_year)
    choices = (chosen_plays * by_year, chosen_plays * lately, ~outcomes.chosen * lately)
    return Totals(
        *(_sums(outcomes.recordings, values, sizes[0]) for values in (*lasting, *choices)),
        *(_sums(outcomes.artists, values, sizes[1]) for values in lasting),
    )


def signs(totals: Totals, sitting: Outcomes, ago: Ints, recordings: Ints, artists: Ints) -> list[Floats]:
    """For each of SIGNS, a value for each song. `ago` is how many listens came after each of the sitting's."""
    size = len(totals.artist_surprise)
    in_sitting = _sums(sitting.artists, sitting.surprises, size) / (_sums(sitting.artists, _spreads(sitting), size) + 1)
    just_heard = _sums(sitting.artists, np.where(sitting.played, 0.5, -0.5) * 0.5**ago, size)
    just_played = _sums(sitting.recordings, sitting.played * 0.75 * 0.25**ago, len(totals.surprise))
    lasting = totals.artist_surprise / (totals.artist_spread + 1)
    for by_artist in (lasting, in_sitting, just_heard):
        by_artist[0] = 0
    return [
        (totals.surprise / (totals.spread + 1))[recordings],
        np.log1p(totals.chosen)[recordings],
        lasting[artists],
        in_sitting[artists],
        just_played[recordings],
        just_heard[artists],
    ]


def trust_in_sound(metric: Metric, rows: Ints, outcomes: Outcomes, parameters: Parameters) -> float:
    """From `least_trust` to 1: how well the labels of similar songs have foretold each later one."""
    order = np.arange(len(rows), dtype=np.float32)
    near = closeness(metric, rows, rows) * np.tril(np.exp2(-np.abs(order[:, None] - order) / _TRUST_HALF_LIFE), -1)
    foretold = near @ np.where(outcomes.played, 1, -1).astype(np.float32) / (near.sum(axis=1) + parameters.doubt)
    weights = np.where(outcomes.chosen, 1, _PICK_EVIDENCE)
    # One Newton step of a logistic regression, from a slope of nothing.
    spreads = weights * _spreads(outcomes)
    centred = foretold - spreads @ foretold / max(spreads.sum(), 1e-9)
    prior = _TRUST_PRIOR_LABELS / 4
    pull = (weights * outcomes.surprises) @ centred + prior * parameters.sound_weight
    slope = pull / (spreads @ centred**2 + prior)
    return float(np.clip(slope / parameters.sound_weight, parameters.least_trust, 1))


def favourite_share(recent: Outcomes, is_favourite: Mask, parameters: Parameters) -> float:
    """How often the listener chooses a song again, moved by how the picks of favourites fared against the others.

    `is_favourite` is for each of the recent listens.
    """
    choices = recent.recordings[recent.played & recent.chosen]
    repeats = (len(choices) - len(np.unique(choices))) / (len(choices) + _SHARE_PRIOR_PLAYS)
    if not repeats:
        return 0.0
    usual = (recent.played.sum() + 1) / (len(recent) + 2)

    def fared(picks: Mask) -> float:
        return float(log_odds_of((recent.played[picks].sum() + usual * 10) / (picks.sum() + 10)))

    picked = ~recent.chosen
    share = chance_of(log_odds_of(repeats) + fared(picked & is_favourite) - fared(picked & ~is_favourite))
    return min(float(share), parameters.most_favourites)

"""The numbers that a station is tuned by, step by step. docs/measurements.md says what each rule earns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # 1. Weighing the examples. A full play weighs 1.
    deliberate_weight: float = 3.0  # of a seed, a like or a dislike
    most_implicit_weight: float = 2.0  # of all the plays and skips of one song
    late_skip_weight: float = 0.3
    trusted_run: int = 5  # later plays with no sign of a listener weigh less and less
    half_life_days: float = 180
    half_life_listens: float = 150
    # Stars and other players' counts start as so many plays, and halve with every few real labels, down to a share.
    leanings_weight: float = 30.0
    leanings_half_life: float = 4
    leanings_least: float = 0.1
    mood_change: float = 0.05  # the chance of one between two songs
    new_mood: float = 0.7  # its odds at an opening, against 1 for each of up to eight earlier sittings
    unknown_song: float = 0.3  # the chance of a play where a mood knows nothing near the song
    slips: float = 0.08  # nobody is more consistent than this allows
    doubt: float = 0.03  # how much closeness it takes to overrule `unknown_song`
    habit_odds: float = 0.25  # that the hour, the weekend or the last mood matters, before any sitting
    ruled_out_at: float = 0.07  # the closeness to skips that halves the hope for a corner of the library

    # 2. Fitting. Weights are in log odds of a full play.
    cost: float = 2.0  # the SVM's C
    background_weight: float = 0.03  # of each random song that stands in for the missing class
    sound_weight: float = 2.5  # of the SVM's score, for a listener whose skips follow the sound
    least_trust: float = 0.15  # the share of that which is left for one whose skips do not
    opinion_weight: float = 0.7  # of five stars or a like
    # These two were fitted on nine real listeners. `record.py` names their parts.
    record_weights: tuple[float, ...] = (0.51, 0.23, 0.15, 0.10, -1.42, 1.21)
    circumstance_weights: tuple[float, ...] = (-0.21, 1.10, 2.29, 1.88, 0.65, -0.70)

    # 3. Scheduling.
    most_favourites: float = 0.62  # of the picks
    favourite_days: float = 14  # the half-life of a chosen play, in what makes a favourite
    lasting_favourite: float = 0.1  # how much of it fades only by the year
    tolerated_misses: float = 0.12  # the share of picks that may be lost in finding new songs
    promising_score: float = 0.6  # below this, the SVM's own doubt makes liked songs return
    fatigue: float = 1.0  # in SVM scores, for a song that was just heard
    skipped_before: float = 0.5  # the same, for one that was skipped in this mood
    rest: int = 200  # songs before a liked one returns, while new ones go down well
    most_adventure: float = 0.6  # of the picks
    spacing: int = 3  # songs between two of one artist or album
    spacing_closeness: float = 0.75  # how nearly as good a song must be, to be played for the sake of spacing

"""Which label a listen gives, and how much each label counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playlistgen.domain import Ending, Excuse, Label, Learning, Listen, full_play_progress, is_full_play
from playlistgen.learn.stations.parameters import Parameters

# Past this, a play in an unattended run weighs under 0.02 and is not even read.
LONGEST_RUN = 40


@dataclass(frozen=True)
class ListenEnd:
    ending: Ending
    heard: float  # seconds that really reached the speakers
    audible: bool = True  # whether sound did at the end
    attended: bool = True  # whether there was any sign of a listener
    at_its_end: bool = False  # whether the position was, however little was heard
    resumed: bool = False  # after a quit that counted as a full play
    asleep: bool = False  # it ended by itself while the sleep timer was set


def lesson_of(end: ListenEnd, duration: float, learning: Learning, guests: bool = False) -> Label | Excuse | None:
    """The label, or else why there is none. None if the ending says why."""
    if end.ending in (Ending.NOT_NOW, Ending.FAILED):
        return None
    if guests:
        return Excuse.GUESTS
    if end.asleep:
        return Excuse.SLEEP_TIMER
    if learning is Learning.PAUSED:
        return Excuse.PAUSED
    if is_full_play(end.heard, duration):
        return Label.PLAYED if learning is Learning.EVERYTHING else Excuse.SKIPS_ONLY
    if end.resumed:
        return Excuse.RESUMED
    if duration <= 0 or end.ending not in (Ending.FINISHED, Ending.NEXT):
        return None
    if not end.audible:
        return Excuse.SILENT
    return Excuse.PASSED_OVER if end.at_its_end or end.ending is Ending.FINISHED else Label.SKIPPED


def signed_strength(listen: Listen, parameters: Parameters) -> float:
    if listen.label is Label.PLAYED:
        return min(1.0, (parameters.trusted_run / max(listen.unattended, 1)) ** 2)
    share = full_play_progress(listen.heard, listen.duration)
    # A skip that was heard in full was relabelled in History, so it counts fully.
    return -1.0 if share >= 1 else (1 - parameters.late_skip_weight) * share - 1


def unwitnessed(listens: Sequence[Listen], trusted_run: int) -> Iterator[bool]:
    """For listens given newest first, whether each may have played to an empty room.

    Nobody knows when the listener left, so that holds for all of a long unattended run but its first song.
    """
    run = later = 0
    for listen in listens:
        if listen.unattended >= later:
            run = listen.unattended
        later = listen.unattended
        yield run > trusted_run and listen.unattended > 1


def implicit_weights(listens: Sequence[Listen], now: float, parameters: Parameters) -> Iterator[float]:
    """Signed weights of plays and skips, given newest first.

    They fade with time, and with the weight of what came after rather than its count, so a night's unattended
    playing ages a taste no more than ten songs do. Time goes by whole hours, so that asking again gives the same
    weights and needs no new SVM.
    """
    now -= now % 3600
    since = 0.0
    for listen in listens:
        strength = signed_strength(listen, parameters)
        days = max(0.0, now - listen.started_at) / 86_400
        yield strength * 0.5 ** (days / parameters.half_life_days + since / parameters.half_life_listens)
        since += abs(strength)

"""Which label a listen gives, and how much each label counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playlistgen.domain import Ending, Label, Learning, Listen, full_play_progress, is_full_play

# More than a play and a skip, however many of them one song has gathered.
DELIBERATE_WEIGHT = 3.0
MOST_IMPLICIT_WEIGHT = 2.0
LATE_SKIP_WEIGHT = 0.3
TRUSTED_RUN = 5
# Past this, a play in an unattended run weighs under 0.02 and is not even read.
LONGEST_RUN = 40
HALF_LIFE_DAYS = 180
HALF_LIFE_LISTENS = 150


@dataclass(frozen=True)
class ListenEnd:
    ending: Ending
    heard: float  # seconds that really reached the speakers
    audible: bool = True  # whether sound did at the end
    attended: bool = True  # whether there was any sign of a listener


def label_for(end: ListenEnd, duration: float, learning: Learning) -> Label | None:
    if learning is Learning.PAUSED or duration <= 0 or end.ending not in (Ending.FINISHED, Ending.NEXT):
        return None
    if is_full_play(end.heard, duration):
        return Label.PLAYED if learning is Learning.EVERYTHING else None
    return Label.SKIPPED if end.ending is Ending.NEXT and end.audible else None


def _strength(listen: Listen) -> float:
    if listen.label is Label.PLAYED:
        return min(1.0, (TRUSTED_RUN / max(listen.unattended, 1)) ** 2)
    share = full_play_progress(listen.heard, listen.duration)
    # A skip that was heard in full was relabelled in History, so it counts fully.
    return 1.0 if share >= 1 else 1 - (1 - LATE_SKIP_WEIGHT) * share


def implicit_weights(listens: Sequence[Listen], now: float) -> Iterator[float]:
    """Signed weights of plays and skips, given newest first.

    They fade with time, and with the weight of what came after rather than its count, so a night's unattended
    playing ages a taste no more than ten songs do. Time goes by whole hours, so that asking again gives the same
    weights and needs no new SVM.
    """
    now -= now % 3600
    since = 0.0
    for listen in listens:
        strength = _strength(listen)
        days = max(0.0, now - listen.started_at) / 86_400
        weight = strength * 0.5 ** (days / HALF_LIFE_DAYS + since / HALF_LIFE_LISTENS)
        yield weight if listen.label is Label.PLAYED else -weight
        since += strength

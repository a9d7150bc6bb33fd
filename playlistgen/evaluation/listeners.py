"""Simulated listeners who come back day after day. Songs are positions in a list of labels."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from random import Random
from statistics import fmean
from typing import Protocol

SONGS_A_SITTING = 20
DAYS = 12
DAYS_TO_LEARN = 4
SMALLEST_MOOD = 25
LARGE_LIBRARY = 5000
_SLIPS = 0.1
_MONDAY = datetime(2026, 1, 5).timestamp()
_SONG_SECONDS = 200
_SKIP_SECONDS = 10
_MORNING, _EVENING = 8, 20

Figures = dict[str, float]


class Radio(Protocol):
    """A station with no seed."""

    def next_song(self, now: float) -> int: ...

    def record(self, song: int, played: bool) -> None: ...


class Listener:
    def __init__(self, radio: Radio, labels: Sequence[str], random_seed: int) -> None:
        self._radio = radio
        self._now = _MONDAY
        self.labels = labels
        self.random = Random(random_seed)
        # Apart, so that every method meets the same moods however many songs it is asked for.
        self._slips = Random(-random_seed - 1)
        self.heard: list[int] = []

    def tastes(self, count: int, smallest: int = SMALLEST_MOOD) -> list[set[int]]:
        """The songs of some random labels, which have at least `smallest` if there are enough such."""
        sizes = Counter(self.labels).most_common()
        large = [label for rank, (label, size) in enumerate(sizes) if size >= smallest or rank < count]
        chosen = self.random.sample(sorted(large), min(count, len(large)))
        return [{song for song, own in enumerate(self.labels) if own == label} for label in chosen]

    def sit_down(self, day: int, hour: int = _EVENING) -> None:
        self._now = _MONDAY + 86_400 * day + 3600 * (hour + self.random.uniform(-1, 1))

    def listen(
        self, wanted: Collection[int], count: int = SONGS_A_SITTING, slips: float = 0.0, away: bool = False
    ) -> list[bool]:
        """Whether each pick was unwanted."""
        unwanted = []
        for _ in range(count):
            song = self._radio.next_song(self._now)
            played = away or (song in wanted) != (self._slips.random() < slips)
            self._radio.record(song, played)
            self._now += _SONG_SECONDS if played else _SKIP_SECONDS
            self.heard.append(song)
            unwanted.append(song not in wanted)
        return unwanted


def _evenings(listener: Listener, moods: Sequence[set[int]], slips: float = 0.0) -> Figures:
    """Each evening in another of the moods, if there is another."""
    evenings = []
    mood = None
    for day in range(DAYS):
        mood = listener.random.choice([other for other in moods if other is not mood] or moods)
        listener.sit_down(day)
        evenings.append(listener.listen(mood, slips=slips))
    measured = evenings[DAYS_TO_LEARN:]
    return {
        "unwanted": fmean(map(fmean, measured)),
        "before the first wanted": fmean([*evening, False].index(False) for evening in measured),
    }


def _moody(listener: Listener, slips: float = 0.0) -> Figures:
    return _evenings(listener, listener.tastes(listener.random.choice([2, 3])), slips)


def _narrow(listener: Listener) -> Figures:
    """The tenth is drawn at random from one label, so the sound does not tell it from the rest of that label."""
    tenth = max(1, len(listener.labels) // 10)
    (songs,) = listener.tastes(1, tenth)
    return _evenings(listener, [set(listener.random.sample(sorted(songs), min(tenth, len(songs))))])


def _changing(listener: Listener) -> Figures:
    """Turns to the other of two moods half-way through every evening."""
    moods = listener.tastes(2)
    halves = []
    for day in range(DAYS):
        listener.sit_down(day)
        halves.append([listener.listen(mood, SONGS_A_SITTING // 2) for mood in listener.random.sample(moods, 2)][1])
    measured = halves[DAYS_TO_LEARN:]
    return {
        "unwanted": fmean(map(fmean, measured)),
        "before the first wanted": fmean([*half, False].index(False) for half in measured),
    }


def _habitual(listener: Listener) -> Figures:
    """Wants one label in the morning and another in the evening, and listens at one of those times each day."""
    moods = dict(zip((_MORNING, _EVENING), listener.tastes(2), strict=True))
    sittings = []
    for day in range(DAYS + DAYS_TO_LEARN):
        hour = listener.random.choice([_MORNING, _EVENING])
        listener.sit_down(day, hour)
        sittings.append(listener.listen(moods[hour], SONGS_A_SITTING // 2))
    measured = sittings[2 * DAYS_TO_LEARN :]
    return {
        "unwanted": fmean(map(fmean, measured)),
        "before the first wanted": fmean([*sitting, False].index(False) for sitting in measured),
    }


def _absent(listener: Listener) -> Figures:
    """Leaves the room for 20 songs on the third evening. Ten picks before and ten after are compared."""
    (wanted,) = listener.tastes(1)
    for day in range(2):
        listener.sit_down(day)
        listener.listen(wanted)
    listener.sit_down(2)
    before = fmean(listener.listen(wanted, 10))
    meanwhile = fmean(listener.listen(wanted, 20, away=True))
    after = fmean(listener.listen(wanted, 10))
    return {"unwanted": after, "more than before": after - before, "meanwhile": meanwhile}


def _broad(listener: Listener) -> Figures:
    """Wants a label with a fifth of the songs or more, if there is one, and hears 50 songs on each of 20 days."""
    (wanted,) = listener.tastes(1, len(listener.labels) // 5)
    unwanted = []
    for day in range(20):
        listener.sit_down(day)
        unwanted += listener.listen(wanted, 50)
    return {"unwanted": fmean(unwanted), "different songs": len(set(listener.heard))}


def listeners_for(song_count: int) -> dict[str, Callable[[Listener], Figures]]:
    listeners: dict[str, Callable[[Listener], Figures]] = {
        "Another mood each day": _moody,
        "The same, careless": lambda listener: _moody(listener, _SLIPS),
        "Steady": lambda listener: _evenings(listener, listener.tastes(1)),
        "Steady, careless": lambda listener: _evenings(listener, listener.tastes(1), _SLIPS),
        "Changes mood half-way": _changing,
        "Mornings differ from evenings": _habitual,
        "Wants a tenth": _narrow,
        "Leaves the room": _absent,
    }
    return listeners | ({"1,000 songs of one taste": _broad} if song_count >= LARGE_LIBRARY else {})

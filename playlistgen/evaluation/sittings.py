"""Listeners who come back day after day, with playlistgen and with simpler methods."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import product
from random import Random

import numpy as np

from playlistgen.app.library.library import Library
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.training import learn_taste
from playlistgen.domain import Ints
from playlistgen.evaluation.libraries import LabelledSongs, forget_listening, library_from_vectors
from playlistgen.evaluation.listeners import Listener, Radio, listeners_for
from playlistgen.evaluation.results import Report, Tally
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.following import Moment, Sitting
from playlistgen.learn.stations.moods import Moods
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.svm import Examples

SwitchOn = Callable[[int], AbstractContextManager[Radio]]  # from a random seed


def _in_one_mood(
    metric: Metric, earlier: Sequence[Sitting], present: Sitting, seeds: Ints, parameters: Parameters
) -> Moment:
    """Every label is a lasting taste."""
    labels = sum((sitting.labels for sitting in (*earlier, present)), Examples.none())
    everything = np.ones(len(labels.rows), bool)
    moods = Moods(labels, np.zeros(len(everything), np.int64))
    return Moment(metric, moods, everything, labels, 1.0, seeds, parameters)


class StationRadio:
    """Through the public interface alone."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.station = Station.create(library, "Simulated")

    def next_song(self, now: float) -> int:
        self._library.clock = lambda: now
        return self._next_id() - 1

    def _next_id(self) -> int:
        return self.station.upcoming(1)[0].id

    def record(self, song: int, played: bool) -> None:
        self.station.record(self._library.song(song + 1), "played" if played else "skipped")


class WithoutSittings(StationRadio):
    """The same station, but for telling moods apart."""

    def _next_id(self) -> int:
        song_id = self.station.picker(learn=partial(learn_taste, follow=_in_one_mood)).picks(1)[0].song_id
        self._library.offered[self.station.id] = [song_id]
        return song_id


class Shuffle:
    def __init__(self, count: int, random_seed: int) -> None:
        self._songs = range(count)
        self._random = Random(random_seed)
        self._left = list[int]()

    def next_song(self, now: float) -> int:
        self._left = self._left or self._random.sample(self._songs, len(self._songs))
        return self._left.pop()

    def record(self, song: int, played: bool) -> None:
        """It learns nothing."""


@contextmanager
def new_station(kind: type[StationRadio], library: Library, random_seed: int) -> Iterator[Radio]:
    library.random_seed = random_seed
    with library.batch():  # waiting for the disk after every label would be most of the time
        radio = kind(library)
        yield radio
        radio.station.delete()
        forget_listening(library)


def measure_sittings(data: LabelledSongs, seeds: Sequence[int], on_listener: Callable[[str], None]) -> Report:
    """A table for each listener. `on_listener` is given each title as its turn comes."""
    count = len(data.labels)
    report = {}
    with library_from_vectors(data.descriptors, data.facets) as library:
        methods: dict[str, SwitchOn] = {
            "playlistgen": partial(new_station, StationRadio, library),
            "without sittings": partial(new_station, WithoutSittings, library),
            "shuffle": lambda seed: nullcontext(Shuffle(count, seed)),
        }
        for title, listen in listeners_for(count).items():
            on_listener(title)
            tally = Tally()
            for (name, switch_on), seed in product(methods.items(), seeds):
                with switch_on(seed) as radio:
                    tally.add(name, listen(Listener(radio, data.labels, seed)))
            report[title] = tally.table()
    return report

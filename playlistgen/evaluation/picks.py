"""How well "similar songs" and stations stay within a label, by sound alone. Songs are positions in the data."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from playlistgen.app.stations.station import Station
from playlistgen.domain import InputError, fold
from playlistgen.evaluation.libraries import LabelledSongs, forget_listening, library_from_vectors
from playlistgen.evaluation.results import Table, Tally
from playlistgen.store import FOR_EVER

NEIGHBOURS = 5
PICKS = 20
# A smaller label would run out of songs, and force skips on any method.
SMALLEST_LABEL = 25
MOST_SEEDS = 500
OVERALL = "overall"
LISTENERS = ("skips", "careless", "two tastes", "changes mind")
_MISTAKES = 0.1

Session = Generator[int, bool, None]  # gives a song, and is sent whether the listener played it


class Method(NamedTuple):
    similar: Callable[[int], Sequence[int]]  # the nearest NEIGHBOURS
    station: Callable[[Sequence[int]], Session]  # from seeds


def by_same_artist(artists: Sequence[str], seeds: Sequence[int]) -> list[int]:
    """The songs by the seeds' artists, which are too easy to find. Without `artists` there are none."""
    wanted = {fold(artists[seed]) for seed in seeds if artists} - {""}
    return [song for song, artist in enumerate(artists) if fold(artist) in wanted]


@contextmanager
def product(data: LabelledSongs, random_seed: int, artists: Sequence[str] = ()) -> Iterator[Method]:
    with library_from_vectors(data.descriptors, data.facets, random_seed=random_seed) as library, library.batch():
        # In one transaction, since waiting for the disk after every label would be most of the time.
        songs = library.songs()

        @contextmanager
        def without_artists_of(seeds: Sequence[int]) -> Iterator[None]:
            song_ids = [songs[song].id for song in by_same_artist(artists, seeds)]
            library.store.steering.set_rests(dict.fromkeys(song_ids, FOR_EVER))
            try:
                yield
            finally:
                library.store.steering.set_rests(dict.fromkeys(song_ids, 0))

        def similar(seed: int) -> list[int]:
            with without_artists_of([seed]):
                return [near.id - 1 for near in library.similar(songs[seed], NEIGHBOURS)]

        def station(seeds: Sequence[int]) -> Session:
            made = Station.create(library, "Simulated", [songs[seed] for seed in seeds])
            try:
                with without_artists_of(seeds):
                    while upcoming := made.upcoming(1):
                        made.record(upcoming[0], "played" if (yield upcoming[0].id - 1) else "skipped")
                raise InputError("A simulated station ran out of songs by other artists.")
            finally:
                made.delete()
                forget_listening(library)

        yield Method(similar, station)


def shuffle(count: int, random_seed: int, artists: Sequence[str] = ()) -> Method:
    random = Random(random_seed)

    def station(seeds: Sequence[int]) -> Session:
        left_out = {*seeds, *by_same_artist(artists, seeds)}
        for song in random.sample(range(count), count):
            if song not in left_out:
                yield song

    return Method(lambda song: list(islice(station([song]), NEIGHBOURS)), station)


def _unwanted(method: Method, labels: Sequence[str], listener: str, seed: int, other: int, picks: int) -> float:
    """The share of picks that the listener does not want. `other` is a song of their second label."""
    random = Random(seed)
    unwanted = []
    seeds = [seed, other] if listener == "two tastes" else [seed]
    with closing(method.station(seeds)) as session:
        song = next(session)
        for turn in range(picks):
            wanted = [other] if listener == "changes mind" and 2 * turn >= picks else seeds
            unwanted.append(all(labels[song] != labels[each] for each in wanted))
            slips = listener == "careless" and random.random() < _MISTAKES
            song = session.send(unwanted[-1] == slips) if turn + 1 < picks else song
    return fmean(unwanted)


def measure_picks(method: Method, labels: Sequence[str], random_seed: int, listeners: Sequence[str]) -> Table:
    """A row for each label, then one for all songs. Every method meets the same seeds and the same mistakes."""
    sizes = Counter(labels)
    tally = Tally()
    random = Random(random_seed)
    # With no label big enough, stations are shortened to what the largest can fill.
    smallest = min(SMALLEST_LABEL, max(sizes.values()))
    picks = min(PICKS, smallest * PICKS // SMALLEST_LABEL)
    usable = [song for song, label in enumerate(labels) if picks and sizes[label] >= smallest]
    seeds = set(random.sample(usable, min(len(usable), MOST_SEEDS)))
    for song, label in enumerate(labels):
        figures = {"P@5": fmean(labels[near] == label for near in method.similar(song))}
        if song in seeds:
            others = [n for n in usable if labels[n] != label] or [n for n, own in enumerate(labels) if own != label]
            other = random.choice(others)
            figures |= {name: _unwanted(method, labels, name, song, other, picks) for name in listeners}
        for row in (f"{label} ({sizes[label]})", OVERALL):
            tally.add(row, figures)
    return dict(sorted(tally.table().items(), key=lambda item: (item[0] == OVERALL, item[0])))

"""How well "similar songs" and stations stay within a label, by sound alone."""

from collections import Counter
from dataclasses import dataclass
from random import Random
from statistics import fmean

from playlistgen.app.library import Library
from playlistgen.app.station import Station
from playlistgen.domain import Song
from playlistgen.evaluation.libraries import LabelledSongs, library_from_vectors

NEIGHBOURS = 5
PICKS = 20
# A smaller label would run out of songs, and force skips on any method.
SMALLEST_LABEL = 25
MOST_SEEDS = 500


@dataclass(frozen=True)
class Figures:
    label: str
    songs: int
    precision: float  # the share of a song's five nearest that have its label
    precision_by_chance: float
    skips: float | None  # the share of a station's picks that a simulated listener skips
    skips_on_shuffle: float | None


def _skip_share(library: Library, seed: Song, label_of: dict[int, str], picks: int) -> float:
    """The simulated listener plays what has the seed's label and skips the rest."""
    station = Station.create(library, f"From {seed.id}", [seed])
    skipped = []
    for _ in range(picks):
        (song,) = station.upcoming(1)
        skipped.append(label_of[song.id] != label_of[seed.id])
        station.record(song, "skipped" if skipped[-1] else "played")
    return fmean(skipped)


def measure_picks(data: LabelledSongs, random_seed: int = 0) -> list[Figures]:
    """A row for each label, then one for all songs."""
    sizes = Counter(data.labels)
    label_of = dict(enumerate(data.labels, 1))
    # With no label big enough, stations are shortened to what the largest can fill.
    smallest = min(SMALLEST_LABEL, max(sizes.values()))
    picks = min(PICKS, smallest * PICKS // SMALLEST_LABEL) if smallest > 1 else 0
    with library_from_vectors(data.descriptors, data.facets, random_seed=random_seed) as library:
        songs = library.songs()
        precision = {
            song.id: fmean(label_of[near.id] == label_of[song.id] for near in library.similar(song, NEIGHBOURS))
            for song in songs
        }
        seeds = [song for song in songs if picks and sizes[label_of[song.id]] >= smallest]
        seeds = Random(random_seed).sample(seeds, min(len(seeds), MOST_SEEDS))
        skips = {seed.id: _skip_share(library, seed, label_of, picks) for seed in seeds}

    def row(name: str, ids: list[int]) -> Figures:
        chance = {id_: (sizes[label_of[id_]] - 1) / (len(label_of) - 1) for id_ in ids}
        seeded = [id_ for id_ in ids if id_ in skips]
        return Figures(
            name,
            len(ids),
            fmean(precision[id_] for id_ in ids),
            fmean(chance.values()),
            fmean(skips[id_] for id_ in seeded) if seeded else None,
            fmean(1 - chance[id_] for id_ in seeded) if seeded else None,
        )

    rows = [row(label, [id_ for id_ in label_of if label_of[id_] == label]) for label in sorted(sizes)]
    return [*rows, row("overall", list(label_of))]

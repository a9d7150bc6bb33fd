"""Making a playlist of a given length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playlistgen.app.library import Library
from playlistgen.app.programme import Programme
from playlistgen.app.taste import Evidence, Taste
from playlistgen.domain import InputError, Song

DEFAULT_COUNT = 25
MOST_SONGS = 10_000


@dataclass(frozen=True)
class Length:
    """A number of songs, or of minutes."""

    count: int | None = None
    minutes: float | None = None

    def enough(self, shortest_seconds: float) -> int:
        """A number of songs that is sure to fill it."""
        if self.minutes is None:
            return self.count or DEFAULT_COUNT
        return min(MOST_SONGS, int(self.minutes * 60 / max(shortest_seconds, 1)) + 1)

    def fit(self, durations: Sequence[float]) -> int:
        """How many of these songs, taken in order, come closest."""
        if self.minutes is None or not len(durations):
            return min(len(durations), self.count or DEFAULT_COUNT)
        return int(np.abs(np.cumsum(durations) - self.minutes * 60).argmin()) + 1


def from_seeds(library: Library, seeds: Sequence[Song], length: Length, search: str = "") -> list[Song]:
    """The seeds, then what a station would play from them. Nothing is stored."""
    catalog = library.catalog()
    for seed in seeds:
        if not catalog.teachable[catalog.rows([seed.id])].any():
            cause = seed.reason or ("it is kept out" if seed.status == "ready" else "it is not analysed yet")
            raise InputError(f"“{seed.title}” cannot seed a playlist: {cause}.")
    seed_ids = list(dict.fromkeys(seed.id for seed in seeds))
    taste = Taste(catalog, catalog.metric, Evidence(dict.fromkeys(seed_ids, 0.0)), 0.0, library.random_seed)
    scope = library.scope(catalog, search) & catalog.suggestable
    programme = Programme(catalog, taste, scope, seed_ids, [], 0, 0.0, library.random_seed)
    picks = programme.picks(length.enough(float(catalog.durations[scope].min(initial=600))))
    songs = library.songs_by_id([*seed_ids, *(pick.song_id for pick in picks)])
    return songs[: length.fit([song.duration for song in songs])]

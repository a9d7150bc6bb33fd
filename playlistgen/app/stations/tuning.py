"""Tuning a station: rounds of a few songs, each marked as like, unlike, or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from playlistgen.app.stations.station import Station
from playlistgen.domain import Label, Occasion, Song
from playlistgen.learn.sampling import smallest
from playlistgen.learn.stations.active_learning import DIVERSITY, most_informative

OFFERED = 6
_BEST = 20


@dataclass(frozen=True)
class Round:
    offered: list[Song]
    best: list[Song]  # of the songs without a verdict
    marked: list[tuple[Song, Label]]  # newest first
    first: bool


def next_round(station: Station, count: int = OFFERED, diversity: float = DIVERSITY) -> Round:
    library = station.library
    picker = station.lasting_picker()
    catalog = picker.catalog
    taste = picker.taste
    verdicts: dict[int, Label] = {}
    for verdict in library.store.verdicts.given(station.id):
        verdicts.setdefault(verdict.song_id, verdict.label or Label.LIKED)
    asked = library.store.verdicts.marked_songs(station.id)
    wants_any = len(taste.examples.accepted) > 0
    unjudged = catalog.suggestable & picker.scope & ~catalog.copies([*picker.seed_ids, *verdicts])
    unasked = catalog.one_copy_each(np.flatnonzero(unjudged & ~catalog.copies(asked)))
    if asked and wants_any:
        offered = most_informative(taste.metric, taste.scores, unasked, count, diversity)
    else:  # there is no boundary yet
        offered = catalog.sample(unasked, count, picker.random_seed + 1)
    ranked = catalog.one_copy_each(np.flatnonzero(unjudged & wants_any))
    best = ranked[smallest(-taste.scores[ranked], _BEST)]
    return Round(
        offered=library.songs_by_id(catalog.ids[offered]),
        best=library.songs_by_id(catalog.ids[best]),
        marked=[(song, verdicts[song.id]) for song in library.songs_by_id(verdicts)],
        first=not asked,
    )


def mark_songs(station: Station, marks: Mapping[Song, Label | None]) -> None:
    """None withdraws a mark. Either way the song is not offered again."""
    with station.library.store.transaction():
        for song, label in marks.items():
            station.withdraw_verdict(song)
            station.judge(song, label, Occasion.MARKED)


def end_round(station: Station, songs: list[Song]) -> None:
    """Ends a round: the songs left unmarked teach nothing."""
    with station.library.store.transaction():
        mark_songs(station, {song: None for song in songs if not station.verdict(song)})

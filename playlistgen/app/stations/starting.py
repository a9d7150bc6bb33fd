"""Stations that are started from songs or words. They name themselves, and stay among the recent ones unless kept."""

from collections.abc import Sequence

from playlistgen.app.library.library import Library
from playlistgen.app.library.names import LONGEST_NAME, unused_name
from playlistgen.app.stations.station import Station, station_wish
from playlistgen.app.wishes.answer import ask
from playlistgen.domain import Song, Status, fold, one_line

MOST_SEEDS = 500


def usable_seeds(library: Library, song_ids: Sequence[int]) -> list[Song]:
    """An even spread of the songs that can be seeds. If none can, the first, so that its refusal gives the reason."""
    kept_out = library.kept_out_ids()
    ids = [id_ for id_ in dict.fromkeys(song_ids) if id_ not in kept_out]
    songs = library.songs_by_id(ids[:: max(1, -(-len(ids) // MOST_SEEDS))])
    usable = [song for song in songs if song.status not in (Status.UNANALYSABLE, Status.FAILED)]
    return usable or [library.song(id_) for id_ in song_ids[:1]]


def _started(station: Station, keep: bool) -> Station:
    station.configure(passing_since=0 if keep else max(station.library.now(), 1))
    return station


def station_from_seeds(library: Library, seeds: Sequence[Song], name: str = "", keep: bool = True) -> Station:
    """The station with just these seeds, or a new one."""
    for station in Station.all(library)[1:]:
        if seeds and set(library.store.stations.seeds(station.id)) == {seed.id for seed in seeds}:
            return _started(station, keep or not station.options.passing_since)
    with library.batch():
        name = unused_name(name or f"Like {seeds[0].title}", library.store.stations.named)
        return _started(Station.create(library, name, seeds), keep)


def station_from_words(library: Library, words: str, keep: bool = True) -> Station:
    """The station with that wish, or a new one."""
    wish = ask(library, words).wish
    kept_to = station_wish(library, wish)
    for station in Station.all(library)[1:]:
        if fold(station.options.words) == fold(kept_to):
            return _started(station, keep or not station.options.passing_since)
    name = (wish.understood or one_line(words)).replace('"', "")[:LONGEST_NAME]
    with library.batch():
        station = Station.create(library, unused_name(name[:1].upper() + name[1:], library.store.stations.named))
        library.store.stations.change_options(station.id, {"words": kept_to})
        return _started(station, keep)


def kept_and_recent(library: Library) -> tuple[list[Station], list[Station]]:
    """The recent ones are the latest first."""
    times = {station: station.options.passing_since for station in Station.all(library)}
    recent = sorted(filter(times.get, times), key=lambda station: (times[station], station.id), reverse=True)
    return [station for station, time in times.items() if not time], recent

"""What is to go on a device, in the order of its claims to the room."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

import numpy as np

from playlistgen.app.devices.device import Device
from playlistgen.app.library.library import Library
from playlistgen.app.mixes.fondness import fondness_of
from playlistgen.app.mixes.renewing import todays_mixes
from playlistgen.app.playlists.generate import Length, playlist_from_station
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import LIKED_SONGS, live_song_ids
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.stations.station import Station
from playlistgen.domain import InputError, Song

_STAYING_LEAD = 0.3  # in log odds, of a song that is there already, so that a sync changes little


class Part(NamedTuple):
    key: str  # the same at every sync; empty for songs that get no playlist
    name: str
    songs: list[Song] | None  # None if they cannot be chosen at the moment
    is_mix: bool = False


def by_claim(parts: Sequence[Part]) -> Iterator[Song]:
    """The mixes take turns, so that on a small device each has some songs."""
    for is_mix, own in groupby(parts, lambda part: part.is_mix):
        lists = [part.songs or [] for part in own]
        yield from filter(None, chain.from_iterable(zip_longest(*lists) if is_mix else lists))


def _of_station(station: Station, hours: float) -> list[Song] | None:
    try:
        return playlist_from_station(station, Length(minutes=60 * hours))
    except InputError:
        return None


def parts_of(library: Library, device: Device) -> Iterator[Part]:
    """Playlists, shelves and stations that have been deleted are passed over."""
    for playlist in (Playlist(library, id_) for id_ in device.playlists):
        if name := playlist.name:
            yield Part(f"playlist {playlist.id} {name}", name, playlist.songs)
    if device.liked:
        yield Part("liked", "Liked songs", library.songs_by_id(live_song_ids(library, LIKED_SONGS)))
    shelves = Shelves(library)
    tree = shelves.tree()
    for path in (tree.path(id_) for id_ in device.shelves if id_ in tree.shelves):
        yield Part(f"shelf {path}", path.replace("/", " - "), shelves.songs_on(path, suggested=True))
    yield Part("", "", library.songs_by_id(library.shown_ids(device.song_ids)))
    for mix in todays_mixes(library) if device.mixes else ():
        yield Part(mix.subject, mix.name, library.songs_by_id(mix.song_ids), is_mix=True)
    for station in (Station(library, id_) for id_ in device.stations):
        if station.exists:
            yield Part(f"station {station.name}", station.name, _of_station(station, device.hours))


def likeliest(library: Library, there: Collection[int], seconds: float) -> list[Song]:
    """The songs that the listener is likeliest to want, for so long."""
    picker = Station.my_mix(library).lasting_picker()
    catalog = picker.catalog
    fond = fondness_of(library, catalog)
    rows = np.flatnonzero(catalog.suggestable & picker.scope & ~fond.unwanted)
    chances = picker.chances(rows).clip(1e-6, 1 - 1e-6)
    scores = np.log(chances / (1 - chances)) + np.log1p(fond.warmth[rows]) + _STAYING_LEAD * catalog.mask(there)[rows]
    rows = catalog.one_copy_each(rows[np.argsort(-scores, kind="stable")])
    return library.songs_by_id(catalog.ids[rows[: 1 + np.searchsorted(np.cumsum(catalog.durations[rows]), seconds)]])

"""Writing the file."""

import math
import os
from collections import defaultdict
from pathlib import Path, PurePath
from urllib.parse import quote

from playlistgen.app.archive import format
from playlistgen.app.library import Library
from playlistgen.app.shelves import ShelfTree
from playlistgen.app.stations import Station
from playlistgen.domain import InputError, Learning, NotFoundError, shown_path
from playlistgen.files.playlist_writing import replacing
from playlistgen.store import TOP, Store


def _quoted(path: str | PurePath) -> str:
    return quote(os.fsencode(PurePath(path).as_posix()), safe="/ :()&',")


def _station(station: Station) -> format.StationRecord:
    seeds = station.library.store.stations.seeds(station.id)
    options = station.options
    return format.StationRecord(
        station.name,
        [format.SeedRecord(*seed) for seed in seeds.items()],
        options.adventure,
        Learning(options.learning),
        options.search,
        options.own_weights,
    )


def _shelves(store: Store) -> list[format.CollectionRecord]:
    tree = ShelfTree(store.shelves.tree())
    songs = defaultdict(list)
    for song_id, shelf in store.shelves.filed().items():
        songs[shelf].append(song_id)
    return [format.CollectionRecord(tree.path(shelf), songs[shelf]) for shelf in tree.under(TOP) if shelf != TOP]


def _map(store: Store) -> format.MapRecord | None:
    step = store.maps.step()
    space = step and store.descriptors.space(store.maps.layout(step.layout_id).space_id)
    if not step or not space:
        return None
    return format.MapRecord(
        space.descriptor_version,
        space.fitted_on,
        space.mean.tolist(),
        space.spread.tolist(),
        [
            format.CellRecord(cell.place, cell.region, cell.by_hand, cell.prototype.tolist(), list(cell.anchors))
            for cell in store.maps.cells(step.layout_id)
        ],
        [format.PinRecord([*p.song_ids], p.cell, [*p.companions], [*p.away_from], [*p.held]) for p in step.pins],
        step.weights.tolist(),
        step.start.tolist(),
        dict(step.names),
    )


def gather(library: Library) -> format.Archive:
    store = library.store
    with store.snapshot():
        stations = store.stations.names()
        kept_out = library.kept_out
        return format.Archive(
            "playlistgen",
            format.VERSION,
            [format.SongRecord(s.id, _quoted(s.folder), _quoted(s.relative), *s[3:]) for s in store.songs.identities()],
            [_station(station) for station in Station.all(library)],
            [format.ListenRecord(stations.get(station_id), *rest) for station_id, *rest in store.listens.everything()],
            [format.RestRecord(id_, None if math.isinf(until) else until) for id_, until in library.resting().items()],
            [format.BookmarkRecord(*mark) for mark in store.playback.bookmarks().items()],
            [
                format.CollectionRecord(name, store.playlists.song_ids(id_))
                for id_, name in store.playlists.names().items()
            ],
            _shelves(store),
            store.settings.get("boldness"),
            format.KeptOutRecord(
                list(map(_quoted, kept_out.folders)), list(kept_out.genres), kept_out.longer_than_minutes
            ),
            _map(store),
        )


def export_library(library: Library, path: Path) -> None:
    if path.suffix.lower() != ".json":  # so that a slip never overwrites a song or the library
        raise InputError(f"The name of an export must end in .json, and {shown_path(path.name)} does not.")
    if not path.parent.is_dir():
        raise NotFoundError(f"There is no folder at {shown_path(path.parent)}.")
    with replacing(path) as file:
        file.write(format.encode(gather(library)))

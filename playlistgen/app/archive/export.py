"""Writing the file."""

import math
import os
from collections import defaultdict
from pathlib import Path, PurePath
from urllib.parse import quote

from playlistgen.app.archive import format
from playlistgen.app.library import Library
from playlistgen.app.playlists import Playlist
from playlistgen.app.shelves import ShelfTree
from playlistgen.app.stations import Station
from playlistgen.domain import Excuse, InputError, Label, Learning, NotFoundError, one_line, shown_path
from playlistgen.files.playlist_writing import replacing
from playlistgen.store import TOP, Scaling, Store


def _quoted(path: str | PurePath) -> str:
    return quote(os.fsencode(PurePath(path).as_posix()), safe="/ :()&',")


def _in_file(song_id: int) -> int:
    """The file has no negative ids, so those of awaited songs count down from its highest."""
    return song_id % format.HIGHEST_NUMBER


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


def _songs(store: Store) -> list[format.SongRecord]:
    """A stand-in is written as the song that it waits for. Awaited songs without one follow."""
    awaited = {song.identity.id: song.identity for song in store.awaited.all()}
    songs = [awaited.pop(song.id, song) for song in store.songs.identities()]
    added = store.finder.values("added")
    return [
        format.SongRecord(
            _in_file(song.id), _quoted(song.folder), _quoted(song.relative), *song[3:], added=added.get(song.id)
        )
        for song in (*songs, *awaited.values())
    ]


def _listens(store: Store) -> list[format.ListenRecord]:
    names = store.stations.names()
    return [
        format.ListenRecord(
            names.get(row.station_id or 0),
            row.song_id,
            row.at,
            row.ending,
            row.heard,
            row.duration,
            Label(row.label) if row.label else None,
            row.unattended,
            row.judged_at,
            Excuse(row.excuse) if row.excuse else None,
        )
        for row in store.history.everything()
    ]


def _corrections(store: Store) -> list[format.CorrectionRecord]:
    return [
        format.CorrectionRecord(song_id, {name: str(each.value or "") for name, each in own.items()})
        for song_id, own in store.tags.corrections().items()
    ]


def _imports(store: Store) -> list[format.ImportRecord]:
    """What holds of each source."""
    players = {row.source: row.player for row in store.ratings.imports()}
    return [
        format.ImportRecord(
            source,
            player,
            [format.ImportedRecord(id_, *use) for id_, use in store.ratings.imported_from(source).items()],
        )
        for source, player in players.items()
    ]


def _rejections(store: Store) -> list[format.CollectionRecord]:
    tree = ShelfTree(store.shelves.tree())
    songs = defaultdict(list)
    for song_id, shelf in sorted(store.shelves.rejections()):
        songs[shelf].append(song_id)
    return [format.CollectionRecord(tree.path(shelf), song_ids) for shelf, song_ids in songs.items()]


def _scaling(scaling: Scaling) -> format.ScalingRecord:
    source = scaling.source
    facets = [(facet.name, facet.size) for facet in source.facets]
    return format.ScalingRecord(
        source.name, source.version, facets, scaling.fitted_on, scaling.mean.tolist(), scaling.spread.tolist()
    )


def _map(store: Store) -> format.MapRecord | None:
    state = store.maps.state()
    if not state:
        return None
    space = store.descriptors.space(store.maps.layout(state.layout_id).space_id)
    similarity = store.similarity.state()
    tree = ShelfTree(store.shelves.tree())
    return format.MapRecord(
        cells=[
            format.CellRecord(
                cell.place,
                cell.region,
                cell.by_hand,
                cell.prototype.tolist() if space else [],
                list(map(_in_file, cell.anchors)),
            )
            for cell in store.maps.cells(state.layout_id)
        ],
        pins=[
            format.PinRecord(
                list(pin.song_ids),
                pin.target,
                list(map(_in_file, pin.companions)),
                list(pin.away_from),
                list(map(_in_file, pin.held)),
                pin.apart_from > 0,
            )
            for pin in similarity.judgements
        ],
        weights=similarity.weights,
        start=similarity.start,
        region_names=dict(state.names),
        scalings=[_scaling(scaling) for scaling in space.scalings] if space else [],
        plots=[
            format.PlotRecord(
                plot.place, tree.path(plot.shelf), list(map(_in_file, plot.anchors)), list(map(_in_file, plot.seated))
            )
            for plot in state.plots
            if plot.shelf in tree.shelves
        ],
        unit_length=bool(space and space.unit_length),
    )


def gather(library: Library) -> format.Archive:
    store = library.store
    with store.snapshot():
        kept_out = library.kept_out
        rests = library.resting()
        playlists = store.playlists.names()
        return format.Archive(
            format="playlistgen",
            version=format.VERSION,
            songs=_songs(store),
            stations=[_station(station) for station in Station.all(library)],
            listens=_listens(store),
            rests=[format.RestRecord(id_, None if math.isinf(until) else until) for id_, until in rests.items()],
            bookmarks=[format.BookmarkRecord(*mark) for mark in store.playback.bookmarks().items()],
            playlists=[
                format.PlaylistRecord(name, store.playlists.song_ids(id_), Playlist(library, id_).recipe)
                for id_, name in playlists.items()
            ],
            shelves=_shelves(store),
            boldness=store.settings.get("boldness"),
            kept_out=format.KeptOutRecord(
                [_quoted(folder) for folder in kept_out.folders],
                [one_line(genre) for genre in kept_out.genres],
                kept_out.longer_than_minutes,
                kept_out.speech,
            ),
            map=_map(store),
            rejections=_rejections(store),
            weights={} if store.maps.state() else store.similarity.weights(),
            ratings=[format.RatingRecord(*rating) for rating in store.ratings.own().items()],
            corrections=_corrections(store),
            imports=_imports(store),
        )


def export_library(library: Library, path: Path) -> None:
    if path.suffix.lower() != ".json":  # so that a slip never overwrites a song or the library
        raise InputError(f"The name of an export must end in .json, and {shown_path(path.name)} does not.")
    if not path.parent.is_dir():
        raise NotFoundError(f"There is no folder at {shown_path(path.parent)}.")
    with replacing(path) as file:
        file.write(format.encode(gather(library)))

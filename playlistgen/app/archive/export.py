"""Writing the file."""

import json
import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from urllib.parse import quote

import msgspec

from playlistgen.app.archive import format
from playlistgen.app.archive.groups import map_record, refusal_records, shelf_records
from playlistgen.app.library.library import Library
from playlistgen.app.playlists.moving_in import MadePlaylist
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.recordings.logs import LOG
from playlistgen.app.stations.station import Station
from playlistgen.domain import Excuse, InputError, Label, Learning, NotFoundError, one_line, replacing, shown_path
from playlistgen.store import Store


def _quoted(path: str | PurePath) -> str:
    return quote(os.fsencode(PurePath(path).as_posix()), safe="/ :()&',")


def _station(station: Station) -> format.StationRecord:
    seeds = station.library.store.stations.seeds_as_stored(station.id)
    options = station.options
    return format.StationRecord(
        station.name,
        [format.SeedRecord(*seed) for seed in seeds.items()],
        options.adventure,
        Learning(options.learning),
        options.search,
        options.own_weights,
        station.library.store.stations.turn(station.id),
        options.words,
        options.passing_since,
    )


def _songs(store: Store) -> Iterator[format.SongRecord]:
    songs = list(store.songs.for_export())
    taught = store.recordings.taught(song.id for song in songs)
    for song in songs:
        path = PurePath(os.fsdecode(song.path))
        folder = PurePath(os.fsdecode(song.folder))
        folder = folder if path.is_relative_to(folder) else path.parent
        in_file = json.loads(song.file_tags or "{}")
        yield format.SongRecord(
            song.id,
            _quoted(folder),
            _quoted(path.relative_to(folder)),
            *(song.fingerprint, song.title, song.artist, song.album, song.duration, song.start, song.end),
            added=song.listed_at,
            file_tags={name: in_file[name] for name in ("title", "artist", "album") if name in in_file},
            hidden=bool(song.hidden),
            file=song.file_id,
            sketch=store.identities.sketch(song.id) if song.id in taught else b"",
        )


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
            Label(row.own_label) if row.own_label else None,
            row.source,
        )
        for row in store.history.everything()
    ]


def _waiting(store: Store) -> list[format.WaitingRecord]:
    tracks = store.logs.waiting_tracks()
    records = {track: format.WaitingRecord(*track, []) for track in tracks}
    for listen, _ in store.logs.waiting(tracks):
        records[listen.track].listens.append((listen.at, listen.source, listen.heard, listen.ended))
    return list(records.values())


def _corrections(store: Store) -> list[format.CorrectionRecord]:
    return [
        format.CorrectionRecord(song_id, {name: str(value or "") for name, value in own.items()})
        for song_id, own in store.tags.corrections_as_stored().items()
    ]


def _imports(store: Store) -> Iterator[format.ImportRecord]:
    names = store.playlists.names()
    for row in (row for row in store.imports.all() if row.source != LOG):
        songs = [format.ImportedRecord(song_id, *use, item=item) for song_id, item, use in store.imports.items(row.id)]
        playlists = [
            format.MadeRecord(made.name, names.get(made.id), made.song_ids, made.before)
            for made in msgspec.convert(row.playlists, list[MadePlaylist])
        ]
        yield format.ImportRecord(row.source, row.player, songs, row.digest, row.lineage, playlists)


def gather(library: Library) -> format.Archive:
    store = library.store
    with store.snapshot():
        kept_out = library.kept_out
        rests = store.steering.rests(store.now())
        playlists = store.playlists.names()
        return format.Archive(
            format="playlistgen",
            version=format.VERSION,
            songs=list(_songs(store)),
            stations=[_station(station) for station in Station.all(library)],
            listens=_listens(store),
            rests=[format.RestRecord(id_, None if math.isinf(until) else until) for id_, until in rests.items()],
            bookmarks=[format.BookmarkRecord(*mark) for mark in store.playback.bookmarks().items()],
            playlists=[
                format.PlaylistRecord(name, store.playlists.entries(id_), Playlist(library, id_).recipe)
                for id_, name in playlists.items()
            ],
            shelves=shelf_records(store),
            boldness=store.settings.get("boldness"),
            kept_out=format.KeptOutRecord(
                [_quoted(folder) for folder in kept_out.folders],
                [one_line(genre) for genre in kept_out.genres],
                kept_out.longer_than_minutes,
                kept_out.speech,
            ),
            map=(saved_map := map_record(store)),
            rejections=refusal_records(store),
            weights={} if saved_map else store.similarity.weights().learned,
            ratings=[format.RatingRecord(*rating) for rating in store.ratings.own()],
            corrections=_corrections(store),
            imports=list(_imports(store)),
            unloved=store.ratings.unloved(),
            links=[format.LinkRecord(link.pair, *link[2:]) for link in store.recordings.links()],
            old_encoding=store.settings.get("old encoding"),
            whole_works=store.settings.get("whole works"),
            waiting=_waiting(store),
        )


def export_library(library: Library, path: Path) -> None:
    if path.suffix.lower() != ".json":  # so that a slip never overwrites a song or the library
        raise InputError(f"The name of an export must end in .json, and {shown_path(path.name)} does not.")
    if not path.parent.is_dir():
        raise NotFoundError(f"There is no folder at {shown_path(path.parent)}.")
    with replacing(path) as file:
        file.write(format.encode(gather(library)))

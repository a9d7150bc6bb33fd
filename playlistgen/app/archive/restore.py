"""Adding what an export holds to a library. Restoring twice adds nothing.

What was set on this computer stands, but for the map: there is only one, and its undo brings the earlier one back.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from playlistgen.app.archive import format
from playlistgen.app.catalog import KeptOut
from playlistgen.app.library import Library, clean_name
from playlistgen.app.playlists import Playlist
from playlistgen.app.scanning import add_offline, match
from playlistgen.app.shelves import ShelfTree, names_in
from playlistgen.app.stations import Station
from playlistgen.audio.features.facets import DESCRIPTOR_VERSION, FACETS
from playlistgen.domain import InputError, Topic, counted, one_line, shown_path, unquoted_path
from playlistgen.store import FOR_EVER, Cell, Identity, Layout, Pin, Step, StoredSpace


@dataclass(frozen=True)
class Restored:
    found: int
    offline: int
    pins_replaced: bool

    def __str__(self) -> str:
        rest = f" {self.offline:,} more with a history are kept as offline until you add their folder."
        pins = " The file's map has taken the place of yours; Undo on the map brings yours back."
        return f"Restored. {counted(self.found, 'song')} found." + rest * bool(self.offline) + pins * self.pins_replaced


def _taught(archive: format.Archive) -> set[int]:
    singles: Iterable[format.ListenRecord | format.RestRecord | format.BookmarkRecord | format.SeedRecord] = (
        *archive.listens,
        *archive.rests,
        *archive.bookmarks,
        *(seed for station in archive.stations for seed in station.seeds),
    )
    lists: Iterable[format.CollectionRecord | format.PinRecord] = (
        *archive.playlists,
        *archive.shelves,
        *(archive.map.pins if archive.map else ()),
    )
    return {record.song for record in singles} | {id_ for record in lists for id_ in record.songs}


def restore_library(library: Library, path: Path) -> Restored:
    archive = format.read_archive(path)
    store = library.store
    theirs = [identity(song) for song in archive.songs]
    taught = _taught(archive)
    if unknown := taught - {song.id for song in theirs}:
        raise InputError(f"{shown_path(path)} speaks of song {min(unknown)}, but does not list it.")
    found = match(sorted(theirs, key=lambda song: song.id not in taught), store.songs.identities())
    # A file is known again by its whole length, so all of its tracks are kept if one is.
    files = {song[1:3] for song in theirs if song.id in taught and song.id not in found}
    pinned = _pins(library)
    with store.transaction():
        ids = {id_: song.id for id_, song in found.items()}
        ids |= add_offline(store, [song for song in theirs if song[1:3] in files and song.id not in found])
        _stations(library, archive, ids)
        for rest in archive.rests:
            store.steering.rest(ids[rest.song], FOR_EVER if rest.until is None else rest.until)
        for mark in archive.bookmarks:
            store.playback.set_bookmark(ids[mark.song], store.playback.bookmark(ids[mark.song]) or mark.position)
        _playlists(library, archive.playlists, ids)
        _shelves(library, archive, ids)
        _kept_out(library, archive.kept_out, [(song, found[song.id]) for song in theirs if song.id in found])
        if archive.map and (archive.map.pins or archive.map.region_names):
            _map(library, archive.map, ids)
    return Restored(len(found), len(ids) - len(found), bool(pinned) and pinned != _pins(library))


def _pins(library: Library) -> Sequence[Pin]:
    step = library.store.maps.step()
    return step.pins if step else ()


def _stations(library: Library, archive: format.Archive, ids: dict[int, int]) -> None:
    table = library.store.stations
    numbers = {}
    for saved in archive.stations:
        name = clean_name(saved.name, "station")
        number = numbers[saved.name] = table.named(name) or table.add(name)
        if not table.options(number):  # what was set on this computer stands
            Station(library, number).configure(
                adventure=saved.adventure, learning=saved.learning, search=saved.search, own_weights=saved.own_weights
            )
        table.add_seeds(number, {ids[seed.song]: seed.added_at for seed in saved.seeds})
    library.store.listens.merge(
        (numbers.get(n.station or ""), ids[n.song], n.started_at, n.ending, n.heard, n.duration, n.label, n.unattended)
        for n in archive.listens
    )


def _playlists(library: Library, playlists: Sequence[format.CollectionRecord], ids: dict[int, int]) -> None:
    there = [(playlist.name, playlist.song_ids) for playlist in Playlist.all(library)]
    for saved in playlists:
        song_ids = [ids[id_] for id_ in saved.songs]
        if not any(songs == song_ids and saved.name in (name, name.rpartition(" ")[0]) for name, songs in there):
            Playlist.create(library, saved.name, song_ids, renumber=True)


def _shelves(library: Library, archive: format.Archive, ids: dict[int, int]) -> None:
    table = library.store.shelves
    tree = ShelfTree(table.tree(), table.last_id())
    filed = table.filed()
    moves = dict[int, int]()
    for saved in archive.shelves:
        shelf = tree.make(names_in(saved.name))
        moves |= {ids[id_]: shelf for id_ in saved.songs if ids[id_] not in filed}
    table.save(tree.shelves, moves)
    if archive.boldness is not None and library.store.settings.get("boldness") is None:
        library.store.settings.set("boldness", archive.boldness, topic=Topic.SHELVES)


def _kept_out(library: Library, saved: format.KeptOutRecord, pairs: Sequence[tuple[Identity, Identity]]) -> None:
    def here(folder: str) -> str:
        """A folder is where its songs are now."""
        for theirs, ours in pairs:
            if (old := f"{theirs.folder.rstrip('/')}/{theirs.relative}").startswith(folder.rstrip("/") + "/"):
                below = PurePosixPath(old).relative_to(folder).parts
                if (new := Path(ours.folder, ours.relative)).parts[-len(below) : -1] == below[:-1]:
                    return str(new.parents[len(below) - 1])
        return folder

    own = library.kept_out
    folders = dict.fromkeys([*own.folders, *(here(unquoted(folder)) for folder in saved.folders)])
    genres = dict.fromkeys([*own.genres, *map(one_line, saved.genres)])
    limit = (saved if own.longer_than_minutes == KeptOut().longer_than_minutes else own).longer_than_minutes
    library.keep_out(KeptOut(tuple(folders), tuple(genres), limit))


def _map(library: Library, saved: format.MapRecord, ids: dict[int, int]) -> None:
    """The map comes back cell for cell, in its own scaling. One from another descriptor is learned again."""

    def known(song_ids: list[int]) -> list[int]:
        return [ids[id_] for id_ in song_ids if id_ in ids]

    store = library.store
    pins = [Pin(known(p.songs), p.cell, known(p.companions), p.away_from, known(p.held)) for p in saved.pins]
    names = {region: one_line(name) for region, name in saved.region_names.items()}
    if (step := store.maps.step()) and (step.pins, step.names) == (pins, names):
        return
    space = None
    if (saved.descriptor_version, len(saved.mean)) == (DESCRIPTOR_VERSION, sum(facet.size for facet in FACETS)):
        mean, spread = np.array([saved.mean, saved.spread], np.float32)
        store.descriptors.save_space(StoredSpace(0, DESCRIPTOR_VERSION, FACETS, saved.fitted_on, True, mean, spread))
        space = store.descriptors.space()
    cells = [
        Cell(n, c.place, c.region, c.by_hand, np.array(c.prototype, np.float32), [ids.get(id_, 0) for id_ in c.songs])
        for n, c in enumerate(saved.cells)
    ]
    layout_id = store.maps.save_layout(Layout(0, space.id if space else 0, False, max(ids.values(), default=0)), cells)
    weights = np.array(saved.weights, np.float32)
    start = np.array(saved.start, np.float32)
    store.maps.push(Step(layout_id, weights, start, pins, names))


def unquoted(path: str) -> str:
    return unquoted_path(path).replace("\0", "")


def identity(song: format.SongRecord) -> Identity:
    title, artist, album = map(one_line, (song.title, song.artist, song.album))
    return Identity(
        song.id, unquoted(song.folder), unquoted(song.path), song.fingerprint, title, artist, album,
        song.duration, song.start, song.end,
    )  # fmt: skip

"""Adding what an export holds to a library. Restoring twice adds nothing, even if things were renamed in between.

Songs whose files are not here become offline songs, as if they had gone missing, so the same joining follows whether
the music is scanned before the restore or after it. What was set on this computer stands, except the map: there is
only one, and its undo brings the earlier one back.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import structs

from playlistgen.app.archive import format
from playlistgen.app.archive.groups import named_weights, restore_map, restore_shelves
from playlistgen.app.archive.restore_parts import (
    restore_corrections,
    restore_imports,
    restore_playlists,
    restore_ratings,
)
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.library.library import Library
from playlistgen.app.library.names import clean_name
from playlistgen.app.playlists.recipes import LiveRule
from playlistgen.app.recordings.folder_rules import follow_folders
from playlistgen.app.recordings.joining import Joiner, add_unseen_song, change_links
from playlistgen.app.recordings.logs import adopt_waiting, keep_waiting, without_echoes
from playlistgen.app.recordings.matcher import Matcher, Signs
from playlistgen.app.stations.station import Station
from playlistgen.domain import (
    Identity,
    InputError,
    Link,
    LinkKind,
    LoggedListen,
    LoggedTrack,
    Tags,
    Topic,
    counted,
    one_line,
    shown_path,
    unquoted_path,
)
from playlistgen.files.text import LONGEST_TAG
from playlistgen.store import (
    FOR_EVER,
    MOST_CANDIDATES,
    HistoryRow,
    Store,
    search_before_shelves,
    search_from_first_release,
)

SongIds = dict[int, int]  # ours, by the file's


def unquoted(path: str) -> str:
    return unquoted_path(path).replace("\0", "")


def _path(song: format.SongRecord) -> str:
    """Empty for a song that another player only streamed."""
    return unquoted(f"{song.folder.rstrip('/')}/{song.path}") if song.path != "." else ""


def _tags(song: format.SongRecord, corrected: Collection[str]) -> Tags:
    """As in its file. Version 2 does not say what a corrected tag was."""
    shown = {"title": song.title, "artist": song.artist, "album": song.album}
    in_file = [song.file_tags.get(name, "" if name in corrected else text) for name, text in shown.items()]
    title, artist, album = (one_line(text)[:LONGEST_TAG] for text in in_file)
    return Tags(title, song.duration, artist, album, start=song.start, end=song.end)


def _is_its_file(wanted: Identity, signs: Signs) -> bool:
    if signs.whole_file:
        return False
    never_read = not (wanted.fingerprint or signs.song.fingerprint)
    is_alike = signs.is_same or (wanted.titles[0], wanted.duration) == (signs.song.titles[0], signs.song.duration)
    return signs.same_bytes or (never_read and is_alike and wanted.paths[0] in signs.song.paths)


def _same_files(store: Store, songs: Sequence[format.SongRecord]) -> dict[int, Identity]:
    """No song is given out twice, so each of several copies finds its own."""
    matcher = Matcher(store)
    pairs = []
    for song in songs:
        titles, artists = [one_line(song.title)], [one_line(song.artist)]
        wanted = Identity(
            [_path(song)], titles, artists, one_line(song.album), song.duration, song.start, one_line(song.fingerprint)
        )
        twins = store.identities.with_fingerprint(wanted.fingerprint)
        are_all_there = wanted.fingerprint and len(twins) < MOST_CANDIDATES
        candidates = matcher.compared(wanted, twins) if are_all_there else matcher.candidates(wanted)
        pairs += [
            ((signs.path, bool(signs.title), not song.hidden), song.id, signs.song)
            for signs in candidates
            if _is_its_file(wanted, signs)
        ]
    found: dict[int, Identity] = {}
    taken = set()
    for _, theirs, ours in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if theirs not in found and ours.id not in taken:
            found[theirs] = ours
            taken.add(ours.id)
    return found


def restore_songs(store: Store, archive: format.Archive, taught: Collection[int]) -> tuple[dict[int, int], list[int]]:
    """Returns our id for each of the file's, and the songs that were added."""
    found = _same_files(store, archive.songs)
    corrected = {record.song: record.tags for record in archive.corrections}
    ids = {theirs: ours.id for theirs, ours in found.items()}
    missing = defaultdict(list)  # by file
    for song in archive.songs:
        if song.id in found:
            store.files.add_earlier_place(found[song.id].file_id, _path(song))
        else:
            missing[song.file, _path(song), one_line(song.fingerprint)].append(song)
    for (_, path, fingerprint), songs in missing.items():
        tracks = [_tags(song, corrected.get(song.id, ())) for song in songs]
        listed = any(song.id in taught and not song.hidden for song in songs)
        ids |= zip([song.id for song in songs], add_unseen_song(store, path, fingerprint, tracks, listed), strict=True)
    for song in archive.songs:
        if song.sketch and not store.identities.sketch(ids[song.id]):
            store.identities.save_sketch(ids[song.id], song.sketch)
    store.songs.backdate({ids[song.id]: song.added for song in archive.songs if song.added})
    decided = {link.pair for link in store.recordings.links()}
    links = (
        Link(ids[each.songs[0]], ids[each.songs[1]], each.kind, each.evidence, one_line(each.reason))
        for each in archive.links
    )
    change_links(store, [], [link for link in links if link.pair not in decided])
    return ids, [ids[song.id] for songs in missing.values() for song in songs]


@dataclass(frozen=True)
class Restored:
    found: int
    offline: int
    map_replaced: bool
    folders_not_found: Sequence[str]  # that are to be kept out

    def __str__(self) -> str:
        sentences = [f"Restored. {counted(self.found, 'song')} found."]
        if self.offline:
            sentences.append(f"Kept as offline until you add their music: {self.offline:,} more with a history.")
        if self.folders_not_found:
            folders = ", ".join(map(shown_path, self.folders_not_found))
            sentences.append(f"These folders will be kept out once their songs are found: {folders}.")
        if self.map_replaced:
            sentences.append("The file's map has taken the place of yours; Undo on the map brings yours back.")
        return " ".join(sentences)


def _taught(archive: format.Archive) -> set[int]:
    """The ids of the songs that have a history."""
    singles: Iterable[Any] = (
        *archive.ratings,
        *archive.corrections,
        *(song for record in archive.imports for song in record.songs),
        *archive.listens,
        *archive.rests,
        *archive.bookmarks,
        *(seed for station in archive.stations for seed in station.seeds),
    )
    lists: Iterable[format.CollectionRecord | format.PinRecord] = (
        *archive.playlists,
        *archive.shelves,
        *archive.rejections,
        *(archive.map.pins if archive.map else ()),
    )
    also = {id_ for shelf in archive.shelves for id_ in shelf.also}
    return {record.song for record in singles} | {id_ for record in lists for id_ in record.songs} | also


def _convert_searches(archive: format.Archive) -> None:
    """Those of earlier versions keep their meaning, although there are more keywords now."""
    if archive.version >= 3:
        return
    for station in archive.stations:
        search = search_from_first_release(station.search) if archive.version == 1 else station.search
        station.search = search_before_shelves(search)
    for playlist in archive.playlists:
        if isinstance(recipe := playlist.recipe, LiveRule):
            playlist.recipe = structs.replace(recipe, search=search_before_shelves(recipe.search))
        elif recipe:
            source = structs.replace(recipe.source, search=search_before_shelves(recipe.source.search))
            playlist.recipe = structs.replace(recipe, source=source)


def restore_library(library: Library, path: Path) -> Restored:
    archive = format.read_archive(path)
    _convert_searches(archive)
    store = library.store
    listed = {song.id for song in archive.songs}
    taught = _taught(archive)
    if archive.map:  # pins go on naming songs that have been removed
        taught -= {id_ for pin in archive.map.pins for id_ in pin.songs} - listed
    if unknown := {*taught, *archive.unloved, *(id_ for link in archive.links for id_ in link.songs)} - listed:
        raise InputError(f"{shown_path(path)} speaks of song {min(unknown)}, but does not list it.")
    with store.transaction():
        ids, added = restore_songs(store, archive, taught)
        restore_corrections(store, archive, ids)
        joiner = Joiner(store)
        links = [link for id_ in added for link in joiner.seek(id_)] if store.identities.any_here() else []
        joiner.store([link for link in links if link.kind is not LinkKind.DIVIDED])
        known_stations = _known_stations(store, archive, ids)
        _restore_stations(library, archive, ids, known_stations)
        for rest in archive.rests:
            store.steering.rest(ids[rest.song], FOR_EVER if rest.until is None else rest.until)
        for mark in archive.bookmarks:
            store.playback.set_bookmark(ids[mark.song], store.playback.bookmark(ids[mark.song]) or mark.position)
        restore_ratings(store, archive, ids)
        store.settle()
        shown = {
            theirs: now or ours
            for (theirs, ours), now in zip(ids.items(), store.songs.shown(ids.values()), strict=True)
        }
        # The library notes what it made of each file, so that it knows those playlists and shelves when renamed.
        made = store.settings.get(key := f"restored {format.digest(archive)}", {"playlists": {}, "shelves": {}})
        restore_playlists(library, archive.playlists, ids, made["playlists"], shares_history=bool(known_stations))
        restore_imports(store, archive, ids, made["playlists"])
        keep_waiting(store, _waiting(archive))
        had_filings = bool(store.groups.judgements().filings)
        shelves = restore_shelves(library, archive, shown, made["shelves"])
        store.settings.set(key, made)
        map_replaced = bool(archive.map and restore_map(library, archive.map, shown, shelves, had_filings))
        joiner.store([link for link in links if link.kind is LinkKind.DIVIDED])  # now that there is history to pass on
        store.settle()
        folders_not_found = _restore_settings(library, archive)
    adopt_waiting(store)
    if added and store.identities.any_here():
        library.new_scan().run_after_restore()
    lost = set(store.recordings.without_a_file(ids.values()))
    here = store.recordings.of(set(ids.values()) - lost)
    offline = store.recordings.of(
        lost.intersection(ids[song.id] for song in archive.songs if song.id in taught and not song.hidden)
    )
    return Restored(len(set(here.values())), len(set(offline.values())), map_replaced, folders_not_found)


def _waiting(archive: format.Archive) -> Iterator[LoggedListen]:
    for record in archive.waiting:
        artist, title, album, path = map(one_line, (record.artist, record.title, record.album, record.path))
        track = LoggedTrack(artist, title, album, record.seconds, path)
        yield from (LoggedListen(track, at, one_line(by), heard, end) for at, by, heard, end in record.listens)


def _known_stations(store: Store, archive: format.Archive, ids: SongIds) -> dict[str, int]:
    """Our station for each of the file's that shares seeds or history with it, whatever it is called now."""
    owners = {(row.song_id, row.at): row.station_id for row in store.history.everything()}
    for station_id in store.stations.names():
        owners |= dict.fromkeys(store.stations.seeds_as_stored(station_id).items(), station_id)
    events = [(listen.station, listen.song, listen.started_at) for listen in archive.listens]
    events += [(station.name, seed.song, seed.added_at) for station in archive.stations for seed in station.seeds]
    shared = Counter((name, owners.get((ids[song], at))) for name, song, at in events)
    known: dict[str, int] = {}
    for (name, owner), _ in shared.most_common():
        if name and owner:
            known.setdefault(name, owner)
    return known


def _restore_stations(library: Library, archive: format.Archive, ids: SongIds, known: dict[str, int]) -> None:
    stations = library.store.stations
    station_ids = dict(known)
    for saved in archive.stations:
        name = clean_name(saved.name, "station")
        station_id = station_ids.get(saved.name) or stations.named(name) or stations.add(name)
        station_ids[saved.name] = station_id
        if not stations.options(station_id):
            own_weights = None if saved.own_weights is None else named_weights(saved.own_weights)
            station = Station(library, station_id)
            station.configure(
                adventure=saved.adventure, learning=saved.learning, search=saved.search, own_weights=own_weights
            )
            # Unchecked, since the songs that the wish names may not be here yet.
            stations.change_options(station_id, {"words": one_line(saved.words), "passing_since": saved.passing_since})
        stations.set_turn(station_id, saved.turn)
        stations.add_seeds(station_id, {ids[seed.song]: seed.added_at for seed in saved.seeds})
    rows = [
        HistoryRow(
            0,
            station_ids.get(listen.station or ""),
            ids[listen.song],
            listen.started_at,
            listen.ending,
            listen.heard,
            listen.duration,
            listen.label,
            listen.unattended,
            listen.judged_at,
            listen.excuse,
            listen.own_label,
            one_line(listen.source),
        )
        for listen in archive.listens
    ]
    library.store.history.merge(without_echoes(library.store, rows))


def _restore_settings(library: Library, archive: format.Archive) -> list[str]:
    """Returns the kept-out folders of which no song is here."""
    settings = library.store.settings
    if archive.boldness is not None and settings.get("boldness") is None:
        settings.set("boldness", archive.boldness, topic=Topic.SHELVES)
    if archive.whole_works is not None and settings.get("whole works") is None:
        settings.set("whole works", archive.whole_works)
    if archive.old_encoding and settings.get("old encoding") is None:
        library.choose_encoding(archive.old_encoding)
    saved = archive.kept_out
    own = library.kept_out
    folders = dict.fromkeys([*own.folders, *map(unquoted, saved.folders)])
    genres = dict.fromkeys([*own.genres, *map(one_line, saved.genres)])
    limit_was_set_here = own.longer_than_minutes != KeptOut().longer_than_minutes
    limit = own.longer_than_minutes if limit_was_set_here else saved.longer_than_minutes
    library.keep_out(KeptOut(tuple(folders), tuple(genres), limit, own.speech and saved.speech), from_a_backup=True)
    follow_folders(library.store)
    waiting = set(library.kept_out.folders) - set(own.folders)
    return [folder for folder in folders if folder in waiting and not KeptOut.only(folder).song_ids(library.store)]

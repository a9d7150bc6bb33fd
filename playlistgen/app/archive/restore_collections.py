"""Restoring playlists and shelves. The library notes what it made of each file, so that it knows them when renamed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from playlistgen.app.archive import format
from playlistgen.app.library import Library
from playlistgen.app.playlists import Playlist
from playlistgen.app.shelves import ShelfDraft, names_in
from playlistgen.domain import Topic

Made = dict[str, int]  # our id, by the name in the file


def restore_collections(
    library: Library, archive: format.Archive, ids: Mapping[int, int], shares_history: bool
) -> Made:
    """Returns our shelf for each of the file's, as far as there is one.

    `shares_history` says that the file comes from this library, or from one that it was restored to.
    """
    settings = library.store.settings
    key = f"restored {hashlib.sha256(format.encode(archive)).hexdigest()}"
    made = settings.get(key, {"playlists": {}, "shelves": {}})
    _restore_playlists(library, archive.playlists, ids, made["playlists"], shares_history)
    shelves = _restore_shelves(library, archive, ids, made["shelves"])
    settings.set(key, made)
    if archive.boldness is not None and settings.get("boldness") is None:
        settings.set("boldness", archive.boldness, topic=Topic.SHELVES)
    return shelves


def _restore_playlists(
    library: Library,
    playlists: Sequence[format.PlaylistRecord],
    ids: Mapping[int, int],
    made: Made,
    shares_history: bool,
) -> None:
    unclaimed = {playlist.id: playlist for playlist in Playlist.all(library)}
    names = {playlist.name for playlist in unclaimed.values()}
    for saved in sorted(playlists, key=lambda saved: saved.name not in names):
        if unclaimed.pop(made.get(saved.name, 0), None):
            continue
        song_ids = [ids[id_] for id_ in saved.songs]
        same_songs = [
            playlist
            for playlist in unclaimed.values()
            if playlist.recipe == saved.recipe and (playlist.is_live or playlist.song_ids == song_ids)
        ]
        twins = [playlist for playlist in same_songs if saved.name in (playlist.name, _unnumbered(playlist.name))]
        if not twins and (song_ids or saved.recipe) and shares_history:
            twins = same_songs  # renamed since
        playlist = twins[0] if twins else Playlist.create(library, saved.name, song_ids, True, saved.recipe)
        unclaimed.pop(playlist.id, None)
        made[saved.name] = playlist.id


def _unnumbered(name: str) -> str:
    """A restore calls "Gym" "Gym 2" if the name is taken."""
    return name.rpartition(" ")[0]


def _with_those_above(path: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [path[:depth] for depth in range(len(path), 0, -1)]


def _restore_shelves(library: Library, archive: format.Archive, ids: Mapping[int, int], made: Made) -> Made:
    """A shelf whose songs are all filed here is there under another name, and is not made again."""
    draft = ShelfDraft(library.store)
    tree = draft.tree
    filed = draft.filed
    wanted = [saved for saved in archive.shelves if made.get(saved.name) not in tree.shelves]
    paths = {saved.name: tuple(names_in(saved.name)) for saved in wanted}
    unfiled = {saved.name: [ids[id_] for id_ in saved.songs if ids[id_] not in filed] for saved in wanted}
    occupied = {above for saved in wanted if saved.songs for above in _with_those_above(paths[saved.name])}
    has_unfiled = {above for name, path in paths.items() if unfiled[name] for above in _with_those_above(path)}
    for name, path in paths.items():
        # An empty shelf goes with the nearest one above it that holds songs.
        holder = next((above for above in _with_those_above(path) if above in occupied), None)
        if holder is None or holder in has_unfiled:
            made[name] = tree.make(path)
            draft.file(unfiled[name], made[name])
    by_path = {tree.path(shelf): shelf for shelf in tree.shelves}
    ours = by_path | {name: shelf for name, shelf in made.items() if shelf in tree.shelves}
    for saved in archive.rejections:
        if saved.name in paths and saved.name in ours:
            for song_id in {ids[id_] for id_ in saved.songs} - filed.keys():
                draft.reject(song_id, ours[saved.name])
    if draft.changed:
        similarity = library.similarity.state()
        weights = similarity.weights or archive.weights
        draft.save(library.similarity.save(replace(similarity, weights=weights)))
    return ours

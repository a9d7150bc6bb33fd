"""Restoring playlists and shelves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from playlistgen.app.archive import format
from playlistgen.app.library import Library
from playlistgen.app.playlists import LiveRule, Playlist, Recipe
from playlistgen.app.shelves import ShelfDraft, names_in

Made = dict[str, int]  # our id, by the name in the file


def restore_playlists(
    library: Library,
    playlists: Sequence[format.PlaylistRecord],
    ids: Mapping[int, int],
    made: Made,
    shares_history: bool,
) -> None:
    """`shares_history` says that the file comes from this library, or from one that it was restored to."""
    store = library.store

    def content(song_ids: Sequence[int], recipe: Recipe | None) -> object:
        recordings = store.recordings.of(song_ids)
        return recipe if isinstance(recipe, LiveRule) else (recipe, tuple(recordings[id_] for id_ in song_ids))

    names = store.playlists.names()
    claimed = {made.get(saved.name) for saved in playlists}
    unclaimed = defaultdict[object, dict[str, int]](dict)  # by content and name
    for id_ in names.keys() - claimed:
        unclaimed[content(store.playlists.entries(id_), Playlist(library, id_).recipe)][names[id_]] = id_
    taken = set(names.values())
    for saved in sorted(playlists, key=lambda saved: saved.name not in taken):
        if made.get(saved.name) in names:
            continue
        song_ids = [ids[id_] for id_ in saved.songs]
        twins = unclaimed[content(song_ids, saved.recipe)]
        name = (
            saved.name if saved.name in twins else next((own for own in twins if _unnumbered(own) == saved.name), None)
        )
        if not name and (song_ids or saved.recipe) and shares_history:
            name = next(iter(twins), None)  # renamed since
        made[saved.name] = (
            twins.pop(name) if name else Playlist.create(library, saved.name, song_ids, True, saved.recipe).id
        )


def _unnumbered(name: str) -> str:
    """A restore calls "Gym" "Gym 2" if the name is taken."""
    return name.rpartition(" ")[0]


def _with_those_above(path: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [path[:depth] for depth in range(len(path), 0, -1)]


def restore_shelves(library: Library, archive: format.Archive, ids: Mapping[int, int], made: Made) -> Made:
    """Returns our shelf for each of the file's, as far as there is one.

    A shelf whose songs are all filed here is there under another name, and is not made again.
    """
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
        draft.save(library.similarity.save(replace(similarity, weights=weights), "restoring the shelves"))
    return ours

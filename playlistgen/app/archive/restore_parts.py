"""Restoring stars, corrected tags, imports and playlists."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from playlistgen.app.archive import format
from playlistgen.app.catalog.tag_vectors import save_tag_vectors
from playlistgen.app.library.corrections import checked_correction
from playlistgen.app.library.library import Library
from playlistgen.app.playlists.moving_in import MadePlaylist
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import LiveRule, Recipe
from playlistgen.domain import (
    PastUse,
    one_line,
    sane_time,
)
from playlistgen.store import ImportedItem, ImportRow, Rating, Store

Made = dict[str, int]  # our id, by the name in the file


def restore_corrections(store: Store, archive: format.Archive, ids: Mapping[int, int]) -> None:
    own = store.tags.corrections(ids[record.song] for record in archive.corrections)
    for record in archive.corrections:
        song_id = ids[record.song]
        values = {
            name: checked_correction(name, text)
            for name, text in record.tags.items()
            if name not in own.get(song_id, {})
        }
        save_tag_vectors(store, store.tags.add_corrections(song_id, values))


def restore_ratings(store: Store, archive: format.Archive, ids: Mapping[int, int]) -> None:
    """Stars that were given here stand."""
    rated = set(store.recordings.copies(rating.song_id for rating in store.ratings.own()))
    ratings = [Rating(ids[saved.song], saved.stars, saved.given_at) for saved in archive.ratings]
    store.ratings.replace([], [rating for rating in ratings if rating.song_id not in rated])
    store.ratings.unlove(ids[id_] for id_ in archive.unloved)


def restore_imports(
    store: Store, archive: format.Archive, ids: Mapping[int, int], playlists: Mapping[str, int]
) -> None:
    """What a library has said of a song here stands. `playlists` gives our id for each of the file's."""

    def ours(song_ids: Iterable[int]) -> list[int]:
        return [ids[id_] for id_ in song_ids if id_ in ids]

    known: dict[str, set[int]] = {}
    made_here = set()
    for row in store.imports.all():
        known.setdefault(row.source, set()).update(
            store.recordings.copies(item.song_id for item in store.imports.items(row.id))
        )
        made_here |= {(row.source, made["name"]) for made in row.playlists}
    for record in archive.imports:
        source = one_line(record.source)
        items = [
            ImportedItem(
                ids[saved.song],
                saved.item,
                PastUse(
                    saved.rating,
                    saved.loved,
                    saved.plays,
                    saved.skips,
                    sane_time(saved.added or 0),
                    sane_time(saved.played or 0),
                ),
            )
            for saved in record.songs
            if ids[saved.song] not in known.get(source, ())
        ]
        made = [
            MadePlaylist(
                saved.name,
                playlists.get(saved.playlist or "", 0),
                ours(saved.songs),
                saved.before and ours(saved.before),
            )
            for saved in record.playlists
            if (source, saved.name) not in made_here
        ]
        if items or made:
            facts = (
                one_line(record.player),
                msgspec.to_builtins(made),
                one_line(record.digest),
                one_line(record.lineage) or source,
            )
            store.imports.add(ImportRow(0, source, *facts), items)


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

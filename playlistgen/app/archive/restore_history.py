"""Restoring stars, corrected tags, and what was imported from other players."""

from collections.abc import Iterable, Mapping

import msgspec

from playlistgen.app.archive import format
from playlistgen.app.catalog import save_tag_vectors
from playlistgen.app.library import checked_correction
from playlistgen.app.playlists import MadePlaylist
from playlistgen.domain import PastUse, one_line, sane_time
from playlistgen.store import ImportedItem, ImportRow, Rating, Store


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

"""Restoring stars, corrected tags, dates added, and what was imported from other players."""

from collections.abc import Mapping

from playlistgen.app.archive import format
from playlistgen.app.library import Library, correct_tags, corrections_of
from playlistgen.domain import PastUse, one_line


def restore_history(library: Library, archive: format.Archive, ids: Mapping[int, int]) -> None:
    ratings = library.store.ratings
    own = ratings.own()
    ratings.set_own({ids[saved.song]: saved.stars for saved in archive.ratings if ids[saved.song] not in own})
    for record in archive.imports:
        source = one_line(record.source)
        here = ratings.imported_from(source)
        uses = {
            ids[saved.song]: PastUse(saved.rating, saved.loved, saved.plays, saved.skips, saved.added, saved.played)
            for saved in record.songs
            if ids[saved.song] not in here
        }
        if uses:
            ratings.add_import(source, one_line(record.player), uses, [])
    for correction in archive.corrections:
        song_id = ids[correction.song]
        corrected = corrections_of(library, [song_id]).get(song_id, {})
        correct_tags(
            library, [song_id], {name: text for name, text in correction.tags.items() if name not in corrected}
        )
    library.store.songs.backdate({ids[song.id]: song.added for song in archive.songs if song.added and song.id in ids})

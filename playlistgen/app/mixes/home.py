"""What Home shows. It is read from what is stored, without a model."""

from collections.abc import Sequence
from typing import NamedTuple

from playlistgen.app.library.library import Library
from playlistgen.app.mixes.stored import playable_ids, stored_day
from playlistgen.domain import Label, SongGroup

_MOST, _SHORTEST_ALBUM = 12, 4
_LISTENS_READ, _NEWEST_READ = 200, 1000


class HomeAlbums(NamedTuple):
    played: list[SongGroup]
    suggested: list[SongGroup]
    added: list[SongGroup]


def _albums_of(library: Library, song_ids: Sequence[int]) -> list[SongGroup]:
    """In the order of the songs."""
    albums = library.index.listing("albums", settled=False).holding(song_ids)
    by_song = {id_: album for album in albums for id_ in album.song_ids}
    return list(dict.fromkeys(by_song[id_] for id_ in song_ids if id_ in by_song))


def home_albums(library: Library) -> HomeAlbums:
    entries = library.store.history.latest(None, _LISTENS_READ, library.now(), marks=False)
    played = _albums_of(library, [entry.song_id for entry in entries if entry.label in (Label.PLAYED, Label.LIKED)])[
        :_MOST
    ]
    (song_ids,) = playable_ids(library, [stored_day(library).album_song_ids])
    # In turns, since each side of the taste gave three.
    suggested = _albums_of(library, [*song_ids[::3], *song_ids[1::3], *song_ids[2::3]])
    suggested = [album for album in suggested if len(album.song_ids) >= _SHORTEST_ALBUM and album not in played]
    added = _albums_of(library, library.store.songs.newest(_NEWEST_READ))
    return HomeAlbums(played, suggested[:_MOST], added[:_MOST])

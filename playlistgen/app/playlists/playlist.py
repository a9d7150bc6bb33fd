"""A saved playlist. Every change can be undone."""

from collections.abc import Callable, Iterable, Sequence

from playlistgen.app.library import Library, clean_name, unused_name
from playlistgen.domain import InputError, NotFoundError, Song, rearranged
from playlistgen.files.playlist_reading import MOST_ENTRIES


class Playlist:
    def __init__(self, library: Library, playlist_id: int) -> None:
        self.library = library
        self.id = playlist_id
        self._table = library.store.playlists

    @classmethod
    def create(cls, library: Library, name: str, song_ids: Sequence[int] = (), renumber: bool = False) -> "Playlist":
        """With `renumber`, a name that is taken gets a number instead of being refused."""
        with library.store.transaction():
            name = unused_name(name, library.store.playlists.named) if renumber else _free_name(library, name)
            return cls(library, library.store.playlists.save(None, name, _within_limit(song_ids)))

    @classmethod
    def open(cls, library: Library, name: str) -> "Playlist":
        playlist_id = library.store.playlists.named(name.strip())
        if playlist_id is None:
            known = ", ".join(library.store.playlists.names().values())
            others = f"The playlists are: {known}." if known else "None is saved yet."
            raise NotFoundError(f"There is no playlist called “{name}”. {others}")
        return cls(library, playlist_id)

    @classmethod
    def all(cls, library: Library) -> list["Playlist"]:
        return [cls(library, playlist_id) for playlist_id in library.store.playlists.names()]

    @classmethod
    def undo(cls, library: Library) -> "Playlist":
        """Takes back the latest change to any playlist, and returns that playlist."""
        if (playlist_id := library.store.playlists.undo()) is None:
            raise InputError("There is no change to a playlist to undo.")
        return cls(library, playlist_id)

    @property
    def name(self) -> str:
        """Empty once it is deleted."""
        return self._table.name(self.id)

    @property
    def song_ids(self) -> list[int]:
        return self._table.song_ids(self.id)

    @property
    def songs(self) -> list[Song]:
        return self.library.songs_by_id(self.song_ids)

    def rename(self, name: str) -> None:
        with self.library.store.transaction():
            self._check()
            self._table.save(self.id, _free_name(self.library, name, self.id), self.song_ids)

    def delete(self) -> None:
        with self.library.store.transaction():
            self._check()
            self._table.save(self.id, None, [])

    def add(self, song_ids: Sequence[int], at: int | None = None) -> None:
        self._edit(lambda ids: [*ids[:at], *song_ids, *(ids[at:] if at is not None else [])])

    def remove(self, places: Iterable[int]) -> None:
        gone = set(places)
        self._edit(lambda ids: [id_ for place, id_ in enumerate(ids) if place not in gone])

    def rearrange(self, places: Iterable[int], before: int) -> None:
        self._edit(lambda ids: rearranged(ids, places, before))

    def _check(self) -> None:
        if not self.name:
            raise NotFoundError("This playlist has been deleted.")

    def _edit(self, change: Callable[[list[int]], list[int]]) -> None:
        with self.library.store.transaction():
            self._check()
            if (changed := change(before := self.song_ids)) != before:
                self._table.save(self.id, self.name, _within_limit(changed))


def _within_limit(song_ids: Sequence[int]) -> Sequence[int]:
    if len(song_ids) > MOST_ENTRIES:
        raise InputError(f"A playlist can hold at most {MOST_ENTRIES:,} songs.")
    return song_ids


def _free_name(library: Library, name: str, own_id: int | None = None) -> str:
    name = clean_name(name, "playlist")
    if library.store.playlists.named(name) not in (None, own_id):
        raise InputError(f"There is already a playlist called “{name}”.")
    return name

"""A saved playlist. Every change can be undone."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from playlistgen.app.library.library import Library
from playlistgen.app.library.names import free_name, unused_name
from playlistgen.app.playlists.recipes import LiveRule, Recipe, decode_recipe, encode_recipe, live_song_ids
from playlistgen.domain import ChangeKind, InputError, NotFoundError, Song, counted, rearranged
from playlistgen.files.playlists import MOST_ENTRIES
from playlistgen.store import Change, PlaylistState


class Playlist:
    def __init__(self, library: Library, playlist_id: int) -> None:
        self.library = library
        self.id = playlist_id
        self._table = library.store.playlists

    @classmethod
    def create(
        cls,
        library: Library,
        name: str,
        song_ids: Sequence[int] = (),
        renumber: bool = False,
        recipe: Recipe | None = None,
    ) -> "Playlist":
        """With `renumber`, a name that is taken gets a number instead of being refused."""
        with library.store.transaction():
            name = (
                unused_name(name, library.store.playlists.named)
                if renumber
                else free_name(name, "playlist", library.store.playlists.named)
            )
            state = PlaylistState(name, _within_limit(song_ids), _checked(library, recipe))
            return cls(library, _store_change(library, None, state))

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

    def take_back(self, change: Change) -> None:
        """Undoes one of its changes. Later ones stay."""
        table = self._table
        journal = self.library.store.journal
        changes = journal.changes(ChangeKind.PLAYLIST, self.id, since=change.id)
        before, *later = (PlaylistState(*each.before) for each in reversed(changes))
        state = _without_change(before, later[0], table.state(self.id)) if later and before.name else before
        if state.name and table.named(state.name) not in (None, self.id):
            state = state._replace(name=unused_name(state.name, table.named))
        table.put(self.id, state)
        journal.remove(ChangeKind.PLAYLIST, self.id, since=change.id)

    @property
    def name(self) -> str:
        """Empty once it is deleted."""
        return self._table.name(self.id)

    @property
    def subject(self) -> str:
        """What its exports are remembered by."""
        return f"playlist {self.id}"

    @property
    def recipe(self) -> Recipe | None:
        return decode_recipe(self._table.recipe(self.id))

    @property
    def is_live(self) -> bool:
        return isinstance(self.recipe, LiveRule)

    @property
    def song_ids(self) -> list[int]:
        recipe = self.recipe
        return live_song_ids(self.library, recipe) if isinstance(recipe, LiveRule) else self._table.song_ids(self.id)

    @property
    def former_song_ids(self) -> set[int]:
        """Those that it has held, as far as undo remembers."""
        steps = [
            PlaylistState(*each.before) for each in self.library.store.journal.changes(ChangeKind.PLAYLIST, self.id)
        ]
        return set(self.library.store.songs.shown({id_ for state in steps for id_ in state.song_ids}))

    @property
    def songs(self) -> list[Song]:
        return self.library.songs_by_id(self.song_ids)

    def rename(self, name: str) -> None:
        with self.library.store.transaction():
            self._save(name=free_name(name, "playlist", self.library.store.playlists.named, self.id))

    def delete(self) -> None:
        self._save(name=None, song_ids=[], recipe=None)

    def add(self, song_ids: Sequence[int], at: int | None = None) -> None:
        self._edit(lambda ids: [*ids[:at], *song_ids, *(ids[at:] if at is not None else [])])

    def remove(self, places: Iterable[int]) -> None:
        gone = set(places)
        self._edit(lambda ids: [id_ for place, id_ in enumerate(ids) if place not in gone])

    def rearrange(self, places: Iterable[int], before: int) -> None:
        self._edit(lambda ids: rearranged(ids, places, before))

    def set_songs(self, song_ids: Sequence[int]) -> None:
        self._edit(lambda _: list(song_ids))

    def set_recipe(self, recipe: Recipe, song_ids: Sequence[int] = ()) -> None:
        self._save(recipe=_checked(self.library, recipe), song_ids=_within_limit(song_ids))

    def _edit(self, change: Callable[[list[int]], list[int]]) -> None:
        with self.library.store.transaction():
            if self.is_live:
                raise InputError(f"“{self.name}” is a live playlist: its search chooses its songs.")
            self._save(song_ids=self._table.entries_for(self.id, _within_limit(change(self.song_ids))))

    def _save(self, **changes: Any) -> None:
        with self.library.store.transaction():
            before = self._table.state(self.id)
            if not before.name:
                raise NotFoundError("This playlist has been deleted.")
            if (state := before._replace(**changes)) != before:
                _store_change(self.library, self.id, state)


def _store_change(library: Library, playlist_id: int | None, state: PlaylistState) -> int:
    table = library.store.playlists
    before = table.state(playlist_id or 0)
    playlist_id = table.put(playlist_id, state)
    library.store.journal.add(ChangeKind.PLAYLIST, _summary(before, state), before, playlist_id)
    return playlist_id


def _summary(before: PlaylistState, after: PlaylistState) -> str:
    if not (before.name and after.name):
        return f"deleting “{before.name}”" if before.name else f"making “{after.name}”"
    if before.name != after.name:
        return f"renaming “{before.name}”"
    added = len(after.song_ids) - len(before.song_ids)
    if added and before.recipe == after.recipe:
        songs = counted(abs(added), "song")
        return f"adding {songs} to “{after.name}”" if added > 0 else f"removing {songs} from “{after.name}”"
    return f"a change to “{after.name}”"


def _within_limit(song_ids: Sequence[int]) -> list[int]:
    if len(song_ids) > MOST_ENTRIES:
        raise InputError(f"A playlist can hold at most {MOST_ENTRIES:,} songs.")
    return list(song_ids)


def _checked(library: Library, recipe: Recipe | None) -> str | None:
    if isinstance(recipe, LiveRule):
        live_song_ids(library, recipe)  # refuses a search that cannot be read
    return encode_recipe(recipe)


def _without_change(before: PlaylistState, after: PlaylistState, present: PlaylistState) -> PlaylistState:
    """`present`, with what changed from `before` to `after` taken back."""
    song_ids = list(present.song_ids)
    added = Counter(after.song_ids) - Counter(before.song_ids)
    for place in reversed(range(len(song_ids))):
        if added[song_ids[place]]:
            added[song_ids.pop(place)] -= 1
    removed = Counter(before.song_ids) - Counter(after.song_ids)
    for place, song_id in enumerate(before.song_ids):
        if removed[song_id]:
            removed[song_id] -= 1
            song_ids.insert(place, song_id)
    return PlaylistState(
        present.name if before.name == after.name else before.name,
        song_ids,
        present.recipe if before.recipe == after.recipe else before.recipe,
    )

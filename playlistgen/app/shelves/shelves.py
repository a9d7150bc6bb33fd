"""Shelves: the listener's own tree of groups, onto which the rest of the collection is suggested."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from playlistgen.app.library import Library
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.app.shelves.tree import ShelfTree, names_in, shelf_name
from playlistgen.domain import InputError, OneOrMoreSongs, Song, Topic, song_list
from playlistgen.store import TOP, Shelf

USUAL_BOLDNESS = 0.5


def _ids(songs: OneOrMoreSongs) -> list[int]:
    return [song.id for song in song_list(songs)]


def _find(tree: ShelfTree, path: str) -> int:
    if (shelf := tree.find(path)) == TOP:
        raise InputError("A shelf needs a name.")
    return shelf


class Shelves:
    """A shelf is named by its path, such as "Calm/Piano". Every change is stored at once, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._store = library.store
        self._table = library.store.shelves
        self._lock = threading.Lock()
        self._suggestions: tuple[int, Suggestions] | None = None

    def paths(self) -> list[str]:
        """Parents first, in order of name."""
        tree = self.tree()
        return [tree.path(shelf) for shelf in tree.under(TOP) if shelf != TOP]

    def create(self, path: str) -> None:
        self.put([], path)

    def put(self, songs: OneOrMoreSongs, path: str) -> None:
        """Files songs, and makes the shelves as needed. A song is on one shelf at most."""
        if not (names := names_in(path)):
            raise InputError("A shelf needs a name.")
        if isinstance(songs, Song):
            self.library.song(songs.id)
        self.file({tuple(names): _ids(songs)})

    def take_off(self, songs: OneOrMoreSongs) -> None:
        self.file({(): _ids(songs)})

    def shelf_of(self, song: Song) -> str | None:
        """Where the listener filed it."""
        with self._store.snapshot():
            shelf = self._table.filed().get(song.id)
            return None if shelf is None else self.tree().path(shelf)

    def suggest(self, song: Song) -> str:
        """The shelf on which the listener would best find it, or "" for none. A filed song stays where it is."""
        return self._place(song)[0]

    def confidence(self, song: Song) -> float:
        """The chance that it belongs on the suggested shelf or below it."""
        return self._place(song)[1]

    def songs_on(self, path: str, suggested: bool = False) -> list[Song]:
        """Those filed on it and below it, and then, if asked for, those suggested."""
        suggestions = self.suggestions()
        shelf = _find(suggestions.tree, path)
        if suggested:
            return self.library.songs_by_id(suggestions.catalog.ids[suggestions.on(shelf)])
        filed = suggestions.hierarchy.holds[suggestions.node_of[shelf], suggestions.filed]
        return self.library.songs_by_id(suggestions.catalog.ids[filed])

    def accept(self, songs: OneOrMoreSongs) -> int:
        """Files songs where they are suggested, and returns how many had a suggestion."""
        return self.accept_from(self.suggestions(), _ids(songs))

    def to_file_next(self, count: int) -> list[Song]:
        """The songs whose filing would teach most."""
        suggestions = self.suggestions()
        return self.library.songs_by_id(suggestions.catalog.ids[suggestions.most_informative_rows(count)])

    def rename(self, path: str, name: str) -> None:
        with self._changing() as (tree, _):
            shelf = _find(tree, path)
            _replace(tree, shelf, Shelf(tree.shelves[shelf].parent, shelf_name(name)))

    def move(self, path: str, parent: str) -> None:
        """Under another shelf, or to the top for ""."""
        with self._changing() as (tree, _):
            shelf = _find(tree, path)
            _replace(tree, shelf, Shelf(_outside(tree, shelf, tree.make(names_in(parent))), tree.shelves[shelf].name))

    def merge(self, path: str, into: str) -> None:
        """Its songs and sub-shelves go to the other shelf."""
        with self._changing() as (tree, moves):
            shelf = _find(tree, path)
            moves |= self._moves_to(tree.merge(shelf, _outside(tree, shelf, _find(tree, into))))

    def delete(self, path: str) -> None:
        """With the shelves below it. Their songs become unfiled."""
        with self._changing() as (tree, moves):
            gone = list(tree.under(_find(tree, path)))
            for shelf in gone:
                tree.remove(shelf)
            moves |= self._moves_to(dict.fromkeys(gone, TOP))

    def undo(self) -> bool:
        """False if there was nothing to undo."""
        return self._table.undo()

    @property
    def boldness(self) -> float:
        """From 0, where a song in doubt goes to a parent shelf, to 1, where it goes to the likeliest."""
        return float(self._store.settings.get("boldness", USUAL_BOLDNESS))

    @boldness.setter
    def boldness(self, value: float) -> None:
        if not 0 <= value <= 1:
            raise InputError(f"Boldness goes from 0 to 1, not {value}.")
        self._store.settings.set("boldness", float(value), topic=Topic.SHELVES)

    # The rest is internal.

    def filed_ids(self) -> set[int]:
        return set(self._table.filed())

    def tree(self) -> ShelfTree:
        return ShelfTree(self._table.tree(), self._table.last_id())

    def suggestions(self) -> Suggestions:
        with self._lock:
            catalog = self.library.catalog()
            with self._store.snapshot():
                revision = self._store.revisions()[Topic.SHELVES]
                if (
                    not self._suggestions
                    or self._suggestions[0] != revision
                    or self._suggestions[1].catalog is not catalog
                ):
                    facts = self.tree(), self._table.filed(), self.boldness, self.library.random_seed
                    self._suggestions = revision, Suggestions(catalog, *facts)
            return self._suggestions[1]

    def file(self, song_ids: Mapping[tuple[str, ...], Sequence[int]], only_unfiled: bool = False) -> int:
        """By the names on each shelf's path, in one step. Returns how many songs it filed."""
        with self._changing() as (tree, moves):
            spared = self._table.filed() if only_unfiled else {}
            for names, ids in song_ids.items():
                if (moving := [id_ for id_ in ids if id_ not in spared]) or not only_unfiled:
                    moves |= dict.fromkeys(moving, tree.make(names))
        return len(moves)

    def accept_from(self, suggestions: Suggestions, song_ids: Sequence[int]) -> int:
        """The suggestions as the listener saw them, even if the model has learned more since."""
        rows = suggestions.catalog.rows(song_ids)
        nodes = suggestions.place(rows).nodes
        wanted = {}
        for node in set(nodes.tolist()) - {0}:
            names = tuple(names_in(suggestions.tree.path(suggestions.shelves[node])))
            wanted[names] = suggestions.catalog.ids[rows[nodes == node]].tolist()
        return self.file(wanted, only_unfiled=True)

    def _place(self, song: Song) -> tuple[str, float]:
        self.library.song(song.id)
        suggestions = self.suggestions()
        places = suggestions.place(suggestions.catalog.rows([song.id]))
        return suggestions.tree.path(suggestions.shelves[places.nodes[0]]), float(places.confidence[0])

    def _moves_to(self, heirs: Mapping[int, int]) -> dict[int, int]:
        return {song: heirs[shelf] for song, shelf in self._table.filed().items() if shelf in heirs}

    @contextmanager
    def _changing(self) -> Iterator[tuple[ShelfTree, dict[int, int]]]:
        """The tree, and an empty record of each song's new shelf. Both are saved as they are left."""
        with self._store.transaction():
            tree = self.tree()
            moves = dict[int, int]()
            yield tree, moves
            tree.check()
            self._table.save(tree.shelves, moves)


def _outside(tree: ShelfTree, shelf: int, other: int) -> int:
    if shelf in tree.lineage(other):
        raise InputError(f"“{tree.path(shelf)}” cannot go inside itself.")
    return other


def _replace(tree: ShelfTree, shelf: int, new: Shelf) -> None:
    if (namesake := tree.child(*new)) is not None and namesake != shelf:
        raise InputError(f"There is already a shelf “{tree.path(namesake)}”. You can merge the two.")
    tree.place(shelf, new)

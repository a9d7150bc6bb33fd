"""Shelves: the listener's own tree of groups, onto which the rest of the collection is suggested."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from playlistgen.app.library.library import Library
from playlistgen.app.shelves.company import companies
from playlistgen.app.shelves.suggestions import Suggestions, outcome_of_filing
from playlistgen.app.shelves.tree import ShelfDraft, ShelfTree, names_in
from playlistgen.app.similarity import Outcome, learn_from
from playlistgen.domain import TOP, InputError, OneOrMoreSongs, SimilarityState, Song, Topic

USUAL_BOLDNESS = 0.5
_JUDGED = (Topic.SHELVES, Topic.SIMILARITY)

Result = TypeVar("Result")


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
        self._suggestions: tuple[list[int], Suggestions] | None = None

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
        self.file({tuple(names): self.library.listed_ids(songs)})

    def take_off(self, songs: OneOrMoreSongs) -> None:
        self.file({(): self.library.listed_ids(songs)})

    def shelf_of(self, song: Song) -> str | None:
        """Where the listener filed it."""
        with self._store.snapshot():
            shelf = self._table.filed().get(*self._store.songs.shown([song.id]))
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
        return self.accept_from(self.suggestions(), self.library.listed_ids(songs))

    def reject(self, songs: OneOrMoreSongs) -> int:
        """ "Not this shelf", for the one that each song is suggested for or filed on. Returns how many had one."""
        return self.reject_from(self.suggestions(), self.library.listed_ids(songs))

    def to_file_next(self, count: int) -> list[Song]:
        """The songs whose filing would teach most."""
        suggestions = self.suggestions()
        return self.library.songs_by_id(suggestions.catalog.ids[suggestions.most_informative_rows(count)])

    def rename(self, path: str, name: str) -> None:
        self._change(lambda draft: draft.tree.rename(_find(draft.tree, path), name))

    def move(self, path: str, parent: str) -> None:
        """Under another shelf, or to the top for ""."""
        self._change(lambda draft: draft.tree.move(_find(draft.tree, path), draft.tree.make(names_in(parent))))

    def merge(self, path: str, into: str) -> None:
        """Its songs and sub-shelves go to the other shelf."""
        self._change(lambda draft: draft.hand_down(draft.tree.merge(_find(draft.tree, path), _find(draft.tree, into))))

    def delete(self, path: str) -> None:
        """With the shelves below it. Their songs become unfiled."""

        def edit(draft: ShelfDraft) -> None:
            gone = list(draft.tree.under(_find(draft.tree, path)))
            for shelf in gone:
                draft.tree.remove(shelf)
            draft.hand_down(dict.fromkeys(gone, TOP))

        self._change(edit)

    def undo(self) -> bool:
        """The last change to the shelves or the map. False if there was nothing to undo."""
        return self.library.similarity.undo()

    def redo(self) -> bool:
        return self.library.similarity.redo()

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
                revision = self._revision()
                if self._suggestions and self._suggestions[0] == revision and self._suggestions[1].catalog is catalog:
                    return self._suggestions[1]
                pins = self.library.similarity.state().judgements
                state = self._store.maps.state()
                taught = state and (pins or state.names)
                together = (
                    companies(pins, self._store.maps.cells(state.layout_id), state.names) if state and taught else []
                )
                found = Suggestions(catalog, ShelfDraft(self._store), together, self.boldness, self.library.random_seed)
            self._suggestions = revision, found
            return found

    def file(self, song_ids: Mapping[tuple[str, ...], Sequence[int]], only_unfiled: bool = False) -> int:
        """By the names on each shelf's path, in one step. Returns how many songs it filed."""

        def edit(draft: ShelfDraft) -> int:
            spared = set(draft.filed if only_unfiled else ())
            moved = set[int]()
            for names, ids in song_ids.items():
                if (moving := [id_ for id_ in ids if id_ not in spared]) or not only_unfiled:
                    draft.file(moving, draft.tree.make(names))
                    moved.update(moving)
            return len(moved)

        return self._change(edit)

    def reject_from(self, suggestions: Suggestions, song_ids: Sequence[int]) -> int:
        """By the suggestions as the listener saw them."""
        rows = np.unique(suggestions.catalog.rows(song_ids))
        shelves = [suggestions.shelves[node] for node in suggestions.place(rows).nodes]

        def edit(draft: ShelfDraft) -> int:
            places = zip(suggestions.catalog.ids[rows].tolist(), shelves, strict=True)
            refused = [(song_id, shelf) for song_id, shelf in places if shelf in draft.tree.shelves]
            for song_id, shelf in refused:
                draft.reject(song_id, shelf)
            return len(refused)

        return self._change(edit)

    def observe(self, change: Callable[[], Result]) -> tuple[Result, Outcome]:
        """Makes a change to the shelves, and says what it taught."""
        before = self.suggestions()
        return change(), outcome_of_filing(before, self.suggestions())

    def accept_from(self, suggestions: Suggestions, song_ids: Sequence[int]) -> int:
        """The suggestions as the listener saw them, even if the model has learned more since."""
        rows = np.unique(suggestions.catalog.rows(song_ids))
        nodes = suggestions.place(rows).nodes
        wanted = {}
        for node in set(nodes.tolist()) - {0}:
            names = tuple(names_in(suggestions.tree.path(suggestions.shelves[node])))
            wanted[names] = suggestions.catalog.ids[rows[nodes == node]].tolist()
        return self.file(wanted, only_unfiled=True)

    def _place(self, song: Song) -> tuple[str, float]:
        song = self.library.song(song.id)
        suggestions = self.suggestions()
        places = suggestions.place(suggestions.catalog.rows([song.id]))
        return suggestions.tree.path(suggestions.shelves[places.nodes[0]]), float(places.confidence[0])

    def _revision(self) -> list[int]:
        revisions = self._store.revisions()
        return [revisions[topic] for topic in _JUDGED]

    def _learned(self, draft: ShelfDraft) -> SimilarityState:
        catalog = self.library.catalog()
        maps = self._store.maps
        with self._store.snapshot():
            similarity = self.library.similarity.state()
            state = maps.state() if similarity.judgements else None
            cells = maps.cells(state.layout_id) if state else []
            cells_space = maps.layout(state.layout_id).space_id if state else None
        if not draft.teaches or not catalog.space:
            return similarity
        if cells_space not in (None, catalog.space.id):
            # Until the map is rescaled its pins cannot be read, and what they taught is in the weights.
            learned = learn_from(catalog, [], [], similarity.weights, draft.filings())
            return SimilarityState(similarity.judgements, learned.weights or similarity.weights, similarity.start)
        return learn_from(catalog, similarity.judgements, cells, similarity.start, draft.filings())

    def _change(self, edit: Callable[[ShelfDraft], Result]) -> Result:
        """The learning is done outside the transaction, and again if another process got in between."""
        while True:
            revision = self._revision()
            draft = ShelfDraft(self._store)
            result = edit(draft)
            if not draft.changed:
                return result
            learned = self._learned(draft)
            with self._store.transaction():
                if self._revision() == revision:
                    draft.save(self.library.similarity.save(learned, draft.summary))
                    return result

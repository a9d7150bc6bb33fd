"""Shelves: the listener's own tree of groups, each of which draws the songs that are like it."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from playlistgen.app.groups.draft import Draft, change_groups
from playlistgen.app.groups.learning import Outcome, lesson
from playlistgen.app.groups.tree import ShelfTree, named_path, names_in
from playlistgen.app.library.library import Library
from playlistgen.app.shelves.suggestions import USUAL_BOLDNESS, Suggestions
from playlistgen.domain import TOP, InputError, Ints, OneOrMoreSongs, Song, Topic

Result = TypeVar("Result")
Places = Mapping[int, Sequence[int]]  # the ids of songs, by shelf

FARTHEST_REACH = 8


class Shelves:
    """A shelf is named by its path, such as "Calm/Piano". Every change is stored at once, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._store = library.store
        self._lock = threading.Lock()
        self._suggestions: tuple[int, Suggestions] | None = None

    def paths(self) -> list[str]:
        """Parents first, in order of name."""
        tree = self.tree()
        return [tree.path(shelf) for shelf in tree.under(TOP) if shelf != TOP]

    def create(self, path: str) -> None:
        self.put([], path)

    def put(self, songs: OneOrMoreSongs, path: str) -> None:
        """Files songs on this shelf and no other, and makes the shelves as needed."""
        self.file({tuple(named_path(path)): self._ids(songs)})

    def add(self, songs: OneOrMoreSongs, path: str) -> None:
        """Like `put`, but they stay on their other shelves."""
        self.file({tuple(named_path(path)): self._ids(songs)}, also=True)

    def take_off(self, songs: OneOrMoreSongs, path: str = "") -> None:
        """That shelf and those below it, or all."""
        song_ids = self.library.listed_ids(songs)
        self._change(lambda draft: draft.take_off(song_ids, draft.tree.find(path)))

    def shelves_of(self, song: Song) -> list[str]:
        """Where the listener filed it, the earliest first."""
        with self._store.snapshot():
            (song_id,) = self._store.songs.shown([song.id])
            tree = self.tree()
            filings = self._store.groups.judgements([song_id]).filings
        return [tree.path(filing.number) for filing in filings if filing.song_id == song_id]

    def shelf_of(self, song: Song) -> str | None:
        return next(iter(self.shelves_of(song)), None)

    def suggest(self, song: Song) -> str:
        """The shelf on which the listener would best find it, or "" for none. A filed song stays where it is."""
        suggestions, row = self._row(song)
        return suggestions.tree.path(suggestions.shelves[suggestions.places[row]])

    def confidence(self, song: Song, path: str = "") -> float:
        """The chance that it belongs on that shelf or below it, or else on the suggested one."""
        suggestions, row = self._row(song)
        node = suggestions.node_of[suggestions.tree.find(path)] or int(suggestions.places[row])
        if not node or row in suggestions.filings.on(node):
            return 1.0
        if row in suggestions.filings.refused_for(node):
            return 0.0
        return float(suggestions.chances(np.array([row]), node)[0])

    def songs_on(self, path: str, suggested: bool = False) -> list[Song]:
        """Those filed on it and below it, and then, if asked for, those suggested."""
        suggestions = self.suggestions()
        shelf = suggestions.tree.shelf(path)
        rows = suggestions.on(shelf) if suggested else suggestions.filings.on(suggestions.node_of[shelf])
        return self.library.songs_by_id(suggestions.catalog.ids[rows])

    def accept(self, songs: OneOrMoreSongs, path: str = "") -> int:
        """Files songs where they are suggested, and returns how many had a suggestion.

        With a path, only suggestions for that shelf and below it count, also those of songs that are filed elsewhere.
        """
        suggestions = self.suggestions()
        return self.accept_all(suggested_places(suggestions, self._ids(songs), suggestions.tree.find(path)))

    def reject(self, songs: OneOrMoreSongs, path: str = "") -> int:
        """ "Not this shelf", for that one or else the one that each song is suggested for or filed on.

        Returns how many had one.
        """
        suggestions = self.suggestions()
        song_ids = self._ids(songs)
        if path:
            return self.reject_all({suggestions.tree.shelf(path): song_ids})
        rows = np.unique(suggestions.catalog.rows(song_ids))
        return self.reject_all(_by_shelf(suggestions, rows, suggestions.places[rows]))

    def reach(self, path: str, steps: int) -> None:
        """ "More like these" for each step above 0, and "Fewer" for each below."""

        def edit(draft: Draft) -> None:
            old = draft.tree.shelves[shelf := draft.tree.shelf(path)]
            reach = max(-FARTHEST_REACH, min(old.reach + steps, FARTHEST_REACH))
            draft.tree.place(shelf, old._replace(reach=reach))

        self._change(edit)

    def to_file_next(self, count: int) -> list[Song]:
        """The songs whose filing would teach most."""
        suggestions = self.suggestions()
        return self.library.songs_by_id(suggestions.catalog.ids[suggestions.most_informative_rows(count)])

    def rename(self, path: str, name: str) -> None:
        self._change(lambda draft: draft.tree.rename(draft.tree.shelf(path), name))

    def move(self, path: str, parent: str) -> None:
        """Under another shelf, or to the top for ""."""
        self._change(lambda draft: draft.tree.move(draft.tree.shelf(path), draft.tree.make(names_in(parent))))

    def merge(self, path: str, into: str) -> None:
        """Its songs and sub-shelves go to the other shelf."""
        self._change(lambda draft: draft.hand_down(draft.tree.merge(draft.tree.shelf(path), draft.tree.shelf(into))))

    def delete(self, path: str) -> None:
        """With the shelves below it. Their songs stay on any others."""

        def edit(draft: Draft) -> None:
            gone = list(draft.tree.under(draft.tree.shelf(path)))
            for shelf in gone:
                draft.tree.remove(shelf)
            draft.hand_down(dict.fromkeys(gone, TOP))

        self._change(edit)

    def undo(self) -> bool:
        """The last change to the shelves or the map. False if there was nothing to undo."""
        return self._store.similarity.undo()

    def redo(self) -> bool:
        return self._store.similarity.redo()

    @property
    def boldness(self) -> float:
        """From 0, where shelves draw the fewest songs. From 0.75 on every song is sorted, and at 1 on the likeliest."""
        return float(self._store.settings.get("boldness", USUAL_BOLDNESS))

    @boldness.setter
    def boldness(self, value: float) -> None:
        if not 0 <= value <= 1:
            raise InputError(f"Boldness goes from 0 to 1, not {value}.")
        self._store.settings.set("boldness", float(value), topic=Topic.SHELVES)

    # The rest is internal.

    def filed_ids(self) -> set[int]:
        return {filing.song_id for filing in self._store.groups.judgements().filings}

    def any_pinned(self, song_ids: Sequence[int]) -> bool:
        return bool(self._store.groups.judgements(song_ids).pins)

    def any_filed(self, song_ids: Sequence[int]) -> bool:
        return bool(self._store.groups.judgements(song_ids).filings)

    def tree(self) -> ShelfTree:
        return ShelfTree.load(self._store)

    def suggestions(self) -> Suggestions:
        with self._lock, self._store.snapshot():
            catalog = self.library.catalog()
            revision = self._store.revisions()[Topic.SHELVES]
            if not self._suggestions or self._suggestions[0] != revision or self._suggestions[1].catalog is not catalog:
                judgements = self._store.groups.judgements()
                earlier = self._suggestions[1] if self._suggestions else None
                found = Suggestions(catalog, self.tree(), judgements, self.boldness, self.library.random_seed, earlier)
                self._suggestions = revision, found
            return self._suggestions[1]

    def file(
        self, song_ids: Mapping[tuple[str, ...], Sequence[int]], only_unfiled: bool = False, also: bool = False
    ) -> int:
        """By the names on each shelf's path, in one step. Returns how many songs it filed."""

        def edit(draft: Draft) -> int:
            spared = {filing.song_id for filing in draft.judgements.filings} if only_unfiled else set()
            moved = set[int]()
            for names, ids in song_ids.items():
                if (moving := [id_ for id_ in ids if id_ not in spared]) or not only_unfiled:
                    (draft.add if also else draft.put)(moving, draft.tree.make(names))
                    moved.update(moving)
            return len(moved)

        return self._change(edit)

    def accept_all(self, places: Places) -> int:
        """The suggestions as the listener saw them, even if more has been learned since."""
        return self._judge(places, Draft.add)

    def reject_all(self, places: Places) -> int:
        return self._judge(places, Draft.refuse)

    def observe(self, change: Callable[[], Result]) -> tuple[Result, Outcome]:
        """Makes a change to the shelves, and says what came of it."""
        before = self.suggestions()
        return change(), self.outcome_since(before)

    def outcome_since(self, before: Suggestions) -> Outcome:
        """If one shelf has gained songs or reach, the followers are those that are newly suggested for it."""
        after = self.suggestions()
        told = lesson(self._store, after.catalog, after.judgements)
        gained = {filing.number for filing in set(after.judgements.filings).difference(before.judgements.filings)}
        gained.update(
            id_ for id_, old in before.tree.shelves.items() if after.tree.shelves.get(id_, old).reach > old.reach
        )
        if len(gained) != 1:
            return Outcome([], lesson=told)
        (shelf,) = gained
        now = after.catalog.ids[after.suggested_for(shelf).rows]
        earlier = before.catalog.ids[before.on(shelf)] if shelf in before.node_of else now[:0]
        return Outcome(now[~np.isin(now, earlier)].tolist(), after.tree.shelves[shelf].name, told)

    def _judge(self, places: Places, judge: Callable[[Draft, Sequence[int], int], None]) -> int:
        def edit(draft: Draft) -> int:
            standing = {shelf: song_ids for shelf, song_ids in places.items() if shelf in draft.tree.shelves}
            for shelf, song_ids in standing.items():
                judge(draft, song_ids, shelf)
            return len(set().union(*standing.values()))

        return self._change(edit)

    def _ids(self, songs: OneOrMoreSongs) -> list[int]:
        if isinstance(songs, Song):
            self.library.song(songs.id)
        return self.library.listed_ids(songs)

    def _row(self, song: Song) -> tuple[Suggestions, int]:
        song = self.library.song(song.id)
        suggestions = self.suggestions()
        return suggestions, int(suggestions.catalog.rows([song.id])[0])

    def _change(self, edit: Callable[[Draft], Result]) -> Result:
        return change_groups(self.library, edit)


def _by_shelf(suggestions: Suggestions, rows: Ints, nodes: Ints) -> Places:
    places = defaultdict(list)
    for song_id, node in zip(suggestions.catalog.ids[rows].tolist(), nodes.tolist(), strict=True):
        places[suggestions.shelves[node]].append(song_id)
    return {shelf: song_ids for shelf, song_ids in places.items() if shelf != TOP}


def suggested_places(suggestions: Suggestions, song_ids: Sequence[int], shelf: int = TOP) -> Places:
    """Where these songs are suggested: on that shelf or below it or, for TOP, at best if they are unfiled."""
    rows = np.unique(suggestions.catalog.rows(song_ids))
    if shelf == TOP:
        rows = rows[suggestions.filed[rows] == 0]
        return _by_shelf(suggestions, rows, suggestions.places[rows])
    drawn = suggestions.suggested_for(shelf)
    drawn = drawn.where(np.isin(drawn.rows, rows))
    return _by_shelf(suggestions, drawn.rows, drawn.nodes)

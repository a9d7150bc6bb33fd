"""The map, and the moves on it from which the listener's own idea of similar is learned."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from playlistgen.app.groups.draft import Draft, cell_changes, change_groups, revision
from playlistgen.app.groups.layout import Layout
from playlistgen.app.groups.learning import Outcome, lesson
from playlistgen.app.library.library import Library
from playlistgen.app.library.names import clean_name
from playlistgen.app.map import laying_out
from playlistgen.app.map.moves import Move
from playlistgen.app.map.names import RegionNames
from playlistgen.app.map.settling import settle
from playlistgen.app.map.snapshot import MapSnapshot, shelf_of_region
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.domain import TOP, InputError, Ints, NotFoundError, OneOrMoreSongs, Song, counted, song_list
from playlistgen.learn.hexagons import Place
from playlistgen.store import Cell, Weights


class SongMap:
    """Cells and regions are integers. Every change is stored before it returns, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.shelves = Shelves(library)
        self.names = RegionNames(library)
        self._store = library.store
        self._lock = threading.Lock()
        self._snapshot: tuple[tuple[int, ...], MapSnapshot] | None = None  # and the revision that it shows

    def cell_of(self, song: Song) -> int:
        snapshot = self.require_snapshot()
        return int(snapshot.numbers[snapshot.homes[self._rows(snapshot, song)[0]]])

    def cells(self) -> dict[int, int]:
        """The region of each cell."""
        snapshot = self.snapshot()
        return dict(zip(snapshot.numbers.tolist(), snapshot.regions.tolist(), strict=True)) if snapshot else {}

    def regions(self) -> dict[int, str]:
        """The name of each region. One without songs may have none."""
        snapshot = self.snapshot()
        return dict.fromkeys(snapshot.regions.tolist(), "") | self.names.of(snapshot) if snapshot else {}

    def songs_in(self, cell: int) -> list[Song]:
        """Pinned songs first, then filed ones, then the most typical."""
        snapshot = self.require_snapshot()
        return self.library.songs_by_id(snapshot.catalog.ids[snapshot.members(snapshot.index(cell))])

    def weights(self) -> dict[str, float]:
        """How much each facet counts. The average is 1."""
        snapshot = self.snapshot()
        return dict(snapshot.catalog.facet_weights) if snapshot else {}

    def pins(self) -> dict[Song, bool]:
        """The pinned songs, the latest first, and whether the weights explain each."""
        if not (snapshot := self.snapshot()):
            return {}
        ids = snapshot.catalog.ids
        unexplained = set(ids[snapshot.unexplained()].tolist())
        return {song: song.id not in unexplained for song in self.library.songs_by_id(ids[snapshot.pinned])}

    def move(self, songs: OneOrMoreSongs, cell: int, also: bool = False) -> Outcome:
        """Pins songs to a cell, and files them if it is a shelf's. With `also` they stay on their other shelves."""
        return self._move(songs, lambda move: move.to_cell(move.snapshot.index(cell), also))

    def move_to_region(self, songs: OneOrMoreSongs, region: int) -> Outcome:
        """To its best cell or, for a territory, onto its shelf."""

        def change(move: Move) -> None:
            _check_region(move.snapshot, region)
            if (shelf := shelf_of_region(region)) == TOP:
                move.to_cell(move.best_among(move.snapshot.cells_of_region(region)))
            else:
                move.to_shelf(shelf)

        return self._move(songs, change)

    def move_to_new_cell(self, songs: OneOrMoreSongs) -> Outcome:
        return self._move(songs, lambda move: move.to_cell(move.new_cell()))

    def move_to_new_shelf(
        self, songs: OneOrMoreSongs, path: str, place: Place | None = None, also: bool = False
    ) -> Outcome:
        """Its territory starts at the edge, or at a place past it, where the songs are then pinned."""

        def change(move: Move) -> None:
            index = move.new_cell(place)
            if move.to_new_shelf(path, [index], also) not in move.snapshot.tree.shelves and place:
                move.to_cell(index, also=True)

        return self._move(songs, change)

    def make_shelf(self, cells: Sequence[int], path: str) -> Outcome:
        """Files the songs of these cells, which become the shelf's territory."""
        snapshot = self.require_snapshot()
        if not len(rows := snapshot.rows_in(np.array([snapshot.index(cell) for cell in cells], np.int64))):
            raise InputError("There is no song in those cells.")
        song_ids = snapshot.catalog.ids[rows].tolist()
        return self._change(song_ids, lambda move: move.to_new_shelf(path, map(move.snapshot.index, cells)))

    def move_out(self, songs: OneOrMoreSongs) -> Outcome:
        """ "Doesn't belong here": to the best cell, outside the shelves, that they have not been moved out of."""

        def change(move: Move) -> None:
            snapshot = move.snapshot
            moved_out_of = snapshot.suggestions.judgements.moved_out_of
            refused = set(snapshot.numbers[snapshot.homes[move.rows]].tolist())
            refused.update(*(moved_out_of.get(id_, ()) for id_ in snapshot.catalog.ids[move.rows].tolist()))
            others = np.flatnonzero((snapshot.shelves == TOP) & ~np.isin(snapshot.numbers, list(refused)))
            move.to_cell(move.best_among(others) if len(others) else move.new_cell(), out_of=sorted(refused))

        return self._move(songs, change)

    def unpin(self, songs: OneOrMoreSongs) -> Outcome:
        def change(move: Move) -> None:
            move.rows = np.intersect1d(move.rows, move.snapshot.pinned)
            if not len(move.rows):
                raise InputError("Only a song that you have moved can be unpinned.")
            move.unpin()

        return self._move(songs, change)

    def reset(self) -> None:
        """Removes every pin and evens out the weights. Shelves stay, and teach again with the next judgement."""

        def edit(draft: Draft, snapshot: MapSnapshot) -> None:
            Move(snapshot, draft, snapshot.pinned).unpin()
            draft.unpin(draft.judgements.pins)  # also those of songs that are off the map
            draft.weights = Weights({}, {})

        self._edit(edit, "resetting the map")

    def rename_region(self, region: int, name: str) -> None:
        """For a territory, its shelf. For another region, an empty name brings back the automatic one."""

        def edit(draft: Draft, snapshot: MapSnapshot) -> None:
            _check_region(snapshot, region)
            if (shelf := shelf_of_region(region)) != TOP:
                draft.tree.rename(shelf, name)
                return
            clean = clean_name(name, "region") if name.strip() else ""
            regions = zip(snapshot.cells, snapshot.regions.tolist(), strict=True)
            draft.cells = [cell._replace(name=clean) if own == region else cell for cell, own in regions]

        self._edit(edit, "renaming a region")

    def rebuild(self) -> None:
        """Lays the map out afresh by the weights. They, the shelves, the pins and the songs put together are kept."""

        def edit(draft: Draft, snapshot: MapSnapshot) -> None:
            seed = self.library.random_seed + 1 + self._store.similarity.in_force()
            draft.cells = laying_out.lay_out(snapshot.layout, draft.judgements, seed)
            # Pins that the new cells satisfy cannot teach it again. Filings can, and would count twice.
            learned, start = draft.stored_weights
            draft.weights = Weights(learned, start if draft.judgements.filings else learned)

        self._edit(edit, "rebuilding the map")

    def undo(self) -> bool:
        """The last change to the map or the shelves. False if there was nothing to undo."""
        return self.shelves.undo()

    def redo(self) -> bool:
        return self.shelves.redo()

    # The rest is internal.

    def steps(self) -> tuple[int, int]:
        """How many can be undone, and how many redone."""
        return self._store.similarity.steps()

    def lesson(self, snapshot: MapSnapshot) -> str:
        return lesson(self._store, snapshot.catalog, snapshot.suggestions.judgements)

    def snapshot(self) -> MapSnapshot | None:
        """None until a song is analysed. It lays the map out, or lets it settle, if that is due."""
        with self._lock:
            while True:
                with self._store.snapshot():
                    shown = revision(self._store)
                    suggestions = self.shelves.suggestions()
                    if self._snapshot and self._snapshot[0] == shown and self._snapshot[1].suggestions is suggestions:
                        return self._snapshot[1]
                    stored = self._store.groups.cells()
                catalog = suggestions.catalog
                if not catalog.space or not catalog.teachable.any():
                    return None
                layout = self._layout(suggestions, stored)
                if laying_out.is_due(layout):
                    fresh = laying_out.lay_out(layout, suggestions.judgements, self.library.random_seed)
                    layout = self._layout(suggestions, fresh)
                cells = sorted(settle(layout, suggestions))
                if changes := cell_changes(stored, cells):
                    with self._store.transaction():
                        if revision(self._store) != shown:
                            continue
                        self._store.similarity.amend(changes)
                        shown = revision(self._store)
                    layout = self._layout(suggestions, cells)
                self._snapshot = shown, MapSnapshot(layout, suggestions)
                return self._snapshot[1]

    def _layout(self, suggestions: Suggestions, cells: Sequence[Cell]) -> Layout:
        layout = Layout(self._store, suggestions.catalog, suggestions.judgements, cells)
        if self._snapshot:
            layout.take_over(self._snapshot[1].layout)
        return layout

    def require_snapshot(self) -> MapSnapshot:
        if snapshot := self.snapshot():
            return snapshot
        raise NotFoundError("The map is empty, because no song has been analysed yet.")

    def _rows(self, snapshot: MapSnapshot, songs: OneOrMoreSongs) -> Ints:
        """Of several songs, those that are on the map."""
        given = song_list(songs)
        if len(rows := snapshot.rows(self.library.listed_ids(given))):
            return rows
        if not given:
            raise InputError("No song was given.")
        song = self.library.song(given[0].id)
        kept_out = snapshot.catalog.kept_out[snapshot.catalog.rows([song.id])].any()
        cause = "it is kept out by its folder, genre or length" if kept_out else song.reason or "it is not analysed yet"
        raise InputError(f"“{song.title}” is not on the map: {cause}.")

    def _edit(self, edit: Callable[[Draft, MapSnapshot], object], summary: str) -> MapSnapshot:
        """Returns the map as it was."""

        def drafted(draft: Draft) -> MapSnapshot:
            draft.summary = summary
            edit(draft, snapshot := self.require_snapshot())
            return snapshot

        self.require_snapshot()  # or its settling would overtake the draft
        return change_groups(self.library, drafted)

    def _move(self, songs: OneOrMoreSongs, change: Callable[[Move], object]) -> Outcome:
        snapshot = self.require_snapshot()
        return self._change(snapshot.catalog.ids[self._rows(snapshot, songs)].tolist(), change)

    def _change(self, song_ids: Sequence[int], change: Callable[[Move], object]) -> Outcome:
        """Moves the songs and their copies, learns the weights again, and stores both."""

        def moved(snapshot: MapSnapshot) -> Ints:
            return np.flatnonzero(snapshot.catalog.copies(song_ids) & snapshot.layout.on_map)

        def edit(draft: Draft, snapshot: MapSnapshot) -> None:
            if not len(rows := moved(snapshot)):
                raise InputError("Those songs are no longer on the map.")
            change(Move(snapshot, draft, rows))

        before = self._edit(edit, f"moving {counted(len(song_ids), 'song')} on the map")
        after = self.require_snapshot()
        rows = moved(after)
        if after.shelves[after.homes[rows]].any():
            return self.shelves.outcome_since(before.suggestions)
        others = np.setdiff1d(after.rows(after.moved_since(before).tolist()), rows)
        followers = others[np.isin(after.homes[others], after.homes[rows])]
        return Outcome(after.catalog.ids[followers].tolist(), lesson=self.lesson(after))


def _check_region(snapshot: MapSnapshot, region: int) -> None:
    if region not in snapshot.regions:
        raise NotFoundError(f"The map has no region {region}.")

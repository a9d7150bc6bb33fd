"""The map, and the moves on it from which the listener's own idea of similar is learned."""

from collections.abc import Callable, Sequence

import numpy as np

from playlistgen.app.library.library import Library
from playlistgen.app.library.names import clean_name
from playlistgen.app.map.layout import own_cell
from playlistgen.app.map.moves import Move
from playlistgen.app.map.names import RegionNames
from playlistgen.app.map.snapshot import MapSnapshot, shelf_of_region
from playlistgen.app.map.upkeep import MapEdit, MapUpkeep
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.shelves.suggestions import outcome_of_filing
from playlistgen.app.shelves.tree import ShelfDraft
from playlistgen.app.similarity import Outcome, sorts_by, weight_changes
from playlistgen.domain import (
    TOP,
    InputError,
    Ints,
    NotFoundError,
    OneOrMoreSongs,
    SimilarityState,
    Song,
    counted,
    song_list,
)
from playlistgen.learn import hexagons


class SongMap:
    """Cells and regions are integers. Every change is stored before it returns, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.shelves = Shelves(library)
        self.names = RegionNames(library)
        self._upkeep = MapUpkeep(self.shelves)

    def cell_of(self, song: Song) -> int:
        snapshot = self.require_snapshot()
        return int(snapshot.numbers[snapshot.homes[self._rows(snapshot, song)[0]]])

    def cells(self) -> dict[int, int]:
        """The region of each cell."""
        snapshot = self.snapshot()
        return {cell.number: cell.region for cell in snapshot.cells} if snapshot else {}

    def regions(self) -> dict[int, str]:
        """The name of each region."""
        snapshot = self.snapshot()
        return self.names.of(snapshot) if snapshot else {}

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
        unexplained = set(snapshot.catalog.ids[snapshot.unexplained].tolist())
        return {song: song.id not in unexplained for song in self.library.songs_by_id(ids[snapshot.pinned])}

    def move(self, songs: OneOrMoreSongs, cell: int) -> Outcome:
        """Pins songs to a cell, and files them if it is a shelf's. Songs moved at once count as one judgement."""
        return self._move(songs, lambda move: move.to_cell(move.snapshot.index(cell)))

    def move_to_region(self, songs: OneOrMoreSongs, region: int) -> Outcome:
        """To its best cell or, for a territory, onto its shelf."""

        def change(move: Move) -> None:
            _check_region(move.snapshot, region)
            if (shelf := shelf_of_region(region)) == TOP:
                move.to_cell(move.snapshot.best_among(move.rows, move.snapshot.cells_of_region(region)))
            else:
                move.to_shelf(shelf)

        return self._move(songs, change)

    def move_to_new_cell(self, songs: OneOrMoreSongs, near: tuple[float, float] | None = None) -> Outcome:
        """`near` is a point on the map, on which neighbouring cells lie 1 apart."""
        return self._move(songs, lambda move: move.to_new_cell(own_cell(move.snapshot, move.rows, near)))

    def move_to_new_shelf(self, songs: OneOrMoreSongs, path: str, near: tuple[float, float] | None = None) -> Outcome:
        """Its territory starts at the edge, `near` a point or else near the first song."""

        def change(move: Move) -> None:
            home = move.snapshot.cells[move.snapshot.homes[move.rows[0]]]
            move.to_new_shelf(path, [move.past_the_edge(near or hexagons.centre(home.place))])

        return self._move(songs, change)

    def make_shelf(self, cells: Sequence[int], path: str) -> Outcome:
        """Files the songs of these cells, which become the shelf's territory as far as they touch."""
        snapshot = self.require_snapshot()
        indices = np.array([snapshot.index(cell) for cell in cells], np.int64)
        if not len(rows := snapshot.rows_in(indices)):
            raise InputError("There is no song in those cells.")
        places = [snapshot.cells[index].place for index in indices]
        return self._change(snapshot.catalog.ids[rows].tolist(), lambda move: move.to_new_shelf(path, places))

    def move_out(self, songs: OneOrMoreSongs) -> Outcome:
        """ "Doesn't belong here": to the best cell, outside the shelves, that they have not been moved out of."""

        def change(move: Move) -> None:
            snapshot = move.snapshot
            ids = set(snapshot.catalog.ids[move.rows].tolist())
            refused = {snapshot.cells[index].number for index in snapshot.homes[move.rows]}
            refused.update(*(pin.away_from for pin in snapshot.pins if ids.intersection(pin.song_ids)))
            others = snapshot.free[~np.isin(snapshot.numbers[snapshot.free], list(refused))]
            if len(others):
                move.away_to(snapshot.best_among(move.rows, others), refused)
            else:
                move.to_new_cell(own_cell(snapshot, move.rows, None))

        return self._move(songs, change)

    def unpin(self, songs: OneOrMoreSongs) -> Outcome:
        def change(move: Move) -> None:
            if not np.isin(move.rows, move.snapshot.pinned).any():
                raise InputError("Only a song that you have moved can be unpinned.")
            move.unpin()

        return self._move(songs, change)

    def reset(self) -> None:
        """Removes every pin and evens out the weights. Shelves stay, and teach again with the next judgement."""

        def edit(snapshot: MapSnapshot) -> MapEdit:
            plots = [plot._replace(seated=()) for plot in snapshot.plots]
            return MapEdit(SimilarityState(), snapshot.names, plots=plots)

        self._upkeep.change(edit, "resetting the map")

    def rename_region(self, region: int, name: str) -> None:
        """For a territory, its shelf. For another region, an empty name brings back the automatic one."""

        def edit(snapshot: MapSnapshot) -> MapEdit:
            _check_region(snapshot, region)
            if (shelf := shelf_of_region(region)) != TOP:
                draft = ShelfDraft(self.library.store)
                draft.tree.rename(shelf, name)
                return MapEdit(snapshot.similarity, snapshot.names, shelves=draft)
            names = {number: old for number, old in snapshot.names.items() if number != region}
            if name.strip():
                names[region] = clean_name(name, "region")
            return MapEdit(snapshot.similarity, names)

        self._upkeep.change(edit, "renaming a region")

    def rebuild(self) -> None:
        """Lays the map out afresh. Weights, shelves, pins and the songs put together are kept."""
        self._upkeep.change(lambda snapshot: self._upkeep.laid_out_again(snapshot.ground), "rebuilding the map")

    def undo(self) -> bool:
        """The last change to the map or the shelves. False if there was nothing to undo."""
        return self.library.similarity.undo()

    def redo(self) -> bool:
        return self.library.similarity.redo()

    def move_to_shelf(self, songs: OneOrMoreSongs, shelf: int) -> Outcome:
        """Internal. By the shelf's id."""
        return self._move(songs, lambda move: move.to_shelf(shelf))

    def snapshot(self) -> MapSnapshot | None:
        """Internal. None until a song is analysed."""
        return self._upkeep.snapshot()

    def require_snapshot(self) -> MapSnapshot:
        return self._upkeep.require_snapshot()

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

    def _move(self, songs: OneOrMoreSongs, change: Callable[[Move], None]) -> Outcome:
        snapshot = self.require_snapshot()
        return self._change(snapshot.catalog.ids[self._rows(snapshot, songs)].tolist(), change)

    def _change(self, song_ids: Sequence[int], change: Callable[[Move], None]) -> Outcome:
        """Moves the songs and their copies, learns the weights again, and stores both."""

        def moved(snapshot: MapSnapshot) -> Ints:
            return np.flatnonzero(snapshot.catalog.copies(song_ids) & snapshot.on_map)

        def edit(snapshot: MapSnapshot) -> MapEdit:
            if not len(rows := moved(snapshot)):
                raise InputError("Those songs are no longer on the map.")
            change(move := Move(snapshot, ShelfDraft(self.library.store), rows))
            return move.edit()

        with self._upkeep.lock:
            before = self._upkeep.change(edit, f"moving {counted(len(song_ids), 'song')} on the map")
            after = self.require_snapshot()
        if after.sorting.filed[moved(after)].any():
            return outcome_of_filing(before.sorting.suggestions, after.sorting.suggestions)
        followers = np.setdiff1d(after.moved_since(before), before.catalog.ids[moved(before)]).tolist()
        explained = not np.isin(moved(after), after.unexplained).all()
        changes = weight_changes(before.catalog, after.catalog)
        return Outcome(len(followers), changes, explained, followers, sorts_by=sorts_by(after.catalog))


def _check_region(snapshot: MapSnapshot, region: int) -> None:
    if region not in snapshot.regions:
        raise NotFoundError(f"The map has no region {region}.")

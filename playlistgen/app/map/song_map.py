"""The map, and the moves on it from which the listener's own idea of similar is learned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playlistgen.app.library import Library, clean_name
from playlistgen.app.map.layout import own_cell
from playlistgen.app.map.region_names import name_regions
from playlistgen.app.map.snapshot import MapSnapshot, cell_targets, shown_cells
from playlistgen.app.map.upkeep import MapEdit, MapUpkeep
from playlistgen.app.similarity import learn_from
from playlistgen.domain import (
    InputError,
    Ints,
    Judgement,
    NotFoundError,
    OneOrMoreSongs,
    SimilarityState,
    Song,
    counted,
    song_list,
)
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity import weighted_norms
from playlistgen.store import Cell

_COMPANIONS = 24
_NOTICEABLE = 0.03


@dataclass(frozen=True)
class Outcome:
    """What a change did to the rest of the map."""

    followed: int  # other songs that changed cell
    weight_changes: dict[str, float]
    explained: bool = True

    def __str__(self) -> str:
        facet, change = max(self.weight_changes.items(), key=lambda item: item[1] * (1.5 if item[1] > 0 else -1))
        others = f"{counted(self.followed, 'song')} followed" if self.followed else "no other song moved"
        if not self.explained:
            return f"The sound does not explain this move, but it stays; {others}."
        if abs(change) < _NOTICEABLE:
            return f"{others[0].upper()}{others[1:]}."
        return f"{facet} matters {'more' if change > 0 else 'less'} now; {others}."


class _Pinning(NamedTuple):
    pins: list[Judgement]
    new_cells: list[Cell]


class SongMap:
    """Cells and regions are integers. Every change is stored before it returns, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._upkeep = MapUpkeep(library)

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
        return name_regions(self.library, snapshot) if snapshot else {}

    def songs_in(self, cell: int) -> list[Song]:
        """Pinned songs first, then the most typical."""
        snapshot = self.require_snapshot()
        return self.library.songs_by_id(snapshot.catalog.ids[snapshot.members(snapshot.index(cell))])

    def weights(self) -> dict[str, float]:
        """How much each facet counts. The average is 1."""
        snapshot = self.snapshot()
        return dict(snapshot.facet_weights) if snapshot else {}

    def pins(self) -> dict[Song, bool]:
        """The pinned songs, the latest first, and whether the weights explain each."""
        if not (snapshot := self.snapshot()):
            return {}
        ids = snapshot.catalog.ids
        unexplained = set(snapshot.catalog.ids[snapshot.unexplained].tolist())
        return {song: song.id not in unexplained for song in self.library.songs_by_id(ids[snapshot.pinned])}

    def move(self, songs: OneOrMoreSongs, cell: int) -> Outcome:
        """Pins songs to a cell. Songs moved at once count as one judgement."""
        return self._move(songs, lambda snapshot, rows: _pinned(snapshot, rows, snapshot.cells[snapshot.index(cell)]))

    def move_to_region(self, songs: OneOrMoreSongs, region: int) -> Outcome:
        def change(snapshot: MapSnapshot, rows: Ints) -> _Pinning:
            if region not in snapshot.regions:
                raise NotFoundError(f"The map has no region {region}.")
            return _pinned(
                snapshot, rows, snapshot.cells[snapshot.best_among(rows, np.flatnonzero(snapshot.regions == region))]
            )

        return self._move(songs, change)

    def move_to_new_cell(self, songs: OneOrMoreSongs, near: tuple[float, float] | None = None) -> Outcome:
        """`near` is a point on the map, on which neighbouring cells lie 1 apart."""
        return self._move(songs, lambda snapshot, rows: _pinned(snapshot, rows, own_cell(snapshot, rows, near)))

    def move_out(self, songs: OneOrMoreSongs) -> Outcome:
        """ "Doesn't belong here": to the best cell that they have not been moved out of."""

        def change(snapshot: MapSnapshot, rows: Ints) -> _Pinning:
            ids = set(snapshot.catalog.ids[rows].tolist())
            refused = {snapshot.cells[index].number for index in snapshot.homes[rows]}
            refused.update(*(pin.away_from for pin in snapshot.pins if ids.intersection(pin.song_ids)))
            others = np.flatnonzero([cell.number not in refused for cell in snapshot.cells])
            if not len(others):
                return _pinned(snapshot, rows, own_cell(snapshot, rows, None))
            return _pinned(snapshot, rows, snapshot.cells[snapshot.best_among(rows, others)], sorted(refused))

        return self._move(songs, change)

    def unpin(self, songs: OneOrMoreSongs) -> Outcome:
        def change(snapshot: MapSnapshot, rows: Ints) -> _Pinning:
            if not np.isin(rows, snapshot.pinned).any():
                raise InputError("Only a song that you have moved can be unpinned.")
            return _Pinning(_without(snapshot, rows), [])

        return self._move(songs, change)

    def reset(self) -> None:
        """Removes every pin and evens out the weights."""
        self._upkeep.change(lambda snapshot: MapEdit(SimilarityState(), snapshot.names))

    def rename_region(self, region: int, name: str) -> None:
        """An empty name brings back the automatic one."""

        def edit(snapshot: MapSnapshot) -> MapEdit:
            if region not in snapshot.regions:
                raise NotFoundError(f"The map has no region {region}.")
            names = {number: old for number, old in snapshot.names.items() if number != region}
            if name.strip():
                names[region] = clean_name(name, "region")
            return MapEdit(snapshot.similarity, names)

        self._upkeep.change(edit)

    def rebuild(self) -> None:
        """Lays the map out afresh. Weights, pins and the songs put together are kept."""
        self._upkeep.change(self._upkeep.laid_out_again)

    def undo(self) -> bool:
        """False if there was nothing to undo."""
        return self.library.similarity.undo()

    def redo(self) -> bool:
        return self.library.similarity.redo()

    def snapshot(self) -> MapSnapshot | None:
        """Internal. None until a song is analysed."""
        return self._upkeep.snapshot()

    def require_snapshot(self) -> MapSnapshot:
        return self._upkeep.require_snapshot()

    def _rows(self, snapshot: MapSnapshot, songs: OneOrMoreSongs) -> Ints:
        """Of several songs, those that are on the map."""
        given = song_list(songs)
        if len(rows := snapshot.rows([song.id for song in given])):
            return rows
        if not given:
            raise InputError("No song was given.")
        song = self.library.song(given[0].id)
        kept_out = snapshot.catalog.kept_out[snapshot.catalog.rows([song.id])].any()
        cause = "it is kept out by its folder, genre or length" if kept_out else song.reason or "it is not analysed yet"
        raise InputError(f"“{song.title}” is not on the map: {cause}.")

    def _move(self, songs: OneOrMoreSongs, change: Callable[[MapSnapshot, Ints], _Pinning]) -> Outcome:
        """Changes the pins of the songs and their copies, learns the weights again, and stores both."""
        given = song_list(songs)

        def moved(snapshot: MapSnapshot) -> Ints:
            copies = snapshot.catalog.copies(snapshot.catalog.ids[self._rows(snapshot, given)])
            return np.flatnonzero(copies & snapshot.on_map)

        def edit(snapshot: MapSnapshot) -> MapEdit:
            pins, new_cells = change(snapshot, moved(snapshot))
            targets = cell_targets(shown_cells([*snapshot.all_cells, *new_cells], pins))
            learned = learn_from(snapshot.catalog, pins, targets, snapshot.similarity.start)
            return MapEdit(learned, snapshot.names, new_cells)

        with self._upkeep.lock:
            before = self._upkeep.change(edit)
            after = self.require_snapshot()
        followed = np.setdiff1d(after.moved_since(before), before.catalog.ids[moved(before)])
        changes = {name: weight - before.facet_weights.get(name, 1) for name, weight in after.facet_weights.items()}
        return Outcome(len(followed), changes, explained=not np.isin(moved(after), after.unexplained).all())


def _without(snapshot: MapSnapshot, rows: Ints) -> list[Judgement]:
    """The pins without these songs."""
    gone = set(snapshot.catalog.ids[rows].tolist())
    left = (replace(pin, song_ids=[id_ for id_ in pin.song_ids if id_ not in gone]) for pin in snapshot.pins)
    return [pin for pin in left if pin.song_ids]


def _pinned(snapshot: MapSnapshot, rows: Ints, cell: Cell, away_from: Sequence[int] = ()) -> _Pinning:
    ids = snapshot.catalog.ids
    is_new = cell.number >= len(snapshot.all_cells)
    companions = []
    if not is_new and not away_from:
        there = np.setdiff1d(snapshot.members(snapshot.index(cell.number)), rows)
        distances = weighted_norms(snapshot.vectors[there] - snapshot.vectors[rows].mean(axis=0), snapshot.weights)
        companions = ids[there[smallest(distances, _COMPANIONS)]].tolist()
    pin = Judgement(ids[rows].tolist(), cell.number, companions, away_from)
    return _Pinning([*_without(snapshot, rows), pin], [cell] if is_new else [])

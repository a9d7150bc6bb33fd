"""The map, and the moves on it from which the listener's own idea of similar is learned."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playlistgen.app import map_layout
from playlistgen.app.chart import Chart
from playlistgen.app.library import Library
from playlistgen.app.map_keeper import Change, MapKeeper, refitted
from playlistgen.app.names import clean_name
from playlistgen.app.region_names import name_regions
from playlistgen.domain import InputError, Ints, NotFoundError, Song, counted
from playlistgen.learn.metric import weighted_norms
from playlistgen.learn.sampling import smallest
from playlistgen.store.maps import Cell, Pin

_COMPANIONS = 24
_NOTICEABLE = 0.03

Songs = Song | Iterable[Song]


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


class SongMap:
    """Cells and regions are integers. Every change is stored before it returns, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._store = library.store
        self._keeper = MapKeeper(library)

    def cell_of(self, song: Song) -> int:
        chart = self.needed_chart()
        return int(chart.numbers[chart.homes[self._rows(chart, song)[0]]])

    def cells(self) -> dict[int, int]:
        """The region of each cell."""
        chart = self.chart()
        return {cell.number: cell.region for cell in chart.cells} if chart else {}

    def regions(self) -> dict[int, str]:
        """The name of each region."""
        chart = self.chart()
        return name_regions(self.library, chart) if chart else {}

    def songs_in(self, cell: int) -> list[Song]:
        """Pinned songs first, then the most typical."""
        chart = self.needed_chart()
        return self.library.songs_by_id(chart.catalog.ids[chart.members(chart.index(cell))])

    def weights(self) -> dict[str, float]:
        """How much each facet counts. The average is 1."""
        chart = self.chart()
        return dict(chart.facet_weights) if chart else {}

    def pins(self) -> dict[Song, bool]:
        """The pinned songs, the latest first, and whether the weights explain each."""
        if not (chart := self.chart()):
            return {}
        ids, unexplained = chart.catalog.ids, set(chart.catalog.ids[chart.unexplained].tolist())
        return {song: song.id not in unexplained for song in self.library.songs_by_id(ids[chart.pinned])}

    def move(self, songs: Songs, cell: int) -> Outcome:
        """Pins songs to a cell. Songs moved at once count as one judgement."""
        return self._move(songs, lambda chart, rows: _pinned(chart, rows, chart.cells[chart.index(cell)]))

    def move_to_region(self, songs: Songs, region: int) -> Outcome:
        def change(chart: Chart, rows: Ints) -> Change:
            if region not in chart.regions:
                raise NotFoundError(f"The map has no region {region}.")
            return _pinned(chart, rows, chart.cells[chart.best_among(rows, np.flatnonzero(chart.regions == region))])

        return self._move(songs, change)

    def move_to_new_cell(self, songs: Songs, near: tuple[float, float] | None = None) -> Outcome:
        """`near` is a point on the map, on which neighbouring cells lie 1 apart."""
        return self._move(songs, lambda chart, rows: _pinned(chart, rows, map_layout.own_cell(chart, rows, near)))

    def move_out(self, songs: Songs) -> Outcome:
        """ "Doesn't belong here": to the best cell that they have not been moved out of."""

        def change(chart: Chart, rows: Ints) -> Change:
            ids = set(chart.catalog.ids[rows].tolist())
            refused = {chart.cells[index].number for index in chart.homes[rows]}
            refused.update(*(pin.away_from for pin in chart.step.pins if ids.intersection(pin.song_ids)))
            others = np.flatnonzero([cell.number not in refused for cell in chart.cells])
            if not len(others):
                return _pinned(chart, rows, map_layout.own_cell(chart, rows, None))
            return _pinned(chart, rows, chart.cells[chart.best_among(rows, others)], sorted(refused))

        return self._move(songs, change)

    def unpin(self, songs: Songs) -> Outcome:
        def change(chart: Chart, rows: Ints) -> Change:
            if not np.isin(rows, chart.pinned).any():
                raise InputError("Only a song that you have moved can be unpinned.")
            return Change(replace(chart.step, pins=_without(chart, rows)))

        return self._move(songs, change)

    def reset(self) -> None:
        """Removes every pin and evens out the weights."""

        def change(chart: Chart) -> Change:
            even = np.ones_like(chart.weights)
            return Change(replace(chart.step, weights=even, start=even, pins=()))

        self._keeper.change(change)

    def rename_region(self, region: int, name: str) -> None:
        """An empty name brings back the automatic one."""

        def change(chart: Chart) -> Change:
            if region not in chart.regions:
                raise NotFoundError(f"The map has no region {region}.")
            names = {number: old for number, old in chart.step.names.items() if number != region}
            return Change(
                replace(chart.step, names=names | ({region: clean_name(name, "region")} if name.strip() else {}))
            )

        self._keeper.change(change)

    def rebuild(self) -> None:
        """Lays the map out afresh. Weights, pins and the songs put together are kept."""
        self._keeper.change(lambda chart: self._keeper.laid_out(chart.catalog, chart))

    def undo(self) -> bool:
        """False if there was nothing to undo."""
        return self._store.maps.travel(back=True)

    def redo(self) -> bool:
        return self._store.maps.travel(back=False)

    def chart(self) -> Chart | None:
        """Internal. None until a song is analysed."""
        return self._keeper.chart()

    def needed_chart(self) -> Chart:
        return self._keeper.needed_chart()

    def _rows(self, chart: Chart, songs: Songs) -> Ints:
        """Of several songs, those that are on the map."""
        given = [songs] if isinstance(songs, Song) else list(songs)
        if len(rows := chart.rows([song.id for song in given])):
            return rows
        if not given:
            raise InputError("No song was given.")
        song = self.library.song(given[0].id)
        kept_out = chart.catalog.kept_out[chart.catalog.rows([song.id])].any()
        cause = "it is kept out by its folder, genre or length" if kept_out else song.reason or "it is not analysed yet"
        raise InputError(f"“{song.title}” is not on the map: {cause}.")

    def _move(self, songs: Songs, change: Callable[[Chart, Ints], Change]) -> Outcome:
        given = [songs] if isinstance(songs, Song) else list(songs)

        def moved(chart: Chart) -> Ints:
            copies = chart.catalog.copies(chart.catalog.ids[self._rows(chart, given)])
            return np.flatnonzero(copies & chart.catalog.teachable)

        def reweighted(chart: Chart) -> Change:
            made = change(chart, moved(chart))
            draft = Chart(chart.catalog, chart.layout, [*chart.all_cells, *made.cells], made.step)
            return replace(made, step=refitted(draft))

        with self._keeper.lock:
            before, after = self._keeper.change(reweighted), self.needed_chart()
        rows = np.setdiff1d(np.flatnonzero(before.homes >= 0), moved(before), assume_unique=True)
        now = after.catalog.locate(before.catalog.ids[rows])
        followed = (before.numbers[before.homes[rows]] != after.numbers[after.homes[now]]) & (now >= 0)
        changes = {name: weight - before.facet_weights.get(name, 1) for name, weight in after.facet_weights.items()}
        return Outcome(int(followed.sum()), changes, not np.isin(moved(after), after.unexplained).all())


def _without(chart: Chart, rows: Ints) -> list[Pin]:
    gone = set(chart.catalog.ids[rows].tolist())
    left = (replace(pin, song_ids=[id_ for id_ in pin.song_ids if id_ not in gone]) for pin in chart.step.pins)
    return [pin for pin in left if pin.song_ids]


def _pinned(chart: Chart, rows: Ints, cell: Cell, away_from: Sequence[int] = ()) -> Change:
    is_new = cell.number >= len(chart.all_cells)
    there = rows[:0] if is_new or away_from else np.setdiff1d(chart.members(chart.index(cell.number)), rows)
    distances = weighted_norms(chart.vectors[there] - chart.vectors[rows].mean(axis=0), chart.weights)
    ids = chart.catalog.ids
    pin = Pin(ids[rows].tolist(), cell.number, ids[there[smallest(distances, _COMPANIONS)]].tolist(), away_from)
    return Change(replace(chart.step, pins=[*_without(chart, rows), pin]), [cell] if is_new else [])

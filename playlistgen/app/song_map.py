"""The map, and the moves on it from which the listener's own idea of similar is learned."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playlistgen.app import map_layout
from playlistgen.app.catalog import Catalog, fitting_weights
from playlistgen.app.chart import Chart
from playlistgen.app.library import Library
from playlistgen.app.names import clean_name
from playlistgen.app.region_names import name_regions
from playlistgen.domain import InputError, Ints, NotFoundError, Song, counted
from playlistgen.learn.metric import weighted_norms
from playlistgen.learn.sampling import smallest
from playlistgen.learn.weighting import fit_weights
from playlistgen.store.maps import Cell, Layout, Pin, Step

_COMPANIONS = 24
_NOTICEABLE = 0.03

Songs = Song | Iterable[Song]


@dataclass(frozen=True)
class Outcome:
    """What a change did to the rest of the map."""

    followed: int  # other songs that changed cell
    weight_changes: dict[str, float]

    def __str__(self) -> str:
        facet, change = max(self.weight_changes.items(), key=lambda item: item[1] * (1.5 if item[1] > 0 else -1))
        others = f"{counted(self.followed, 'song')} followed" if self.followed else "no other song moved"
        if abs(change) < _NOTICEABLE:
            return f"{others[0].upper()}{others[1:]}."
        return f"{facet} matters {'more' if change > 0 else 'less'} now; {others}."


@dataclass(frozen=True)
class _Change:
    step: Step
    cells: Sequence[Cell] = ()  # added to the layout, or all those of a new one if the step's `layout_id` is 0


class _OvertakenError(Exception):
    """Another process changed the map meanwhile."""


class SongMap:
    """Cells and regions are integers. Every change is stored before it returns, and can be undone."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._store = library.store
        self._lock = threading.RLock()
        self._chart: Chart | None = None
        self._revision: tuple[int, int] = (0, 0)  # of the steps and cells that were last read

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
        def change(chart: Chart, rows: Ints) -> _Change:
            if region not in chart.regions:
                raise NotFoundError(f"The map has no region {region}.")
            return _pinned(chart, rows, chart.cells[chart.best_among(rows, np.flatnonzero(chart.regions == region))])

        return self._move(songs, change)

    def move_to_new_cell(self, songs: Songs, near: tuple[float, float] | None = None) -> Outcome:
        """`near` is a point on the map, on which neighbouring cells lie 1 apart."""
        return self._move(songs, lambda chart, rows: _pinned(chart, rows, map_layout.own_cell(chart, rows, near)))

    def move_out(self, songs: Songs) -> Outcome:
        """ "Doesn't belong here": to the best cell that they have not been moved out of."""

        def change(chart: Chart, rows: Ints) -> _Change:
            ids = set(chart.catalog.ids[rows].tolist())
            refused = {chart.cells[index].number for index in chart.homes[rows]}
            refused.update(*(pin.away_from for pin in chart.step.pins if ids.intersection(pin.song_ids)))
            others = np.flatnonzero([cell.number not in refused for cell in chart.cells])
            if not len(others):
                return _pinned(chart, rows, map_layout.own_cell(chart, rows, None))
            return _pinned(chart, rows, chart.cells[chart.best_among(rows, others)], sorted(refused))

        return self._move(songs, change)

    def unpin(self, songs: Songs) -> Outcome:
        def change(chart: Chart, rows: Ints) -> _Change:
            if not np.isin(rows, chart.pinned).any():
                raise InputError("Only a song that you have moved can be unpinned.")
            return _Change(replace(chart.step, pins=_without(chart, rows)))

        return self._move(songs, change)

    def reset(self) -> None:
        """Removes every pin and evens out the weights."""

        def change(chart: Chart) -> _Change:
            even = np.ones_like(chart.weights)
            return _Change(replace(chart.step, weights=even, start=even, pins=()))

        self._change(change)

    def rename_region(self, region: int, name: str) -> None:
        """An empty name brings back the automatic one."""

        def change(chart: Chart) -> _Change:
            if region not in chart.regions:
                raise NotFoundError(f"The map has no region {region}.")
            names = {number: old for number, old in chart.step.names.items() if number != region}
            return _Change(
                replace(chart.step, names=names | ({region: clean_name(name, "region")} if name.strip() else {}))
            )

        self._change(change)

    def rebuild(self) -> None:
        """Lays the map out afresh. Weights, pins and the songs put together are kept."""
        self._change(lambda chart: self._laid_out(chart.catalog, chart))

    def undo(self) -> bool:
        """False if there was nothing to undo."""
        return self._store.maps.travel(back=True)

    def redo(self) -> bool:
        return self._store.maps.travel(back=False)

    def chart(self) -> Chart | None:
        """Internal. None until a song is analysed. It builds, rescales or grows the map if that is due."""
        with self._lock:
            while True:
                try:
                    return self._up_to_date()
                except _OvertakenError:
                    self._chart = None

    def needed_chart(self) -> Chart:
        if chart := self.chart():
            return chart
        raise NotFoundError("The map is empty, because no song has been analysed yet.")

    def _stored_revision(self) -> tuple[int, int]:
        revisions = self._store.revisions()
        return revisions.get("map", 0), revisions.get("map cells", 0)

    def _up_to_date(self) -> Chart | None:
        catalog, maps = self.library.catalog(), self._store.maps
        if not catalog.space or not catalog.teachable.any():
            return None
        with self._store.snapshot():
            revision = self._stored_revision()
            if self._chart and self._chart.catalog is catalog and revision == self._revision:
                return self._chart
            self._chart, self._revision, step = None, revision, maps.step()
            found = step and (maps.layout(step.layout_id), maps.cells(step.layout_id), step)
        if not found:
            self._save(catalog, self._laid_out(catalog, None))
        elif found[0].space_id != catalog.space.id:
            self._rescale(catalog, *found)
        else:
            chart = Chart(catalog, *found)
            if chart.layout.provisional or not (grown := map_layout.growth(chart)):
                self._chart = chart
                return chart
            self._save_cells(chart.layout, grown)
        return self._up_to_date()

    def _rescale(self, catalog: Catalog, layout: Layout, cells: Sequence[Cell], step: Step) -> None:
        assert catalog.space
        rescaled = map_layout.rescaled(cells, catalog)
        if rescaled and not layout.provisional and len(step.weights) == sum(catalog.facet_sizes):
            self._save_cells(layout._replace(space_id=catalog.space.id), rescaled)
            return
        if not rescaled:  # then a pinned cell is known by what is left of its pins
            pinned = {
                pin.cell: rows for pin in step.pins if len(rows := catalog.rows([*pin.song_ids, *pin.companions]))
            }
            step = replace(step, pins=[pin for pin in step.pins if pin.cell in pinned], names={})
            anywhere, vectors = np.flatnonzero(catalog.teachable)[:1], catalog.metric.vectors
            rescaled = [
                cell._replace(prototype=vectors[pinned.get(cell.number, anywhere)].mean(axis=0)) for cell in cells
            ]
        old = Chart(catalog, layout, rescaled, step)
        if len(step.weights) != len(old.weights):  # another descriptor: learn the weights again from the pins
            old = Chart(catalog, layout, rescaled, _refitted(old))
        self._save(catalog, self._laid_out(catalog, old), forget_earlier=True)

    def _laid_out(self, catalog: Catalog, old: Chart | None) -> _Change:
        weights = old.weights if old else fitting_weights(None, catalog)
        cells = map_layout.lay_out(catalog, weights, self.library.random_seed + (old.layout.id if old else 0))
        cells, step = map_layout.carried_over(old, cells) if old else (cells, Step(0, weights, weights))
        return _Change(step, cells)

    def _save_cells(self, layout: Layout, cells: Sequence[Cell]) -> int:
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            return self._store.maps.save_layout(layout, cells)

    def _save(self, catalog: Catalog, change: _Change, forget_earlier: bool = False) -> None:
        assert catalog.space
        new = Layout(0, catalog.space.id, not catalog.space.settled, int(catalog.ids[catalog.teachable][-1]))
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            layout = self._store.maps.layout(change.step.layout_id) if change.step.layout_id else new
            layout_id = self._save_cells(layout, change.cells)
            self._store.maps.push(replace(change.step, layout_id=layout_id), forget_earlier)

    def _change(self, change: Callable[[Chart], _Change]) -> Chart:
        """Returns the chart as it was. The work is done outside the transaction, so that labels never wait."""
        with self._lock:
            while True:
                chart = self.needed_chart()
                try:
                    self._save(chart.catalog, change(chart))
                    return chart
                except _OvertakenError:
                    continue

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

    def _move(self, songs: Songs, change: Callable[[Chart, Ints], _Change]) -> Outcome:
        given = [songs] if isinstance(songs, Song) else list(songs)

        def moved(chart: Chart) -> Ints:
            copies = chart.catalog.copies(chart.catalog.ids[self._rows(chart, given)])
            return np.flatnonzero(copies & chart.catalog.teachable)

        def reweighted(chart: Chart) -> _Change:
            made = change(chart, moved(chart))
            draft = Chart(chart.catalog, chart.layout, [*chart.all_cells, *made.cells], made.step)
            return replace(made, step=_refitted(draft))

        with self._lock:
            before, after = self._change(reweighted), self.needed_chart()
        rows = np.setdiff1d(np.flatnonzero(before.homes >= 0), moved(before), assume_unique=True)
        now = after.catalog.locate(before.catalog.ids[rows])
        followed = (before.numbers[before.homes[rows]] != after.numbers[after.homes[now]]) & (now >= 0)
        changes = {name: weight - before.facet_weights.get(name, 1) for name, weight in after.facet_weights.items()}
        return Outcome(int(followed.sum()), changes)


def _refitted(chart: Chart) -> Step:
    start = fitting_weights(chart.step.start if chart.step.pins else None, chart.catalog)
    weights = fit_weights(chart.judgements, chart.prototypes, chart.catalog.facet_sizes, start)
    return replace(chart.step, weights=weights, start=start)


def _without(chart: Chart, rows: Ints) -> list[Pin]:
    gone = set(chart.catalog.ids[rows].tolist())
    left = (replace(pin, song_ids=[id_ for id_ in pin.song_ids if id_ not in gone]) for pin in chart.step.pins)
    return [pin for pin in left if pin.song_ids]


def _pinned(chart: Chart, rows: Ints, cell: Cell, away_from: Sequence[int] = ()) -> _Change:
    is_new = cell.number >= len(chart.all_cells)
    there = rows[:0] if is_new or away_from else np.setdiff1d(chart.members(chart.index(cell.number)), rows)
    distances = weighted_norms(chart.vectors[there] - chart.vectors[rows].mean(axis=0), chart.weights)
    ids = chart.catalog.ids
    pin = Pin(ids[rows].tolist(), cell.number, ids[there[smallest(distances, _COMPANIONS)]].tolist(), away_from)
    return _Change(replace(chart.step, pins=[*_without(chart, rows), pin]), [cell] if is_new else [])

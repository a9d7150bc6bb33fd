"""Keeping the stored map in step with the library, and changing it safely beside other processes."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playlistgen.app import map_layout
from playlistgen.app.catalog import Catalog, fitting_weights
from playlistgen.app.chart import Chart
from playlistgen.app.library import Library
from playlistgen.app.scaling import HANDFUL
from playlistgen.domain import Floats, Ints, NotFoundError
from playlistgen.learn.som import cells_for
from playlistgen.learn.space import project
from playlistgen.learn.weighting import fit_weights
from playlistgen.store.maps import Cell, Layout, Step


@dataclass(frozen=True)
class Change:
    step: Step
    cells: Sequence[Cell] = ()  # added to the layout, or all those of a new one if the step's `layout_id` is 0


class _OvertakenError(Exception):
    """Another process changed the map meanwhile."""


def refitted(chart: Chart) -> Step:
    start = fitting_weights(chart.step.start if chart.step.pins else None, chart.catalog)
    weights = fit_weights(chart.judgements, chart.prototypes, chart.catalog.facet_sizes, start)
    return replace(chart.step, weights=weights, start=start)


class MapKeeper:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._store = library.store
        self.lock = threading.RLock()
        self._chart: Chart | None = None
        self._revision: tuple[int, int] = (0, 0)  # of the steps and cells that were last read

    def chart(self) -> Chart | None:
        """None until a song is analysed. It builds, rescales or grows the map if that is due."""
        with self.lock:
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
            self._save(catalog, self.laid_out(catalog, None))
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
        rescaled = map_layout.rescaled(cells, catalog, self._vectors_in(layout.space_id, catalog))
        outgrown = len(cells) <= cells_for(HANDFUL) and 2 * len(cells) <= cells_for(int(catalog.teachable.sum()))
        if rescaled and not layout.provisional and not outgrown and len(step.weights) == sum(catalog.facet_sizes):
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
            old = Chart(catalog, layout, rescaled, refitted(old))
        self._save(catalog, self.laid_out(catalog, old), forget_earlier=True)

    def _vectors_in(self, space_id: int, catalog: Catalog) -> Callable[[Ints], Floats] | None:
        """Gives rows as an earlier scaling of the same descriptor had them."""
        descriptors = self._store.descriptors
        old = descriptors.space(space_id)
        if not old or not catalog.space or old.descriptor_version != catalog.space.descriptor_version:
            return None
        return lambda rows: project(
            descriptors.of(catalog.ids[rows], old.descriptor_version), old.mean, old.spread, catalog.facet_sizes
        )

    def laid_out(self, catalog: Catalog, old: Chart | None) -> Change:
        weights = old.weights if old else fitting_weights(None, catalog)
        cells = map_layout.lay_out(catalog, weights, self.library.random_seed + (old.layout.id if old else 0))
        cells, step = map_layout.carried_over(old, cells) if old else (cells, Step(0, weights, weights))
        return Change(step, cells)

    def _save_cells(self, layout: Layout, cells: Sequence[Cell]) -> int:
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            return self._store.maps.save_layout(layout, cells)

    def _save(self, catalog: Catalog, change: Change, forget_earlier: bool = False) -> None:
        assert catalog.space
        new = Layout(0, catalog.space.id, not catalog.space.settled, int(catalog.ids[catalog.teachable][-1]))
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            layout = self._store.maps.layout(change.step.layout_id) if change.step.layout_id else new
            layout_id = self._save_cells(layout, change.cells)
            self._store.maps.push(replace(change.step, layout_id=layout_id), forget_earlier)

    def change(self, change: Callable[[Chart], Change]) -> Chart:
        """Returns the chart as it was. The work is done outside the transaction, so that labels never wait."""
        with self.lock:
            while True:
                chart = self.needed_chart()
                try:
                    self._save(chart.catalog, change(chart))
                    return chart
                except _OvertakenError:
                    continue

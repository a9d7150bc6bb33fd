"""Keeping the stored map in step with the library, and changing it safely beside other processes."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playlistgen.app.catalog import HANDFUL, Catalog, fitting_weights
from playlistgen.app.library import Library
from playlistgen.app.map.layout import carried_over, growth, lay_out, rescale_cells
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.domain import Floats, Ints, NotFoundError, Topic
from playlistgen.learn.map import cells_for
from playlistgen.learn.similarity import fit_weights, project
from playlistgen.store import Cell, Layout, Step


@dataclass(frozen=True)
class MapEdit:
    step: Step
    cells: Sequence[Cell] = ()  # added to the layout, or all those of a new one if the step's `layout_id` is 0


class _OvertakenError(Exception):
    """Another process changed the map meanwhile."""


def refitted(snapshot: MapSnapshot) -> Step:
    start = fitting_weights(snapshot.step.start if snapshot.step.pins else None, snapshot.catalog)
    weights = fit_weights(snapshot.judgements, snapshot.prototypes, snapshot.catalog.facet_sizes, start)
    return replace(snapshot.step, weights=weights, start=start)


class MapUpkeep:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._store = library.store
        self.lock = threading.RLock()
        self._snapshot: MapSnapshot | None = None
        self._revision: tuple[int, int] = (0, 0)  # of the steps and cells that were last read

    def snapshot(self) -> MapSnapshot | None:
        """None until a song is analysed. It builds, rescales or grows the map if that is due."""
        with self.lock:
            while True:
                try:
                    return self._up_to_date()
                except _OvertakenError:
                    self._snapshot = None

    def require_snapshot(self) -> MapSnapshot:
        if snapshot := self.snapshot():
            return snapshot
        raise NotFoundError("The map is empty, because no song has been analysed yet.")

    def _stored_revision(self) -> tuple[int, int]:
        revisions = self._store.revisions()
        return revisions[Topic.MAP], revisions[Topic.MAP]

    def _up_to_date(self) -> MapSnapshot | None:
        catalog = self.library.catalog()
        maps = self._store.maps
        if not catalog.space or not catalog.teachable.any():
            return None
        with self._store.snapshot():
            revision = self._stored_revision()
            if self._snapshot and self._snapshot.catalog is catalog and revision == self._revision:
                return self._snapshot
            self._snapshot = None
            self._revision = revision
            step = maps.step()
            found = step and (maps.layout(step.layout_id), maps.cells(step.layout_id), step)
        if not found:
            self._save(catalog, self.laid_out(catalog, None))
        elif found[0].space_id != catalog.space.id:
            self._rescale(catalog, *found)
        else:
            snapshot = MapSnapshot(catalog, *found)
            if snapshot.layout.provisional or not (grown := growth(snapshot)):
                self._snapshot = snapshot
                return snapshot
            self._save_cells(snapshot.layout, grown)
        return self._up_to_date()

    def _rescale(self, catalog: Catalog, layout: Layout, cells: Sequence[Cell], step: Step) -> None:
        assert catalog.space
        rescaled = rescale_cells(cells, catalog, self._vectors_in(layout.space_id, catalog))
        outgrown = len(cells) <= cells_for(HANDFUL) and 2 * len(cells) <= cells_for(int(catalog.teachable.sum()))
        if rescaled and not layout.provisional and not outgrown and len(step.weights) == sum(catalog.facet_sizes):
            self._save_cells(layout._replace(space_id=catalog.space.id), rescaled)
            return
        if not rescaled:  # then a pinned cell is known by what is left of its pins
            pinned = {
                pin.cell: rows for pin in step.pins if len(rows := catalog.rows([*pin.song_ids, *pin.companions]))
            }
            step = replace(step, pins=[pin for pin in step.pins if pin.cell in pinned], names={})
            anywhere = np.flatnonzero(catalog.teachable)[:1]
            vectors = catalog.metric.vectors
            rescaled = [
                cell._replace(prototype=vectors[pinned.get(cell.number, anywhere)].mean(axis=0)) for cell in cells
            ]
        old = MapSnapshot(catalog, layout, rescaled, step)
        if len(step.weights) != len(old.weights):  # another descriptor: learn the weights again from the pins
            old = MapSnapshot(catalog, layout, rescaled, refitted(old))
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

    def laid_out(self, catalog: Catalog, old: MapSnapshot | None) -> MapEdit:
        weights = old.weights if old else fitting_weights(None, catalog)
        cells = lay_out(catalog, weights, self.library.random_seed + (old.layout.id if old else 0))
        cells, step = carried_over(old, cells) if old else (cells, Step(0, weights, weights))
        return MapEdit(step, cells)

    def _save_cells(self, layout: Layout, cells: Sequence[Cell]) -> int:
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            return self._store.maps.save_layout(layout, cells)

    def _save(self, catalog: Catalog, change: MapEdit, forget_earlier: bool = False) -> None:
        assert catalog.space
        new = Layout(0, catalog.space.id, not catalog.space.settled, int(catalog.ids[catalog.teachable][-1]))
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            layout = self._store.maps.layout(change.step.layout_id) if change.step.layout_id else new
            layout_id = self._save_cells(layout, change.cells)
            self._store.maps.push(replace(change.step, layout_id=layout_id), forget_earlier)

    def change(self, change: Callable[[MapSnapshot], MapEdit]) -> MapSnapshot:
        """Returns the snapshot as it was. The work is done outside the transaction, so that labels never wait."""
        with self.lock:
            while True:
                snapshot = self.require_snapshot()
                try:
                    self._save(snapshot.catalog, change(snapshot))
                    return snapshot
                except _OvertakenError:
                    continue

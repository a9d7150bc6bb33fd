"""Keeping the stored map in step with the library, and changing it safely beside other processes."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from playlistgen.app.catalog import HANDFUL, Catalog
from playlistgen.app.library import Library
from playlistgen.app.map.carrying_over import carry_over, mostly_deleted, rescale_cells, returned_cells
from playlistgen.app.map.layout import growth, lay_out
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.domain import NotFoundError, SimilarityState, Topic
from playlistgen.learn.map import cells_for
from playlistgen.store import Cell, Layout, MapState, Space


@dataclass(frozen=True)
class MapEdit:
    """The map as it is to be."""

    similarity: SimilarityState
    names: Mapping[int, str]
    cells: Sequence[Cell] = ()  # to add to the layout, or all those of a new one
    new_layout: bool = False


class _OvertakenError(Exception):
    """Another process changed the map meanwhile."""


class MapUpkeep:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = library.store
        self.lock = threading.RLock()
        self._snapshot: MapSnapshot | None = None
        self._revision = (0, 0)  # of the similarity and the map that were last read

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

    def change(self, edit: Callable[[MapSnapshot], MapEdit]) -> MapSnapshot:
        """Returns the map as it was. The work is done outside the transaction, so that labels never wait."""
        with self.lock:
            while True:
                snapshot = self.require_snapshot()
                try:
                    self._save(snapshot.catalog, edit(snapshot))
                    return snapshot
                except _OvertakenError:
                    continue

    def laid_out_again(self, old: MapSnapshot) -> MapEdit:
        cells = lay_out(old.catalog, old.weights, self._library.random_seed + old.layout.id)
        cells, pins, names = carry_over(old, cells)
        weights = old.similarity.weights
        return MapEdit(SimilarityState(pins, weights, start=weights), names, cells, new_layout=True)

    def _stored_revision(self) -> tuple[int, int]:
        revisions = self._store.revisions()
        return revisions[Topic.SIMILARITY], revisions[Topic.MAP]

    def _up_to_date(self) -> MapSnapshot | None:
        catalog = self._library.catalog()
        maps = self._store.maps
        if not catalog.space or not catalog.teachable.any():
            return None
        with self._store.snapshot():
            revision = self._stored_revision()
            if self._snapshot and self._snapshot.catalog is catalog and revision == self._revision:
                return self._snapshot
            self._snapshot = None
            self._revision = revision
            similarity = self._library.similarity.state()
            state = maps.state()
            snapshot = state and MapSnapshot(
                catalog, maps.layout(state.layout_id), maps.cells(state.layout_id), state.names, similarity
            )
        if not snapshot:
            cells = lay_out(catalog, catalog.metric.weights, self._library.random_seed)
            self._save(catalog, MapEdit(similarity, {}, cells, new_layout=True))
        elif snapshot.layout.space_id != catalog.space.id:
            self._rescale(snapshot, catalog.space)
        elif changed := returned_cells(snapshot.all_cells, catalog) or growth(snapshot):
            self._save_cells(snapshot.layout, changed)
        else:
            self._snapshot = snapshot
            return snapshot
        return self._up_to_date()

    def _rescale(self, stale: MapSnapshot, space: Space) -> None:
        """The map stays as it is where it can, and is laid out again where it no longer suits the songs."""
        catalog = stale.catalog
        old_space = self._store.descriptors.space(stale.layout.space_id)
        cells = rescale_cells(self._store, stale.all_cells, old_space, catalog)
        made_for_a_handful = len(cells) <= cells_for(HANDFUL)
        outgrown = made_for_a_handful and 2 * len(cells) <= cells_for(int(catalog.teachable.sum()))
        old_facets = {facet.name for facet in old_space.facets} if old_space else set()
        hears_more = any(not facet.from_tags and facet.name not in old_facets for facet in space.facets)
        untaught = not stale.pins and not stale.names
        if stale.layout.provisional or outgrown or (hears_more and untaught) or mostly_deleted(cells, catalog):
            rescaled = MapSnapshot(catalog, stale.layout, cells, stale.names, stale.similarity)
            self._save(catalog, self.laid_out_again(rescaled), forget_earlier=True)
            return
        only_refitted = old_space and not old_space.unit_length and old_space.sources == space.sources
        with self._store.transaction():
            self._save_cells(stale.layout._replace(space_id=space.id), cells)
            if not only_refitted:  # the cells' borders shift, and a pinned song must keep its company
                self._store.similarity.hold_companions()

    def _save_cells(self, layout: Layout, cells: Sequence[Cell]) -> int:
        with self._store.transaction():
            if self._stored_revision() != self._revision:
                raise _OvertakenError
            return self._store.maps.save_layout(layout, cells)

    def _save(self, catalog: Catalog, edit: MapEdit, forget_earlier: bool = False) -> None:
        assert catalog.space
        maps = self._store.maps
        layout = Layout(0, catalog.space.id, not catalog.space.settled, int(catalog.ids[catalog.teachable][-1]))
        with self._store.transaction():
            if not edit.new_layout and (state := maps.state()):
                layout = maps.layout(state.layout_id)
            layout_id = self._save_cells(layout, edit.cells)
            step = self._library.similarity.save(edit.similarity, forget_earlier)
            maps.save_state(step, MapState(layout_id, edit.names))

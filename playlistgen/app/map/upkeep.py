"""Keeping the stored map in step with the library, and changing it safely beside other processes."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from playlistgen.app.catalog.scaling import HANDFUL
from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.map.carrying_over import carry_over, mostly_deleted, rescale_cells, returned_cells
from playlistgen.app.map.ground import Ground
from playlistgen.app.map.layout import growth, lay_out
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.map.territories import Sorting
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.shelves.tree import ShelfDraft
from playlistgen.domain import NotFoundError, SimilarityState, Topic
from playlistgen.learn.map.som import cells_for
from playlistgen.store import Cell, Layout, MapState, Plot, Space

_TOPICS = (Topic.SIMILARITY, Topic.MAP, Topic.SHELVES)


@dataclass(frozen=True)
class MapEdit:
    """The map as it is to be."""

    similarity: SimilarityState
    names: Mapping[int, str]
    cells: Sequence[Cell] = ()  # to add to the layout, or all those of a new one
    new_layout: bool = False
    plots: Sequence[Plot] | None = None  # from which territories are fitted again; None leaves them
    shelves: ShelfDraft | None = None


class _OvertakenError(Exception):
    """Another process changed the map meanwhile."""


class MapUpkeep:
    def __init__(self, shelves: Shelves) -> None:
        self._shelves = shelves
        self._library = shelves.library
        self._store = shelves.library.store
        self.lock = threading.RLock()
        self._snapshot: MapSnapshot | None = None
        self._revision: list[int] = []  # of what was last read
        self._grown_for: tuple[int, int] | None = None  # the layout, and the songs on it

    def snapshot(self) -> MapSnapshot | None:
        """None until a song is analysed. It builds, rescales, grows or divides the map if that is due."""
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

    def change(self, edit: Callable[[MapSnapshot], MapEdit], summary: str) -> MapSnapshot:
        """Returns the map as it was. The work is done outside the transaction, so that labels never wait."""
        with self.lock:
            while True:
                snapshot = self.require_snapshot()
                try:
                    self._save(snapshot.catalog, edit(snapshot), summary)
                    return snapshot
                except _OvertakenError:
                    continue

    def laid_out_again(self, old: Ground) -> MapEdit:
        cells = lay_out(old.catalog, old.weights, self._library.random_seed + old.layout.id)
        cells, pins, names = carry_over(old, cells)
        weights = old.similarity.weights
        # Filings teach their part again each time, and would count twice if it were in the start.
        start = old.similarity.start if self._store.shelves.filed() else weights
        return MapEdit(SimilarityState(pins, weights, start), names, cells, True, plots=())

    def _stored_revision(self) -> list[int]:
        revisions = self._store.revisions()
        return [revisions[topic] for topic in _TOPICS]

    def _check_not_overtaken(self) -> None:
        if self._stored_revision() != self._revision:
            raise _OvertakenError

    def _up_to_date(self) -> MapSnapshot | None:
        revision = self._stored_revision()
        suggestions = self._shelves.suggestions()
        catalog = suggestions.catalog
        maps = self._store.maps
        if not catalog.space or not catalog.teachable.any():
            return None
        if self._snapshot and self._snapshot.catalog is catalog and revision == self._revision:
            return self._snapshot
        self._snapshot = None
        self._revision = revision
        with self._store.snapshot():
            self._check_not_overtaken()
            similarity = self._library.similarity.state()
            state = maps.state()
            ground = state and Ground(
                catalog, maps.layout(state.layout_id), maps.cells(state.layout_id), state.names, similarity
            )
        if not state or not ground:
            cells = lay_out(catalog, catalog.metric.weights, self._library.random_seed)
            with self._store.transaction():
                layout_id = self._save_cells(_new_layout(catalog), cells)
                self._store.similarity.begin()
                maps.save_first_state(MapState(layout_id, {}))
        elif ground.layout.space_id != catalog.space.id:
            self._rescale(ground, catalog.space)
        elif changed := returned_cells(ground.all_cells, catalog) or self._growth(ground):
            self._save_cells(ground.layout, changed)
        else:
            sorting = Sorting(ground, suggestions)
            self._snapshot = MapSnapshot(ground, sorting, self._fitted(state, sorting))
            return self._snapshot
        return self._up_to_date()

    def _growth(self, ground: Ground) -> list[Cell]:
        """It takes long in a large library, so a mere judgement does not ask for it."""
        songs = ground.layout.id, int(ground.catalog.ids[ground.catalog.teachable].sum())
        if songs == self._grown_for:
            return []
        if not (grown := growth(ground)):
            self._grown_for = songs
        return grown

    def _fitted(self, state: MapState, sorting: Sorting) -> Sequence[Plot]:
        """They are kept with the step in force, so that undo brings back the very same picture."""
        if state.fitted_to == sorting.checksum and bool(state.plots) == bool(sorting.tree.shelves):
            return state.plots
        fitted = state._replace(plots=sorting.fit(state.plots), fitted_to=sorting.checksum)
        with self._store.transaction():
            self._check_not_overtaken()
            self._store.maps.save_state(self._store.similarity.in_force(), fitted)
            self._revision = self._stored_revision()
        return fitted.plots

    def _rescale(self, stale: Ground, space: Space) -> None:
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
            edit = self.laid_out_again(Ground(catalog, stale.layout, cells, stale.names, stale.similarity))
            with self._store.transaction():
                layout_id = self._save_cells(_new_layout(catalog), edit.cells)
                self._store.similarity.start_afresh(edit.similarity)
                self._store.maps.save_first_state(MapState(layout_id, edit.names))
            return
        only_refitted = old_space and not old_space.unit_length and old_space.sources == space.sources
        with self._store.transaction():
            self._save_cells(stale.layout._replace(space_id=space.id), cells)
            if not only_refitted:  # the cells' borders shift, and a pinned song must keep its company
                self._store.similarity.hold_companions()

    def _save_cells(self, layout: Layout, cells: Sequence[Cell]) -> int:
        with self._store.transaction():
            self._check_not_overtaken()
            return self._store.maps.save_layout(layout, cells)

    def _save(self, catalog: Catalog, edit: MapEdit, summary: str) -> None:
        maps = self._store.maps
        with self._store.transaction():
            self._check_not_overtaken()
            state = maps.state()
            assert state
            layout = _new_layout(catalog) if edit.new_layout else maps.layout(state.layout_id)
            state = state._replace(layout_id=maps.save_layout(layout, edit.cells), names=edit.names)
            step = self._library.similarity.save(edit.similarity, summary)
            maps.save_state(step, state if edit.plots is None else state._replace(plots=edit.plots, fitted_to=0))
            if edit.shelves:
                edit.shelves.save(step)


def _new_layout(catalog: Catalog) -> Layout:
    assert catalog.space
    return Layout(0, catalog.space.id, not catalog.space.settled, int(catalog.ids[catalog.teachable][-1]))

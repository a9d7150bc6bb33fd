"""Exporting and restoring shelves, pins and the map."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec
import numpy as np

from playlistgen.app.archive import format
from playlistgen.app.catalog.snapshot import weights_by_name
from playlistgen.app.groups.draft import Draft
from playlistgen.app.groups.tree import ShelfTree, names_in
from playlistgen.app.library.library import Library
from playlistgen.domain import TOP, Facet, FacetWeights, one_line
from playlistgen.store import Cell, Store, Weights

# The facets that the plain lists of weights in version 1 stand for.
_VERSION_1_FACETS = (
    Facet("Tone", 40),
    Facet("Texture", 183),
    Facet("Movement", 13),
    Facet("Rhythm", 92),
    Facet("Grit", 16),
    Facet("Harmony", 26),
    Facet("Space", 8),
    Facet("Punch", 6),
)
_VERSION_1_SIZE = sum(facet.size for facet in _VERSION_1_FACETS)


def shelf_records(store: Store) -> list[format.ShelfRecord]:
    tree = ShelfTree.load(store)
    records = {
        shelf: format.ShelfRecord(tree.path(shelf), [], [], tree.shelves[shelf].reach)
        for shelf in tree.under(TOP)
        if shelf != TOP
    }
    filed = set[int]()
    for song_id, _, shelf, _, _ in store.groups.judgements(hidden_too=True).filings:
        (records[shelf].also if song_id in filed else records[shelf].songs).append(song_id)
        filed.add(song_id)
    return list(records.values())


def refusal_records(store: Store) -> list[format.CollectionRecord]:
    tree = ShelfTree.load(store)
    songs = defaultdict(list)
    for refusal in store.groups.judgements(hidden_too=True).refusals:
        songs[refusal.number].append(refusal.song_id)
    return [format.CollectionRecord(tree.path(shelf), song_ids) for shelf, song_ids in songs.items()]


def map_record(store: Store) -> format.MapRecord | None:
    if not (cells := store.groups.cells()):
        return None
    tree = ShelfTree.load(store)
    judgements = store.groups.judgements(hidden_too=True)
    positions = {cell.number: position for position, cell in enumerate(cells)}
    pins: dict[tuple[int, int], format.PinRecord] = {}
    for pin in judgements.pins.values():
        if pin.number in positions:
            left = [positions[cell] for cell in judgements.moved_out_of.get(pin.song_id, ()) if cell in positions]
            record = pins.setdefault((pin.act, pin.number), format.PinRecord([], positions[pin.number], left))
            record.songs.append(pin.song_id)
    paths = {shelf: tree.path(shelf) for shelf in tree.shelves}
    return format.MapRecord(
        [
            format.CellRecord(cell.place, cell.region, cell.added, cell.song_ids.tolist(), paths.get(cell.shelf, ""))
            for cell in cells
        ],
        list(pins.values()),
        *store.similarity.weights(),
        {cell.region: cell.name for cell in cells if cell.name},
    )


def _with_those_above(path: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [path[:depth] for depth in range(len(path), 0, -1)]


def restore_shelves(
    library: Library, archive: format.Archive, ids: Mapping[int, int], made: dict[str, int]
) -> dict[str, int]:
    """Returns our shelf for each of the file's, as far as there is one. `made` has those of an earlier restore.

    A shelf whose songs are all filed here is there under another name, and is not made again.
    """
    draft = Draft(library)
    tree = draft.tree
    filed = {filing.song_id for filing in draft.judgements.filings}

    def unfiled(song_ids: Iterable[int]) -> list[int]:
        return [ids[id_] for id_ in song_ids if ids[id_] not in filed]

    wanted = {saved.name: saved for saved in archive.shelves if made.get(saved.name) not in tree.shelves}
    paths = {name: tuple(names_in(name)) for name in wanted}
    songs = {name: saved.songs + saved.also for name, saved in wanted.items()}
    occupied = {above for name, path in paths.items() if songs[name] for above in _with_those_above(path)}
    has_unfiled = {above for name, path in paths.items() if unfiled(songs[name]) for above in _with_those_above(path)}
    restored = []
    for name, path in paths.items():
        # An empty shelf goes with the nearest one above it that holds songs.
        holder = next((above for above in _with_those_above(path) if above in occupied), None)
        if path and (holder is None or holder in has_unfiled):
            made[name] = shelf = tree.make(path)
            tree.place(shelf, tree.shelves[shelf]._replace(reach=tree.shelves[shelf].reach or wanted[name].reach))
            draft.add(unfiled(wanted[name].songs), shelf)
            restored.append(name)
    draft.act += 1
    for name in restored:
        draft.add(unfiled(wanted[name].also), made[name])
    by_path = {tree.path(shelf): shelf for shelf in tree.shelves}
    ours = by_path | {name: shelf for name, shelf in made.items() if shelf in tree.shelves}
    for saved in archive.rejections:
        if saved.name in paths and saved.name in ours:
            draft.refuse(unfiled(saved.songs), ours[saved.name])
    if not draft.is_empty:
        draft.weights = Weights(draft.stored_weights.learned or archive.weights, draft.stored_weights.start)
        draft.summary = "restoring the shelves"
        draft.save()
    return ours


def named_weights(saved: FacetWeights | list[float]) -> FacetWeights:
    if isinstance(saved, dict):
        return saved
    return weights_by_name(np.array(saved, np.float32), _VERSION_1_FACETS) if len(saved) == _VERSION_1_SIZE else {}


def _with_plots(saved: format.MapRecord) -> tuple[list[format.CellRecord], list[format.PinRecord]]:
    """The cells and the pins. Of version 2's plots, only those with a pin are kept."""
    cells, pins = list(saved.cells), list(saved.pins)
    positions = {cell.place: position for position, cell in enumerate(cells)}
    for plot in (plot for plot in saved.plots if plot.seated):
        if (position := positions.setdefault(plot.place, len(cells))) == len(cells):
            cells.append(format.CellRecord(plot.place, 0, True, []))
        cells[position] = msgspec.structs.replace(cells[position], songs=plot.songs, shelf=plot.shelf)
        pins.append(format.PinRecord(plot.seated, position, []))
    return cells, pins


def restore_map(
    library: Library, saved: format.MapRecord, ids: Mapping[int, int], shelves: Mapping[str, int], had_filings: bool
) -> bool:
    """Only if something was taught on it. Returns whether it has replaced what was taught here.

    `shelves` gives our id for each of the file's shelves. `had_filings` says whether the library had filed songs.
    """

    def ours(song_ids: Iterable[int]) -> list[int]:
        return [ids[id_] for id_ in song_ids if id_ in ids]

    draft = Draft(library)
    cells, pins = _with_plots(saved)
    names = {region: one_line(name) for region, name in saved.region_names.items()}
    own_names = {cell.name for cell in draft.stored_cells if cell.name}
    own_pins = draft.judgements.pins
    own_places = {cell.number: cell.place for cell in draft.stored_cells}
    pinned_to = {id_: pin.cell for pin in pins for id_ in ours(pin.songs)}
    same_pins = all(
        id_ in own_pins and own_places.get(own_pins[id_].number) == cells[cell].place for id_, cell in pinned_to.items()
    )
    same_pins &= set(library.store.recordings.copies(pinned_to)) >= own_pins.keys()
    brings_pins = (pins or names) and not (same_pins and len(own_names) >= len(set(names.values())))
    brings_filings = shelves and saved.weights and not (own_pins or had_filings or own_names)
    if not brings_pins and not brings_filings:
        return False
    draft.unpin(own_pins)
    for pin in pins:
        draft.pin(ours(pin.songs), pin.cell, pin.away_from)
        draft.act += 1
    held = {id_: pin.cell for pin in pins for id_ in ours(pin.held)} | pinned_to
    songs = [[id_ for id_ in dict.fromkeys(ours(cell.songs)) if id_ not in held] for cell in cells]
    for id_, number in held.items():
        songs[number].append(id_)
    draft.cells = [
        Cell(
            number, cell.place, cell.region, b"", shelves.get(cell.shelf, TOP), names.get(cell.region, ""), cell.by_hand
        ).holding(np.array(songs[number], np.int64))
        for number, cell in enumerate(cells)
    ]
    draft.weights = Weights(named_weights(saved.weights), named_weights(saved.start))
    draft.summary = "restoring the map"
    draft.save()
    return bool(own_pins and not same_pins) or bool(own_names) or had_filings

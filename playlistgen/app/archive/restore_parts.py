"""Restoring stars, corrected tags, imports, playlists, shelves and the map."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from playlistgen.app.archive import format
from playlistgen.app.catalog.snapshot import weights_by_name
from playlistgen.app.catalog.tag_vectors import save_tag_vectors
from playlistgen.app.library.corrections import checked_correction
from playlistgen.app.library.library import Library
from playlistgen.app.playlists.moving_in import MadePlaylist
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import LiveRule, Recipe
from playlistgen.app.shelves.tree import ShelfDraft, names_in
from playlistgen.audio.features.facets import STYLE
from playlistgen.domain import (
    Facet,
    FacetWeights,
    FeatureSource,
    Judgement,
    PastUse,
    SimilarityState,
    one_line,
    sane_time,
)
from playlistgen.store import Cell, ImportedItem, ImportRow, Layout, MapState, Plot, Rating, Scaling, Store

Made = dict[str, int]  # our id, by the name in the file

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


def restore_corrections(store: Store, archive: format.Archive, ids: Mapping[int, int]) -> None:
    own = store.tags.corrections(ids[record.song] for record in archive.corrections)
    for record in archive.corrections:
        song_id = ids[record.song]
        values = {
            name: checked_correction(name, text)
            for name, text in record.tags.items()
            if name not in own.get(song_id, {})
        }
        save_tag_vectors(store, store.tags.add_corrections(song_id, values))


def restore_ratings(store: Store, archive: format.Archive, ids: Mapping[int, int]) -> None:
    """Stars that were given here stand."""
    rated = set(store.recordings.copies(rating.song_id for rating in store.ratings.own()))
    ratings = [Rating(ids[saved.song], saved.stars, saved.given_at) for saved in archive.ratings]
    store.ratings.replace([], [rating for rating in ratings if rating.song_id not in rated])
    store.ratings.unlove(ids[id_] for id_ in archive.unloved)


def restore_imports(
    store: Store, archive: format.Archive, ids: Mapping[int, int], playlists: Mapping[str, int]
) -> None:
    """What a library has said of a song here stands. `playlists` gives our id for each of the file's."""

    def ours(song_ids: Iterable[int]) -> list[int]:
        return [ids[id_] for id_ in song_ids if id_ in ids]

    known: dict[str, set[int]] = {}
    made_here = set()
    for row in store.imports.all():
        known.setdefault(row.source, set()).update(
            store.recordings.copies(item.song_id for item in store.imports.items(row.id))
        )
        made_here |= {(row.source, made["name"]) for made in row.playlists}
    for record in archive.imports:
        source = one_line(record.source)
        items = [
            ImportedItem(
                ids[saved.song],
                saved.item,
                PastUse(
                    saved.rating,
                    saved.loved,
                    saved.plays,
                    saved.skips,
                    sane_time(saved.added or 0),
                    sane_time(saved.played or 0),
                ),
            )
            for saved in record.songs
            if ids[saved.song] not in known.get(source, ())
        ]
        made = [
            MadePlaylist(
                saved.name,
                playlists.get(saved.playlist or "", 0),
                ours(saved.songs),
                saved.before and ours(saved.before),
            )
            for saved in record.playlists
            if (source, saved.name) not in made_here
        ]
        if items or made:
            facts = (
                one_line(record.player),
                msgspec.to_builtins(made),
                one_line(record.digest),
                one_line(record.lineage) or source,
            )
            store.imports.add(ImportRow(0, source, *facts), items)


def restore_playlists(
    library: Library,
    playlists: Sequence[format.PlaylistRecord],
    ids: Mapping[int, int],
    made: Made,
    shares_history: bool,
) -> None:
    """`shares_history` says that the file comes from this library, or from one that it was restored to."""
    store = library.store

    def content(song_ids: Sequence[int], recipe: Recipe | None) -> object:
        recordings = store.recordings.of(song_ids)
        return recipe if isinstance(recipe, LiveRule) else (recipe, tuple(recordings[id_] for id_ in song_ids))

    names = store.playlists.names()
    claimed = {made.get(saved.name) for saved in playlists}
    unclaimed = defaultdict[object, dict[str, int]](dict)  # by content and name
    for id_ in names.keys() - claimed:
        unclaimed[content(store.playlists.entries(id_), Playlist(library, id_).recipe)][names[id_]] = id_
    taken = set(names.values())
    for saved in sorted(playlists, key=lambda saved: saved.name not in taken):
        if made.get(saved.name) in names:
            continue
        song_ids = [ids[id_] for id_ in saved.songs]
        twins = unclaimed[content(song_ids, saved.recipe)]
        name = (
            saved.name if saved.name in twins else next((own for own in twins if _unnumbered(own) == saved.name), None)
        )
        if not name and (song_ids or saved.recipe) and shares_history:
            name = next(iter(twins), None)  # renamed since
        made[saved.name] = (
            twins.pop(name) if name else Playlist.create(library, saved.name, song_ids, True, saved.recipe).id
        )


def _unnumbered(name: str) -> str:
    """A restore calls "Gym" "Gym 2" if the name is taken."""
    return name.rpartition(" ")[0]


def _with_those_above(path: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [path[:depth] for depth in range(len(path), 0, -1)]


def restore_shelves(library: Library, archive: format.Archive, ids: Mapping[int, int], made: Made) -> Made:
    """Returns our shelf for each of the file's, as far as there is one.

    A shelf whose songs are all filed here is there under another name, and is not made again.
    """
    draft = ShelfDraft(library.store)
    tree = draft.tree
    filed = draft.filed
    wanted = [saved for saved in archive.shelves if made.get(saved.name) not in tree.shelves]
    paths = {saved.name: tuple(names_in(saved.name)) for saved in wanted}
    unfiled = {saved.name: [ids[id_] for id_ in saved.songs if ids[id_] not in filed] for saved in wanted}
    occupied = {above for saved in wanted if saved.songs for above in _with_those_above(paths[saved.name])}
    has_unfiled = {above for name, path in paths.items() if unfiled[name] for above in _with_those_above(path)}
    for name, path in paths.items():
        # An empty shelf goes with the nearest one above it that holds songs.
        holder = next((above for above in _with_those_above(path) if above in occupied), None)
        if holder is None or holder in has_unfiled:
            made[name] = tree.make(path)
            draft.file(unfiled[name], made[name])
    by_path = {tree.path(shelf): shelf for shelf in tree.shelves}
    ours = by_path | {name: shelf for name, shelf in made.items() if shelf in tree.shelves}
    for saved in archive.rejections:
        if saved.name in paths and saved.name in ours:
            for song_id in {ids[id_] for id_ in saved.songs} - filed.keys():
                draft.reject(song_id, ours[saved.name])
    if draft.changed:
        similarity = library.similarity.state()
        weights = similarity.weights or archive.weights
        draft.save(library.similarity.save(replace(similarity, weights=weights), "restoring the shelves"))
    return ours


def named_weights(saved: FacetWeights | list[float]) -> FacetWeights:
    if isinstance(saved, dict):
        return saved
    return weights_by_name(np.array(saved, np.float32), _VERSION_1_FACETS) if len(saved) == _VERSION_1_SIZE else {}


def _saved_scalings(saved: format.MapRecord, sources: Sequence[FeatureSource]) -> list[Scaling]:
    records = saved.scalings
    if saved.mean and saved.spread and len(saved.mean) == _VERSION_1_SIZE:
        facets = [(facet.name, facet.size) for facet in _VERSION_1_FACETS]
        version = saved.descriptor_version or 0
        records = [format.ScalingRecord("sound", version, facets, saved.fitted_on or 0, saved.mean, saved.spread)]
    ours = {(s.name, s.version, *((facet.name, facet.size) for facet in s.facets)): s for s in sources}
    scalings = []
    for record in records:
        # No song here has version 0, so a source that differs from ours in any way is never taken for it.
        foreign = FeatureSource(one_line(record.source), 0, tuple(Facet(*facet) for facet in record.facets))
        source = ours.get((record.source, record.version, *record.facets), foreign)
        mean, spread = np.array([record.mean, record.spread], np.float32)
        scalings.append(Scaling(source, record.fitted_on, True, mean, spread))
    return scalings


def _restore_space(library: Library, saved: format.MapRecord) -> int:
    """Stores the space that the map lies in, and returns its id, or 0 if it cannot be used here.

    Its scalings come into force as far as they are for our sources, so that the map comes back cell for cell.
    """
    descriptors = library.store.descriptors
    scalings = _saved_scalings(saved, library.sources)
    if not scalings or scalings[0].source != library.sources[0]:
        return 0
    before = descriptors.space()
    in_force = {scaling.source.name: scaling for scaling in before.scalings} if before else {}
    lacks_style = STYLE.name not in in_force and library.model_problem()
    usable = [source for source in library.sources if not (lacks_style and source == STYLE)]
    in_force |= {scaling.source.name: scaling for scaling in scalings if scaling.source in usable}
    space_id = descriptors.save_space(scalings, saved.unit_length)
    sources_in_force = [scaling.source for scaling in in_force.values()]
    if saved.unit_length or sources_in_force != [scaling.source for scaling in scalings]:
        descriptors.save_space(list(in_force.values()))
    return space_id


def restore_map(
    library: Library, saved: format.MapRecord, ids: Mapping[int, int], shelves: Mapping[str, int], had_filings: bool
) -> bool:
    """Only if something was taught on it. Returns whether it has replaced what was taught here.

    `shelves` gives our id for each of the file's shelves. `had_filings` says whether the library had filed songs.
    """

    def ours(song_ids: list[int]) -> list[int]:
        return [ids[id_] for id_ in song_ids if id_ in ids]

    def as_made(pins: Sequence[Judgement]) -> list[Judgement]:
        return [replace(pin, held=[], apart_from=0) for pin in pins]

    maps = library.store.maps
    newest_shelf = max(shelves.values(), default=0)
    pins = [
        Judgement(ours(p.songs), p.cell, ours(p.companions), p.away_from, ours(p.held), newest_shelf * p.apart)
        for p in saved.pins
    ]
    names = {region: one_line(name) for region, name in saved.region_names.items()}
    own_pins = library.similarity.state().judgements
    same_pins = as_made(own_pins) == as_made(pins)
    state = maps.state()
    plots = [Plot(p.place, shelves[p.shelf], ours(p.songs), ours(p.seated)) for p in saved.plots if p.shelf in shelves]
    brings_pins = (pins or names) and not (same_pins and state and state.names.keys() >= names.keys())
    taught_here = own_pins or had_filings or (state and state.names)
    brings_filings = shelves and saved.weights and not taught_here
    if not brings_pins and not brings_filings:
        return False
    cells = [
        Cell(number, cell.place, cell.region, cell.by_hand, np.array(cell.prototype, np.float32), ours(cell.songs))
        for number, cell in enumerate(saved.cells)
    ]
    layout = Layout(0, _restore_space(library, saved), False, max([0, *ids.values()]))
    step = library.similarity.save(
        SimilarityState(pins, named_weights(saved.weights), named_weights(saved.start)), "restoring the map"
    )
    maps.save_state(step, MapState(maps.save_layout(layout, cells), names, plots))
    return bool(own_pins and not same_pins) or bool(state and state.names) or had_filings

"""Restoring the map, its pins and the weights."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from playlistgen.app.archive import format
from playlistgen.app.catalog import weights_by_name
from playlistgen.app.library import Library
from playlistgen.audio.features.facets import STYLE
from playlistgen.domain import Facet, FacetWeights, FeatureSource, Judgement, SimilarityState, one_line
from playlistgen.store import Cell, Layout, MapState, Plot, Scaling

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

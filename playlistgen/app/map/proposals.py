"""The regions of the map, offered as shelves."""

import numpy as np

from playlistgen.app.groups.tree import shelf_name
from playlistgen.app.map.names import GroupNamer, sample_of
from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.map.song_map import SongMap
from playlistgen.app.shelves.proposals import Proposed
from playlistgen.domain import TOP, Ints
from playlistgen.learn.map.regions import SMALLEST_REGION, split_region

_SONGS_FOR_A_PART, _MOST_PARTS = 75, 3


def _typical_first(snapshot: MapSnapshot, indices: Ints) -> Ints:
    """The rows of these cells: the first of each, then the second of each, and so on."""
    members = [snapshot.members(index) for index in indices]
    turns = np.concatenate([np.arange(len(rows)) for rows in members])
    return np.concatenate(members)[np.argsort(turns, kind="stable")]


def _parts(snapshot: MapSnapshot, indices: Ints) -> list[Ints]:
    """The rows of each, if the region is large enough to be worth dividing."""
    indices, prototypes = snapshot.layout.prototypes(indices)
    count = min(int(snapshot.sizes[indices].sum()) // _SONGS_FOR_A_PART, _MOST_PARTS, len(indices))
    if count < 2:
        return []
    parts = split_region(prototypes, snapshot.catalog.metric.weights, count)
    found = (_typical_first(snapshot, indices[parts == part]) for part in range(count))
    return [rows for rows in found if len(rows) >= SMALLEST_REGION]


def organise_the_rest(song_map: SongMap) -> list[Proposed]:
    """A new shelf for each region of songs that fit no shelf, each followed by its sub-shelves. Nothing is stored."""
    if not (snapshot := song_map.snapshot()):
        return []
    catalog = snapshot.catalog
    names = song_map.names.of(snapshot)
    taken = list(names.values())
    free = snapshot.shelves == TOP
    sizes = np.bincount(snapshot.regions[free], snapshot.sizes[free])
    proposal = []
    for region in np.argsort(-sizes, kind="stable")[: (sizes >= SMALLEST_REGION).sum()].tolist():
        indices = snapshot.cells_of_region(region)
        name = shelf_name(names[region][:100])
        proposal.append(Proposed((name,), catalog.ids[_typical_first(snapshot, indices)].tolist()))
        parts = _parts(snapshot, indices)
        samples = {number: sample_of(catalog, rows) for number, rows in enumerate(parts)}
        for number, own in sorted(GroupNamer(song_map.library).name(catalog, samples, taken).items()):
            proposal.append(Proposed((name, shelf_name(own[:100])), catalog.ids[parts[number]].tolist()))
            taken.append(own)
    return proposal

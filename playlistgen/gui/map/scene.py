"""A snapshot made ready for drawing, and what is shown besides its songs.

A scene is built in the background, and reads songs as they come into sight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.map.song_map import SongMap
from playlistgen.domain import TOP, Song
from playlistgen.gui.map.labels import Lettering, MapLabel, Point, labels_of, slots, slots_shown
from playlistgen.learn import hexagons
from playlistgen.learn.hexagons import Place

COVERS_FROM_SCALE = 66  # pixels across a cell
_SMALLEST_COVER = 18
_MOST_SONGS_HELD = 20_000


class Scene:
    def __init__(self, song_map: SongMap, snapshot: MapSnapshot) -> None:
        self._library = library = song_map.library
        self.snapshot = snapshot
        self.centres = hexagons.centres(snapshot.places)
        self.index_at = snapshot.index_at
        self.rim = hexagons.rim(self.index_at)
        self.sizes: list[int] = snapshot.sizes.tolist()
        self.shelves: list[int] = snapshot.shelves.tolist()  # of each cell
        self.names = song_map.names.of(snapshot)
        filed = snapshot.sorting.filed & snapshot.on_map
        self.filed = set(snapshot.catalog.ids[filed].tolist())
        self._suggested = ~filed & (snapshot.sorting.territories != TOP)
        self.pinned = set(snapshot.catalog.ids[snapshot.pinned].tolist())
        self.cells_with_filed = set(np.unique(snapshot.homes[filed]).tolist())
        self.cells_with_pins = set(snapshot.homes[snapshot.pinned].tolist())
        self._labels = labels_of(snapshot, self.names, self.centres)
        self._lettering: Lettering | None = None
        self.undo_steps, self.redo_steps = library.similarity.steps()
        self._members: dict[int, list[int]] = {}
        self._spots = LRUCache[tuple[int, float], tuple[Point, float] | None](512)  # a glide asks in every frame
        self._songs: dict[int, Song] = {}

    def lettering(self, scale: float) -> Lettering:
        if not self._lettering or self._lettering.scale != scale:
            self._lettering = Lettering(self._labels, self.centres, scale)
        return self._lettering

    def name_of(self, index: int) -> str:
        if (shelf := self.shelves[index]) != TOP:
            return self.snapshot.tree.path(shelf).replace("/", " / ")
        return self.names.get(self.snapshot.cells[index].region, "Empty cell")

    def indices_of(self, numbers: Sequence[int]) -> list[int]:
        """Of those of the cells that are still there."""
        return [self.snapshot.index(number) for number in np.array(numbers)[np.isin(numbers, self.snapshot.numbers)]]

    def is_suggested(self, song_id: int) -> bool:
        row = int(self.snapshot.catalog.ids[:-1].searchsorted(song_id))
        return bool(self._suggested[row] and self.snapshot.catalog.ids[row] == song_id)

    def shelf_name_of(self, song_id: int) -> str:
        """Of a song that is filed or suggested."""
        suggestions = self.snapshot.sorting.suggestions
        (shelf,) = suggestions.shelf_ids(suggestions.places.nodes[self.snapshot.rows([song_id])])
        return self.snapshot.tree.shelves[shelf].name

    def songs_in(self, indices: Sequence[int]) -> list[int]:
        """Filed ones first."""
        if len(indices) == 1:
            return self.members(indices[0])
        rows = self.snapshot.rows_in(np.array(indices))
        return list(
            self.snapshot.catalog.ids[rows[np.argsort(~self.snapshot.sorting.filed[rows], kind="stable")]].tolist()
        )

    def home_of(self, song_id: int) -> int | None:
        return next((int(self.snapshot.homes[row]) for row in self.snapshot.rows([song_id])), None)

    def members(self, index: int) -> list[int]:
        if index not in self._members:
            self._members[index] = self.snapshot.catalog.ids[self.snapshot.members(index)].tolist()
        return self._members[index]

    def has_read(self, index: int) -> bool:
        return index in self._members

    def songs(self, song_ids: list[int]) -> list[Song | None]:
        if len(self._songs) > _MOST_SONGS_HELD:
            self._songs.clear()
        if missing := [id_ for id_ in song_ids if id_ not in self._songs]:
            self._songs.update((song.id, song) for song in self._library.songs_by_id(missing))
        return [self._songs.get(id_) for id_ in song_ids]

    def seating(self, index: int, scale: float) -> tuple[float, list[Point], int]:
        """The pitch and the slots of a cell at this zoom, and how many hold a song. A spare one counts the rest."""
        size = self.sizes[index]
        room = self.lettering(scale).room(index)
        count = slots_shown(size, _SMALLEST_COVER / scale, room) if scale >= COVERS_FROM_SCALE else 0
        return (*slots(count, room), count - (1 < count < size)) if count else (0.0, [], 0)

    def spot(self, song_id: int, scale: float) -> tuple[Point, float] | None:
        """Where a song is drawn, and at what pitch; the middle of its cell, and 0, while it is not."""
        if (song_id, scale) not in self._spots:
            self._spots[song_id, scale] = self._find_spot(song_id, scale)
        return self._spots[song_id, scale]

    def _find_spot(self, song_id: int, scale: float) -> tuple[Point, float] | None:
        if (index := self.home_of(song_id)) is None:
            return None
        x, y = self.centres[index].tolist()
        pitch, points, seated = self.seating(index, scale)
        if seated and (place := self.members(index).index(song_id)) < seated:
            return (x + points[place][0], y + points[place][1]), pitch
        return (x, y), 0.0

    def song_at(self, x: float, y: float, scale: float) -> int | None:
        if (index := self.index_at.get(hexagons.place_at(x, y))) is None:
            return None
        middle_x, middle_y = self.centres[index].tolist()
        pitch, points, seated = self.seating(index, scale)
        for place, (across, down) in enumerate(points[:seated]):
            if max(abs(middle_x + across - x), abs(middle_y + down - y)) < 0.46 * pitch:
                return self.members(index)[place]
        return None

    def moved_since(self, earlier: "Scene", most: int) -> list[int]:
        """Songs that have changed cell: some of those that the listener moved, and some others."""
        if earlier.snapshot.layout.id != self.snapshot.layout.id:
            return []
        ids: list[int] = self.snapshot.moved_since(earlier.snapshot).tolist()
        chosen = [id_ for id_ in ids if id_ in self.pinned or (id_ in self.filed and id_ not in earlier.filed)]
        return list(dict.fromkeys([*chosen[: most // 2], *ids[:: len(ids) // most + 1]]))[:most]


@dataclass(frozen=True)
class Target:
    """Where songs would go: what a label names, or else the cell at a place, which may lie past the edge."""

    place: Place
    label: MapLabel | None = None


@dataclass(frozen=True)
class Glide:
    song_id: int
    start: Point


@dataclass
class Marks:
    """Cells are given by number, so that the marks outlast a scene."""

    selected_cells: list[int] = field(default_factory=list)
    selected_songs: set[int] = field(default_factory=set)
    matches: set[int] | None = None
    matches_in: Mapping[int, int] = field(default_factory=dict)
    shading: Mapping[int, float] | None = None  # how warm each cell is, from 0 to 1
    trail: Sequence[int] = ()  # what was heard lately, oldest first
    playing: int | None = None
    journey: Sequence[int] = ()
    target: Target | None = None
    landing: Sequence[Glide] = ()  # songs that were just dropped, shown there until the map has taken them in
    glides: Sequence[Glide] = ()
    glided: float = 1.0

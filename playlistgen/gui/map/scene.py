"""A snapshot made ready for drawing. It is built in the background, and reads songs as they come into sight."""

from dataclasses import dataclass

import numpy as np

from playlistgen.app.library import Library
from playlistgen.app.map import MapSnapshot, name_regions
from playlistgen.domain import Song
from playlistgen.gui.map.slots import slots, slots_shown
from playlistgen.learn import hexagons

Point = tuple[float, float]
COVERS_FROM_SCALE = 66  # pixels across a cell
_SMALLEST_COVER = 18
_MOST_SONGS_HELD = 20_000


@dataclass(frozen=True)
class RegionLabel:
    region: int
    name: str
    at: Point
    songs: int


class Scene:
    def __init__(self, library: Library, snapshot: MapSnapshot, earlier: "Scene | None" = None) -> None:
        self._library = library
        self.snapshot = snapshot
        self.centres = hexagons.centres(snapshot.places)
        self.index_at = {cell.place: index for index, cell in enumerate(snapshot.cells)}
        self.rim = hexagons.rim(self.index_at)
        self.sizes: list[int] = snapshot.sizes.tolist()
        # Naming reads a thousand songs, and a move seldom changes anything that it depends on.
        self._named_from = (
            snapshot.layout,
            snapshot.names,
            len(snapshot.cells),
            set(snapshot.regions[snapshot.sizes > 0].tolist()),
        )
        same = (
            earlier
            and earlier.snapshot.catalog.table is snapshot.catalog.table
            and earlier._named_from == self._named_from
        )
        self.names: dict[int, str] = earlier.names if earlier and same else name_regions(library, snapshot)
        self.pinned = set(snapshot.catalog.ids[snapshot.pinned].tolist())
        self.unexplained = set(snapshot.catalog.ids[snapshot.unexplained].tolist())
        self.cells_with_pins = set(snapshot.homes[snapshot.pinned].tolist())
        labels = (self._label(region) for region in self.names if region in snapshot.regions)
        self.labels = sorted(labels, key=lambda label: -label.songs)
        self.undo_steps, self.redo_steps = library.similarity.steps()
        self._members: dict[int, list[int]] = {}
        self._songs: dict[int, Song] = {}

    def _label(self, region: int) -> RegionLabel:
        """On a border between two of its cells where it can, so that it hides no cover."""
        own = self.centres[inside := self.snapshot.regions == region]
        first, second = np.nonzero(((own[:, None] - own) ** 2).sum(axis=2) < 1.5)
        slanted = own[first, 1] < own[second, 1]
        spots = (own[first] + own[second])[slanted] / 2 if slanted.any() else own + np.array([0, -0.46])
        nearby = ((spots[:, None] - self.centres) ** 2).sum(axis=2) < 0.8
        crowding = nearby @ np.minimum(self.snapshot.sizes, 7) / 20
        x, y = spots[(np.linalg.norm(spots - own.mean(axis=0), axis=1) + crowding).argmin()].tolist()
        return RegionLabel(region, self.names[region], (x, y), int(self.snapshot.sizes[inside].sum()))

    def name_of(self, index: int) -> str:
        return self.names.get(self.snapshot.cells[index].region, "Empty cell")

    def index_of(self, number: int | None) -> int | None:
        return next((index for index, cell in enumerate(self.snapshot.cells) if cell.number == number), None)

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
        count = slots_shown(size, _SMALLEST_COVER / scale) if scale >= COVERS_FROM_SCALE else 0
        return (*slots(count), count - (1 < count < size)) if count else (0.0, [], 0)

    def spot(self, song_id: int, scale: float) -> tuple[Point, float] | None:
        """Where a song is drawn, and at what pitch; the middle of its cell, and 0, while it is not."""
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
        """Songs that have changed cell, pinned ones first."""
        if earlier.snapshot.layout.id != self.snapshot.layout.id:
            return []
        ids: list[int] = self.snapshot.moved_since(earlier.snapshot).tolist()
        return [*(id_ for id_ in ids if id_ in self.pinned), *ids[:: len(ids) // most + 1]][:most]

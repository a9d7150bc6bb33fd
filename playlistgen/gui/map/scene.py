"""A snapshot made ready for drawing, and what is shown besides its songs.

A scene is built in the background, and reads songs as they come into sight.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from playlistgen.app.catalog.tag_vectors import NO_NAMES, name_key
from playlistgen.app.map.snapshot import MapSnapshot, shelf_of_region
from playlistgen.app.map.song_map import SongMap
from playlistgen.domain import TOP, Ints, Song, Status, in_plain_words
from playlistgen.gui.map.labels import Lettering, Point, labels_of, slots, slots_shown
from playlistgen.learn import hexagons
from playlistgen.learn.hexagons import Place

SONGS_FROM_SCALE = 210  # pixels across a cell. Below it, one song stands for each
TITLES_FROM_PITCH = 56
FACE_SIDE = 0.56  # of a cell's width
_FACE_SAMPLE, _MOST_GLIDES = 16, 40
_LATELY = 8  # pins
_MOST_SONGS_HELD = 20_000


def _face(snapshot: MapSnapshot, index: int) -> int:
    """The row that stands for a cell: the latest put there, or else the most typical by its commonest artist."""
    rows = snapshot.members(index, _FACE_SAMPLE)
    if snapshot.layout.pinned[rows[0]] or snapshot.suggestions.filed[rows[0]]:
        return int(rows[0])
    artists = snapshot.catalog.keys.artist[rows]
    return int(rows[((artists[:, None] == artists) & (artists >= 0)).sum(axis=1).argmax()])


class Scene:
    def __init__(self, song_map: SongMap, snapshot: MapSnapshot, earlier: "Scene | None" = None) -> None:
        self._library = song_map.library
        self.snapshot = snapshot
        catalog = snapshot.catalog
        self.centres = hexagons.centres(snapshot.layout.places)
        self.index_at = snapshot.index_at
        self.sizes: list[int] = snapshot.sizes.tolist()
        self.shelves: list[int] = snapshot.shelves.tolist()  # of each cell
        self.names: dict[int, str] = song_map.names.of(snapshot, self._names_to_keep(earlier) if earlier else None)
        self.lesson = song_map.lesson(snapshot)
        self.filed = set(catalog.ids[snapshot.suggestions.filings.rows].tolist())
        self.pinned = set(catalog.ids[snapshot.pinned].tolist())
        self.lately_moved = set(catalog.ids[snapshot.pinned[:_LATELY]].tolist())
        offline = np.bincount(snapshot.homes[catalog.having(Status.OFFLINE)] + 1, minlength=len(self.sizes) + 1)[1:]
        self.offline_cells = set(np.flatnonzero(2 * offline > snapshot.sizes).tolist())
        self._labels = labels_of(snapshot, self.names, self.centres)
        self._lettering: Lettering | None = None
        self.undo_steps, self.redo_steps = song_map.steps()
        self._members: dict[int, list[int]] = {}
        self._spots = LRUCache[tuple[int, float], tuple[Point, float] | None](512)  # a glide asks in every frame
        same_songs = earlier and earlier.snapshot.catalog.table is catalog.table
        self._songs: dict[int, Song] = dict(earlier._songs) if earlier and same_songs else {}
        moved = snapshot.moved_since(earlier.snapshot) if earlier else catalog.ids[:0]
        self.faces = self._faces(earlier, moved)
        self.captions = {index: self._caption(song) for index, song in sorted(self.faces.items(), key=self._rank)}
        self.moved = self._glides(earlier, moved) if earlier else []

    def _names_to_keep(self, earlier: "Scene") -> dict[int, str]:
        """Those of the map's own regions that have hardly changed, so that the picture keeps still."""
        now, then = self.snapshot, earlier.snapshot
        if now.catalog.table is not then.catalog.table:
            return {}
        regions, old_regions = (np.append(each.regions, -1)[each.homes] for each in (now, then))
        moved = regions != old_regions
        changes = Counter([*regions[moved].tolist(), *old_regions[moved].tolist()])
        automatic = earlier.names.keys() - then.names.keys() - now.names.keys()
        sizes = {region: now.sizes[now.regions == region].sum() for region in automatic if not shelf_of_region(region)}
        return {region: earlier.names[region] for region, size in sizes.items() if changes[region] < size / 3}

    def _faces(self, earlier: "Scene | None", moved: Ints) -> dict[int, Song]:
        """By the index of the cell. A face stays while it is there, so that the picture keeps still."""
        snapshot = self.snapshot
        ids = snapshot.catalog.ids
        faces = {}
        if earlier:
            kept = snapshot.rows([song.id for song in earlier.faces.values() if song.id not in earlier.pinned])
            kept = np.setdiff1d(kept, snapshot.catalog.rows(moved))
            faces = dict(zip(snapshot.homes[kept].tolist(), ids[kept].tolist(), strict=True))
        pinned = snapshot.pinned[::-1]
        faces.update(zip(snapshot.homes[pinned].tolist(), ids[pinned].tolist(), strict=True))
        for index in set(np.flatnonzero(snapshot.sizes).tolist()) - faces.keys():
            faces[index] = int(ids[_face(snapshot, index)])
        return {index: song for index, song in zip(faces, self.songs(list(faces.values())), strict=True) if song}

    def _rank(self, face: tuple[int, Song]) -> tuple[bool, int]:
        """Where names compete for room, the songs just moved come first, and then the middle of the map."""
        return face[1].id not in self.lately_moved, self.snapshot.cells[face[0]].number

    def _caption(self, song: Song) -> str:
        if song.id in self.lately_moved:
            return song.title
        artist = "" if name_key(song.artist) in NO_NAMES else song.artist
        return artist or in_plain_words(song.heard.split()) or song.album or song.title

    def _glides(self, earlier: "Scene", ids: Ints) -> list[tuple[int, Point]]:
        """Some of the songs that have changed cell, each with the middle of its old one. None, if nearly all have."""
        if len(ids) > max(sum(self.sizes) / 2, _MOST_GLIDES):
            return []
        ids = ids[:: len(ids) // _MOST_GLIDES + 1]
        starts = earlier.centres[earlier.snapshot.homes[earlier.snapshot.catalog.rows(ids)]]
        self.songs(ids.tolist())
        return [(id_, (x, y)) for id_, (x, y) in zip(ids.tolist(), starts.tolist(), strict=True)]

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
        """Whether it lies on a shelf without being filed."""
        index = self.home_of(song_id)
        return index is not None and self.shelves[index] != TOP and song_id not in self.filed

    def shelves_of(self, song_ids: Sequence[int]) -> set[int]:
        """Those that any of them is filed on."""
        filings = self.snapshot.suggestions.filings
        nodes = filings.nodes[np.isin(filings.rows, self.snapshot.catalog.rows(song_ids))]
        return {filings.shelves[node] for node in np.unique(nodes).tolist()}

    def songs_in(self, indices: Sequence[int]) -> list[int]:
        """Filed ones first."""
        if len(indices) == 1:
            return self.members(indices[0])
        rows = self.snapshot.rows_in(np.array(indices))
        rows = rows[np.argsort(self.snapshot.suggestions.filed[rows] == 0, kind="stable")]
        return list(self.snapshot.catalog.ids[rows].tolist())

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
        count = slots_shown(size, TITLES_FROM_PITCH / scale, room) if scale >= SONGS_FROM_SCALE else 0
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
        if scale < SONGS_FROM_SCALE:
            on_face = max(abs(middle_x - x), abs(middle_y - y)) < FACE_SIDE / 2 and index in self.faces
            return self.faces[index].id if on_face else None
        pitch, points, seated = self.seating(index, scale)
        for place, (across, down) in enumerate(points[:seated]):
            if max(abs(middle_x + across - x), abs(middle_y + down - y)) < 0.46 * pitch:
                return self.members(index)[place]
        return None


@dataclass(frozen=True)
class Target:
    """Where songs would go: the cell at a place, or a new shelf if it lies past the edge."""

    place: Place
    also: bool = False  # they would stay on their other shelves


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
    callout: str = ""  # what a drop there would do
    landing: Sequence[Glide] = ()  # songs that were just dropped, shown there until the map has taken them in
    glides: Sequence[Glide] = ()
    glided: float = 1.0

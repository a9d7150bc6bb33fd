"""What is shown on the map besides its songs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from playlistgen.gui.map.labels import MapLabel, Point
from playlistgen.learn.hexagons import Place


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

"""A grid of pointy-topped hexagons in axial coordinates (q, r). Neighbouring centres are 1 apart."""

import math
from collections.abc import Iterable

import numpy as np

from playlistgen.domain import Floats, Ints

Place = tuple[int, int]
_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_ROW_HEIGHT = math.sqrt(3) / 2
_WIDTH_TO_HEIGHT = 1.2


def centres(places: Ints) -> Floats:
    """(cells, 2) places to (cells, 2) x and y."""
    return np.stack([places[:, 0] + places[:, 1] / 2, places[:, 1] * _ROW_HEIGHT], axis=1).astype(np.float32)


def centre(place: Place) -> tuple[float, float]:
    return place[0] + place[1] / 2, place[1] * _ROW_HEIGHT


def neighbours(place: Place) -> list[Place]:
    """Clockwise on screen, from the right."""
    return [(place[0] + q, place[1] + r) for q, r in _STEPS]


def place_at(x: float, y: float) -> Place:
    r = round(y / _ROW_HEIGHT)
    guess = (round(x - r / 2), r)
    return nearest_place([guess, *neighbours(guess)], x, y)


def nearest_place(places: Iterable[Place], x: float, y: float) -> Place:
    return min(places, key=lambda p: (math.dist(centre(p), (x, y)), p))


def rim(places: Iterable[Place]) -> set[Place]:
    """The free places that touch a taken one."""
    taken = set(places)
    return {near for place in taken for near in neighbours(place)} - taken


def island(count: int) -> Ints:
    """`count` places that fill an ellipse, from the middle outwards."""
    reach = math.isqrt(count) + 2
    places = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    x, y = centres(places).T
    return np.asarray(places[np.argsort(np.hypot(x / _WIDTH_TO_HEIGHT, y), kind="stable")[:count]], np.int64)


def rectangle(columns: int, rows: int) -> Ints:
    return np.array([(column - row // 2, row) for row in range(rows) for column in range(columns)], np.int64)


def pieces(places: Iterable[Place]) -> list[set[Place]]:
    """The connected ones, the largest first."""
    left = set(places)
    found = []
    while left:
        piece = set[Place]()
        edge = {min(left)}
        while edge:
            piece |= edge
            left -= edge
            edge = {near for place in edge for near in neighbours(place)} & left
        found.append(piece)
    return sorted(found, key=len, reverse=True)

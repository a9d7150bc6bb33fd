"""Songs that the listener has put together on the map, and that no suggestion may part."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playlistgen.app.similarity import shown_cells
from playlistgen.domain import Judgement
from playlistgen.learn import hexagons
from playlistgen.store import Cell


@dataclass
class Company:
    """They are all suggested where most of them would be, unless that is a shelf that they were put apart from."""

    cell: int
    apart_from: float  # the shelves with ids up to this
    song_ids: list[int] = field(default_factory=list)


def companies(pins: Sequence[Judgement], all_cells: Sequence[Cell], names: Mapping[int, str]) -> list[Company]:
    """One for each cell with pins, and one in the middle of each named region that has none. No song is in two."""
    cells = shown_cells(all_cells, pins)
    found = {pin.target: Company(pin.target, 0) for pin in pins}
    cell_of: dict[int, int] = {}
    for region in names.keys() - {all_cells[number].region for number in found}:
        if own := [cell for cell in cells if cell.region == region]:
            centres = hexagons.centres(np.array([cell.place for cell in own]))
            middle = own[np.linalg.norm(centres - centres.mean(axis=0), axis=1).argmin()]
            found[middle.number] = Company(middle.number, math.inf)
            cell_of |= dict.fromkeys(middle.anchors, middle.number)
    for pin in pins:
        cell = all_cells[pin.target]
        apart_from = math.inf if cell.by_hand or cell.region in names else pin.apart_from
        found[pin.target].apart_from = max(found[pin.target].apart_from, apart_from)
        cell_of |= dict.fromkeys(pin.companions, pin.target)
    for pin in pins:
        cell_of |= dict.fromkeys(pin.song_ids, pin.target)
    for song_id, number in cell_of.items():
        found[number].song_ids.append(song_id)
    return list(found.values())

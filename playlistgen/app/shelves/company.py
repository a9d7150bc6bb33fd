"""Songs that the listener has put together on the map, and that no suggestion may part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playlistgen.app.similarity import shown_cells
from playlistgen.domain import Judgement
from playlistgen.learn import hexagons
from playlistgen.store import Cell


@dataclass
class Company:
    """They are all suggested where most of them would be, or else, if `apart`, for no shelf."""

    cell: int
    apart: bool
    song_ids: list[int] = field(default_factory=list)


def companies(pins: Sequence[Judgement], all_cells: Sequence[Cell], names: Mapping[int, str]) -> list[Company]:
    """One for each cell with pins, and one in the middle of each named region that has none. No song is in two."""
    cells = shown_cells(all_cells, pins)
    found = {pin.target: Company(pin.target, apart=False) for pin in pins}
    cell_of: dict[int, int] = {}
    for region in names.keys() - {all_cells[number].region for number in found}:
        if own := [cell for cell in cells if cell.region == region]:
            centres = hexagons.centres(np.array([cell.place for cell in own]))
            middle = own[np.linalg.norm(centres - centres.mean(axis=0), axis=1).argmin()]
            found[middle.number] = Company(middle.number, apart=True)
            cell_of |= dict.fromkeys(middle.anchors, middle.number)
    for pin in pins:
        cell = all_cells[pin.target]
        found[pin.target].apart |= pin.apart or cell.by_hand or cell.region in names
        cell_of |= dict.fromkeys(pin.companions, pin.target)
    for pin in pins:
        cell_of |= dict.fromkeys(pin.song_ids, pin.target)
    for song_id, number in cell_of.items():
        found[number].song_ids.append(song_id)
    return list(found.values())

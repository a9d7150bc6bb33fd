"""Where covers sit inside a cell. A cell is 1 wide, and the more covers it shows the smaller they are."""

import math
from functools import lru_cache
from itertools import count as counting

LARGEST_PITCH = 0.31
_INSET = 0.84
_TIP = 1 / math.sqrt(3)  # from a cell's middle to its top corner
# Covers are added in steps, so that they do not shuffle about all through a zoom.
_STEPS = (1, 3, 7, *(round(14 * 1.9**power) for power in range(9)))


def _row_lengths(pitch: float, rows: int) -> list[int]:
    outer_edges = (abs(row - (rows - 1) / 2) * pitch + pitch / 2 for row in range(rows))
    return [max(0, int(2 * min(_INSET / 2, (_TIP * _INSET - y) * math.sqrt(3)) / pitch + 0.15)) for y in outer_edges]


@lru_cache(maxsize=1024)
def slots(count: int) -> tuple[float, list[tuple[float, float]]]:
    """The distance between covers, and their middles, from the cell's middle outwards."""
    for shrinking in counting():
        pitch = min(LARGEST_PITCH, 0.85 / math.sqrt(count)) * 0.98**shrinking
        most_rows = int(2 * _TIP / pitch)
        choices = (_row_lengths(pitch, rows) for rows in range(max(1, most_rows * 2 // 3 - 1), most_rows + 1))
        if lengths := next((lengths for lengths in choices if sum(lengths) >= count), []):
            break
    middle = (len(lengths) - 1) / 2
    for _ in range(sum(lengths) - count):
        filled = (row for row, length in enumerate(lengths) if length)
        lengths[max(filled, key=lambda row: math.hypot(lengths[row] / 2, row - middle))] -= 1
    points = [
        ((place - (length - 1) / 2) * pitch, (row - middle) * pitch)
        for row, length in enumerate(lengths)
        for place in range(length)
    ]
    return pitch, sorted(points, key=lambda point: round(math.hypot(*point), 4))


def slots_shown(songs: int, smallest_pitch: float) -> int:
    """As many as stay large enough to recognise."""
    shown = 0
    for step in _STEPS:
        if not songs or shown == songs or slots(min(songs, step))[0] < smallest_pitch:
            break
        shown = min(songs, step)
    return shown

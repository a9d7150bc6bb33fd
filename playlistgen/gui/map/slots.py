"""Where covers sit inside a cell. A cell is 1 wide, and the more covers it shows the smaller they are."""

import math
from functools import lru_cache
from itertools import count as counting

LARGEST_PITCH = 0.31
_INSET = 0.84
_TIP = 1 / math.sqrt(3)  # from a cell's middle to its top corner
# Covers are added in steps, so that they do not shuffle about all through a zoom.
_STEPS = (1, 3, 7, *(round(14 * 1.9**power) for power in range(9)))

Room = tuple[float, float]  # the heights between which covers may lie
WHOLE_CELL: Room = (-_TIP, _TIP)


def _rows(pitch: float, count: int, room: Room) -> dict[float, int]:
    """How many covers fit in each row, by its height. The rows are as near to the middle as the room allows."""
    half = count * pitch / 2
    top = min(max(0, room[0] + half), room[1] - half) - half
    heights = [top + (row + 0.5) * pitch for row in range(count)]
    widths = (2 * min(_INSET / 2, (_TIP * _INSET - abs(y) - pitch / 2) * math.sqrt(3)) for y in heights)
    return {y: max(0, int(width / pitch + 0.15)) for y, width in zip(heights, widths, strict=True)}


@lru_cache(maxsize=4096)
def slots(count: int, room: Room = WHOLE_CELL) -> tuple[float, list[tuple[float, float]]]:
    """The distance between covers, and their middles, from the cell's middle outwards."""
    for shrinking in counting():
        pitch = min(LARGEST_PITCH, 0.85 / math.sqrt(count)) * 0.98**shrinking
        most_rows = int((room[1] - room[0]) / pitch)
        choices = (_rows(pitch, rows, room) for rows in range(max(1, most_rows * 2 // 3 - 1), most_rows + 1))
        if rows := next((rows for rows in choices if sum(rows.values()) >= count), {}):
            break
    for _ in range(sum(rows.values()) - count):
        filled = (y for y, length in rows.items() if length)
        rows[max(filled, key=lambda y: round(math.hypot(rows[y] * pitch / 2, y), 4))] -= 1
    points = [((place - (length - 1) / 2) * pitch, y) for y, length in rows.items() for place in range(length)]
    return pitch, sorted(points, key=lambda point: round(math.hypot(*point), 4))


def slots_shown(songs: int, smallest_pitch: float, room: Room = WHOLE_CELL) -> int:
    """As many as stay large enough to recognise."""
    shown = 0
    for step in _STEPS:
        if not songs or shown == songs or slots(min(songs, step), room)[0] < smallest_pitch:
            break
        shown = min(songs, step)
    return shown

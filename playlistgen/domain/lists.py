"""Reordering a list of songs."""

from collections.abc import Iterable, Sequence


def rearranged(items: Sequence[int], places: Iterable[int], before: int) -> list[int]:
    """`items` with those at `places` moved in front of the one at `before`, keeping their order."""
    moving = {place for place in places if 0 <= place < len(items)}
    order = sorted(range(len(items)), key=lambda place: 1 if place in moving else 0 if place < before else 2)
    return [items[place] for place in order]

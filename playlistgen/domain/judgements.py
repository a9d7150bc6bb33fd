"""What the listener has said about which songs belong together."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

TOP = 0  # the parent of the highest shelves, and where a song is that is on none


class GroupKind(StrEnum):
    """The values are stored."""

    SHELF = "shelf"
    CELL = "cell"


class Judgement(NamedTuple):
    """A song belongs with a group, or does not. The order of the fields is stored."""

    song_id: int
    kind: GroupKind
    number: int  # of the cell, or the id of the shelf
    belongs: bool
    act: int  # the same for songs that were judged at once, and higher for later ones


class Judgements:
    """All that are in force, oldest first."""

    def __init__(self, judgements: Iterable[Judgement]) -> None:
        self.all = sorted(judgements, key=lambda judgement: judgement.act)

    def _having(self, kind: GroupKind, belongs: bool) -> list[Judgement]:
        return [each for each in self.all if each.kind is kind and each.belongs == belongs]

    @cached_property
    def filings(self) -> list[Judgement]:
        return self._having(GroupKind.SHELF, True)

    @cached_property
    def refusals(self) -> list[Judgement]:
        """ "Not this shelf"."""
        return self._having(GroupKind.SHELF, False)

    @cached_property
    def pins(self) -> dict[int, Judgement]:
        """By song."""
        return {pin.song_id: pin for pin in self._having(GroupKind.CELL, True)}

    @cached_property
    def moved_out_of(self) -> dict[int, list[int]]:
        """Cells, by song."""
        cells = defaultdict(list)
        for judgement in self._having(GroupKind.CELL, False):
            cells[judgement.song_id].append(judgement.number)
        return dict(cells)

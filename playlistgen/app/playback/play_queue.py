"""What is lined up: songs queued by hand, then the rest of a list such as an album."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random


class Repeat(StrEnum):
    OFF = "off"
    ALL = "all"
    ONE = "one"


@dataclass(eq=False)
class PlayingList:
    """A list being played. `order` holds positions in `song_ids`, and `cursor` a position in `order`."""

    title: str
    song_ids: list[int]
    order: list[int]
    cursor: int = -1

    def shuffle(self, on: bool, random: Random) -> None:
        """The playing song stays the playing song."""
        playing = self.order[self.cursor] if self.cursor >= 0 else None
        self.order = list(range(len(self.song_ids)))
        if on:
            random.shuffle(self.order)
            self.order.sort(key=lambda place: place != playing)
        self.cursor = -1 if playing is None else self.order.index(playing)

    def ahead(self, count: int, wrap: bool) -> list[tuple[int, int]]:
        """(cursor, song id) of what comes next."""
        size = len(self.order)
        last = self.cursor + 1 + min(count, size)
        cursors = (cursor % size for cursor in range(self.cursor + 1, last if wrap else min(last, size)))
        return [(cursor, self.song_ids[self.order[cursor]]) for cursor in cursors]


@dataclass
class PlayQueue:
    by_hand: list[int] = field(default_factory=list)
    running: PlayingList | None = None
    shuffle: bool = False
    repeat: Repeat = Repeat.OFF
    carry_on: bool = True  # with a station, when the list runs out
    lead_in: list[int] = field(default_factory=list)  # the list's latest songs, which the station carries on from
    random: Random = field(default_factory=Random)

    def run(self, title: str, song_ids: Sequence[int], first: int | None) -> None:
        """Lines up a list so that the song at `first`, or any if None and shuffling, comes next."""
        self.running = PlayingList(title, list(song_ids), list(range(len(song_ids))), -1 if first is None else first)
        self.lead_in = []
        self.running.shuffle(self.shuffle, self.random)
        self.running.cursor -= first is not None

    def set_shuffle(self, on: bool) -> None:
        self.shuffle = on
        if self.running:
            self.running.shuffle(on, self.random)

    def list_ahead(self, count: int) -> list[tuple[int, int]]:
        return self.running.ahead(count, self.repeat is not Repeat.OFF) if self.running else []

"""What is lined up: songs queued by hand, then the rest of a list such as an album."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from random import Random

from playlistgen.domain import Song, rearranged

_LEAD_IN = 5


class Origin(Enum):
    CHOSEN = auto()
    QUEUE = auto()
    LIST = auto()
    STATION = auto()


@dataclass(frozen=True)
class LineupEntry:
    song: Song
    origin: Origin
    cursor: int = -1  # its place in the queue or the list
    why: str = ""

    def as_chosen(self) -> "LineupEntry":
        """The same song, played again without taking anything from the queue or the list."""
        return replace(self, origin=Origin.CHOSEN)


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

    def shuffle(self, on: bool, random: Random, works: Sequence[Sequence[int]] = ()) -> None:
        """The playing song stays the playing song. The movements of each of the `works` stay together."""
        playing = self.order[self.cursor] if self.cursor >= 0 else None
        self.order = list(range(len(self.song_ids)))
        if on:
            movements = {id_: (work[0], number) for work in works for number, id_ in enumerate(work)}
            pieces: dict[object, list[int]] = {}
            for place in sorted(self.order, key=lambda place: movements.get(self.song_ids[place], (0, 0))[1]):
                work = movements.get(self.song_ids[place])
                pieces.setdefault(("work", work[0]) if work else place, []).append(place)
            shuffled = random.sample(list(pieces.values()), len(pieces))
            self.order = [
                place for piece in sorted(shuffled, key=lambda piece: playing not in piece) for place in piece
            ]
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
    playing_list: PlayingList | None = None
    shuffle: bool = False
    repeat: Repeat = Repeat.OFF
    carry_on: bool = True  # with a station, when the list runs out
    lead_in: list[int] = field(default_factory=list)  # the list's latest songs, which the station carries on from
    random: Random = field(default_factory=Random)
    works_among: Callable[[Sequence[int]], list[list[int]]] = lambda song_ids: []  # that are to be played whole

    def start_list(self, title: str, song_ids: Sequence[int], first: int | None) -> None:
        """Lines up a list so that the song at `first`, or any if None and shuffling, comes next."""
        self.playing_list = PlayingList(
            title, list(song_ids), list(range(len(song_ids))), -1 if first is None else first
        )
        self.lead_in = []
        self.set_shuffle(self.shuffle)
        if first is not None:
            self.playing_list.cursor -= 1

    def set_shuffle(self, on: bool) -> None:
        self.shuffle = on
        if self.playing_list:
            self.playing_list.shuffle(on, self.random, self.works_among(self.playing_list.song_ids) if on else ())

    def take(self, entry: LineupEntry) -> None:
        """The entry starts to play."""
        song_id = entry.song.id
        if entry.origin is Origin.QUEUE and song_id in self.by_hand:
            still_there = self.by_hand[entry.cursor : entry.cursor + 1] == [song_id]
            del self.by_hand[entry.cursor if still_there else self.by_hand.index(song_id)]
        elif entry.origin is Origin.LIST and self.playing_list and entry.cursor < len(self.playing_list.order):
            self.playing_list.cursor = entry.cursor
        elif entry.origin is Origin.STATION:
            self.playing_list = None
        if self.playing_list:
            self.lead_in = [*self.lead_in, song_id][-_LEAD_IN:]

    def add(self, song_ids: Sequence[int], at: int | None = None) -> None:
        at = len(self.by_hand) if at is None else at
        self.by_hand[at:at] = song_ids

    def remove(self, places: Iterable[int]) -> None:
        gone = set(places)
        self.by_hand = [id_ for place, id_ in enumerate(self.by_hand) if place not in gone]

    def rearrange(self, places: Iterable[int], before: int) -> None:
        self.by_hand = rearranged(self.by_hand, places, before)

    def set_order(self, shuffle: bool | None, repeat: Repeat | None, carry_on: bool | None) -> None:
        """None leaves a setting as it is."""
        if shuffle is not None:
            self.set_shuffle(shuffle)
        if repeat is not None:
            self.repeat = repeat
        if carry_on is not None:
            self.carry_on = carry_on

    def list_ahead(self, count: int) -> list[tuple[int, int]]:
        return self.playing_list.ahead(count, self.repeat is not Repeat.OFF) if self.playing_list else []

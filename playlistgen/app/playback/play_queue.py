"""What is lined up: songs queued by hand, then the rest of a list such as an album."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from random import Random

from playlistgen.domain import ListenSource, Song, rearranged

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
    first_source: ListenSource | None = None  # of a song that is played again, or that opens a station

    @property
    def source(self) -> ListenSource:
        return self.first_source or ListenSource[self.origin.name]

    def as_chosen(self) -> "LineupEntry":
        """The same song, played again without taking anything from the queue or the list."""
        return replace(self, origin=Origin.CHOSEN, first_source=self.source)


class Repeat(StrEnum):
    OFF = "off"
    ALL = "all"
    ONE = "one"


@dataclass(eq=False)
class PlayingList:
    """A list being played. `order` holds positions in `song_ids`; on repeat, `cursor` counts on past its end."""

    title: str
    song_ids: list[int]
    order: list[int]
    cursor: int = -1
    is_album: bool = False
    later_orders: dict[int, list[int]] = field(default_factory=dict)  # of shuffled rounds, as they are needed


def _pieces(song_ids: Sequence[int], works: Sequence[Sequence[int]]) -> list[list[int]]:
    """The positions that a shuffle keeps together: the movements of each work, and every other song alone."""
    movements = {id_: (work[0], number) for work in works for number, id_ in enumerate(work)}
    pieces: dict[object, list[int]] = {}
    for place in sorted(range(len(song_ids)), key=lambda place: movements.get(song_ids[place], (0, 0))[1]):
        work = movements.get(song_ids[place])
        pieces.setdefault(("work", work[0]) if work else place, []).append(place)
    return list(pieces.values())


def _shuffled_round(pieces: list[list[int]], first_order: list[int], number: int) -> list[int]:
    """It follows from the first round alone, so that it is the same after a restart."""

    def drawn(number: int) -> list[list[int]]:
        return Random(hash((number, *first_order))).sample(pieces, len(pieces))

    if len(pieces) < 3:  # any other order would play a song twice running
        return first_order
    shuffled = drawn(number)
    last_before = drawn(number - 1)[-1][-1] if number > 1 else first_order[-1]
    if last_before in shuffled[0]:
        shuffled[:2] = shuffled[1], shuffled[0]
    return [place for piece in shuffled for place in piece]


@dataclass
class PlayQueue:
    by_hand: list[int] = field(default_factory=list)
    playing_list: PlayingList | None = None
    shuffle: bool = False
    repeat: Repeat = Repeat.OFF
    carry_on: bool = True  # with a station, when the list runs out
    lead_in: list[int] = field(default_factory=list)  # the list's latest songs, which the station carries on from
    waiting: int = 0  # so many at the end of `by_hand` come after the playing album
    dropped: set[int] = field(default_factory=set)  # ids that the listener has taken out of Up next
    random: Random = field(default_factory=Random)
    works_among: Callable[[Sequence[int]], list[list[int]]] = lambda song_ids: []  # that are to be played whole

    def start_list(self, title: str, song_ids: Sequence[int], first: int | None, is_album: bool = False) -> None:
        """Lines up a list so that the song at `first`, or any if None and shuffling, comes next."""
        self.playing_list = PlayingList(
            title, list(song_ids), list(range(len(song_ids))), -1 if first is None else first, is_album
        )
        self.lead_in, self.waiting, self.dropped = [], 0, set()
        self.set_shuffle(self.shuffle)
        if first is not None:
            self.playing_list.cursor -= 1

    def set_shuffle(self, on: bool) -> None:
        """The playing song stays the playing song."""
        if playing_list := self.playing_list:
            playing = self._place_at(playing_list, playing_list.cursor) if playing_list.cursor >= 0 else None
            order = list(range(len(playing_list.song_ids)))
            if on:
                pieces = _pieces(playing_list.song_ids, self.works_among(playing_list.song_ids))
                self.random.shuffle(pieces)
                order = [place for piece in sorted(pieces, key=lambda piece: playing not in piece) for place in piece]
            playing_list.order = order
            playing_list.later_orders = {}
            playing_list.cursor = -1 if playing is None else order.index(playing)
        self.shuffle = on

    def _place_at(self, playing_list: PlayingList, cursor: int) -> int:
        number, position = divmod(cursor, len(playing_list.order))
        if not (self.shuffle and number):
            return playing_list.order[position]
        if number not in playing_list.later_orders:
            pieces = _pieces(playing_list.song_ids, self.works_among(playing_list.song_ids))
            playing_list.later_orders.pop(number - 2, None)
            playing_list.later_orders[number] = _shuffled_round(pieces, playing_list.order, number)
        return playing_list.later_orders[number][position]

    def song_at(self, playing_list: PlayingList, cursor: int) -> int:
        return playing_list.song_ids[self._place_at(playing_list, cursor)]

    def take(self, entry: LineupEntry) -> None:
        """The entry starts to play."""
        song_id = entry.song.id
        if entry.origin is Origin.QUEUE and song_id in self.by_hand:
            still_there = self.by_hand[entry.cursor : entry.cursor + 1] == [song_id]
            self.remove([entry.cursor if still_there else self.by_hand.index(song_id)])
        elif entry.origin is Origin.LIST and self.playing_list and self.playing_list.order:
            self.playing_list.cursor = entry.cursor
        elif entry.origin is Origin.STATION:
            self.playing_list = None
        if self.playing_list:
            self.lead_in = [*self.lead_in, song_id][-_LEAD_IN:]

    @property
    def coming_first(self) -> int:
        """How many of `by_hand` come before the rest of the list."""
        goes_on = self.playing_list and self.repeat is Repeat.OFF and self.list_ahead(1)
        return len(self.by_hand) - (self.waiting if goes_on else 0)

    def add(self, song_ids: Sequence[int], at: int | None = None) -> None:
        """At the end, they let a playing album finish."""
        self.waiting = len(self.by_hand) - self.coming_first
        if at is None and self.playing_list and self.playing_list.is_album:
            self.waiting += len(song_ids)
        at = len(self.by_hand) if at is None else min(at, self.coming_first)
        self.by_hand[at:at] = song_ids

    def remove(self, places: Iterable[int]) -> None:
        gone = set(places)
        self.waiting -= len(gone.intersection(range(len(self.by_hand) - self.waiting, len(self.by_hand))))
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
        """(cursor, song id) of what comes next."""
        playing_list = self.playing_list
        if not playing_list or not (size := len(playing_list.order)):
            return []
        first = playing_list.cursor + 1
        end_of_round = (max(playing_list.cursor, 0) // size + 1) * size
        end = min(first + count, end_of_round if self.repeat is Repeat.OFF else first + size)
        return [(cursor, self.song_at(playing_list, cursor)) for cursor in range(first, end)]

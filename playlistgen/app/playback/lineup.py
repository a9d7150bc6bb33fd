"""What follows the playing song: one answer for a full play, and one for a skip."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from playlistgen.app.playback.play_queue import PlayQueue
from playlistgen.app.stations import Station, reason_for
from playlistgen.domain import Listen, Song

UP_NEXT = 12
_LIST_SHOWN = 50
# So that a stretch of offline songs in a list does not look like its end.
_LIST_SEARCHED = 2000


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


def station_entries(
    station: Station, count: int, supposing: Listen | None, avoid_ids: Sequence[int], lead_in: Sequence[int] = ()
) -> list[LineupEntry]:
    picker = station.picker(supposing, lead_in)
    picks = picker.picks(count, avoid_ids)
    songs = {song.id: song for song in station.library.songs_by_id(pick.song_id for pick in picks)}
    return [
        LineupEntry(
            songs[p.song_id],
            Origin.STATION,
            why=reason_for(station, picker.taste, p),
        )
        for p in picks
        if p.song_id in songs
    ]


def queued_entries(station: Station, queue: PlayQueue) -> list[LineupEntry]:
    songs = {song.id: song for song in station.library.songs_by_id(queue.by_hand)}
    return [LineupEntry(songs[id_], Origin.QUEUE, place) for place, id_ in enumerate(queue.by_hand) if id_ in songs]


def list_entries(station: Station, queue: PlayQueue) -> list[LineupEntry]:
    banned = station.library.banned() if queue.running else set()
    for count in (_LIST_SHOWN, _LIST_SEARCHED):
        ahead = [(cursor, id_) for cursor, id_ in queue.list_ahead(count) if id_ not in banned]
        songs = {song.id: song for song in station.library.songs_by_id(id_ for _, id_ in ahead) if song.playable}
        if entries := [LineupEntry(songs[id_], Origin.LIST, cursor) for cursor, id_ in ahead if id_ in songs]:
            return entries[:_LIST_SHOWN]
    return []


@dataclass(frozen=True)
class Lineup:
    queued: tuple[LineupEntry, ...] = ()
    later: tuple[LineupEntry, ...] = ()  # from the list or the station, supposing a full play
    if_skipped: LineupEntry | None = None  # when that differs

    @property
    def after_play(self) -> LineupEntry | None:
        return next((entry for entry in (*self.queued, *self.later) if entry.song.playable), None)

    @property
    def after_skip(self) -> LineupEntry | None:
        return self.if_skipped or self.after_play


def line_up(
    station: Station, queue: PlayQueue, endings: tuple[Listen, Listen] | None, just_heard: Sequence[int]
) -> Lineup:
    """`endings` are the playing listen as a full play and as a skip."""
    lineup = Lineup(tuple(queued_entries(station, queue)), tuple(list_entries(station, queue)))
    if lineup.later or (queue.running and not queue.carry_on):
        return lineup
    avoid = [*just_heard, *queue.by_hand]
    played, skipped = endings or (None, None)
    later = station_entries(station, UP_NEXT, played, avoid, queue.lead_in)
    other = station_entries(station, 1, skipped, avoid, queue.lead_in) if skipped and not lineup.after_play else []
    return replace(lineup, later=tuple(later), if_skipped=next(iter(other), None))

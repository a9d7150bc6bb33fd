"""What follows the playing song: one answer for a full play, and one for a skip. Movements of a work stay together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playlistgen.app.library.library import Library
from playlistgen.app.playback.listen_log import Playing
from playlistgen.app.playback.play_queue import LineupEntry, Origin, PlayQueue
from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.labels import ListenEnd
from playlistgen.app.stations.outlook import UP_NEXT
from playlistgen.app.stations.station import Station
from playlistgen.domain import Ending, Song

_LIST_SHOWN = 50
# So that a stretch of offline songs in a list does not look like its end.
_LIST_SEARCHED = 2000

WHOLE_WORKS = "whole works"  # a setting


def _by_id(library: Library, song_ids: Sequence[int]) -> dict[int, Song]:
    """A song whose file has gone since it was lined up gives way to its copy."""
    shown = dict(zip(song_ids, library.store.songs.shown(song_ids), strict=True))
    songs = {song.id: song for song in library.songs_by_id(shown.values())}
    return {id_: replace(songs[now], id=id_) for id_, now in shown.items() if now in songs}


def _queued_entries(library: Library, queue: PlayQueue) -> list[LineupEntry]:
    songs = _by_id(library, queue.by_hand)
    return [LineupEntry(songs[id_], Origin.QUEUE, place) for place, id_ in enumerate(queue.by_hand) if id_ in songs]


def _list_entries(library: Library, queue: PlayQueue) -> list[LineupEntry]:
    banned = library.banned() | queue.dropped if queue.playing_list else set()
    for count in (_LIST_SHOWN, _LIST_SEARCHED):
        ahead = [(cursor, id_) for cursor, id_ in queue.list_ahead(count) if id_ not in banned]
        songs = {id_: song for id_, song in _by_id(library, [id_ for _, id_ in ahead]).items() if song.playable}
        if entries := [LineupEntry(songs[id_], Origin.LIST, cursor) for cursor, id_ in ahead if id_ in songs]:
            return entries[:_LIST_SHOWN]
    return []


@dataclass(frozen=True)
class Lineup:
    queued: tuple[LineupEntry, ...] = ()
    later: tuple[LineupEntry, ...] = ()  # from the list or the station, supposing a full play
    if_skipped: LineupEntry | None = None  # when that differs
    aim: str = ""  # what the station is going for
    little_left: bool = False
    steers: frozenset[Steer] = frozenset()
    wishes: tuple[str, ...] = ()  # of this sitting

    @property
    def after_play(self) -> LineupEntry | None:
        return next((entry for entry in (*self.queued, *self.later) if entry.song.playable), None)

    @property
    def after_skip(self) -> LineupEntry | None:
        return self.if_skipped or self.after_play


def chosen_lineup(library: Library, queue: PlayQueue) -> Lineup:
    """What the listener has lined up: the queue, and the rest of the playing list."""
    queued, listed = _queued_entries(library, queue), _list_entries(library, queue)
    first = [entry for entry in queued if entry.cursor < queue.coming_first or not listed]
    return Lineup(tuple(first), (*listed, *queued[len(first) :]))


def station_entries(picks: Sequence[tuple[Song, str]]) -> tuple[LineupEntry, ...]:
    return tuple(LineupEntry(song, Origin.STATION, why=why) for song, why in picks)


def with_station_picks(
    lineup: Lineup, station: Station, current: Playing | None, queue: PlayQueue, just_heard: Sequence[int]
) -> Lineup:
    """The station picks twice: supposing that the playing song is heard out, and supposing that it is skipped."""
    played = skipped = None
    if current and current.under_way and current.listen_id and current.station.id == station.id:
        heard_out = ListenEnd(
            Ending.FINISHED, current.song.duration, attended=current.attended, resumed=current.resumed
        )
        played = station.if_ended(current.listen_id, heard_out)
        skipped = station.if_ended(current.listen_id, ListenEnd(Ending.NEXT, 0.0, resumed=current.resumed))
    avoid = [*just_heard, *queue.by_hand, *queue.dropped]
    outlook = station.outlook(UP_NEXT, played, avoid, queue.lead_in)
    if_skipped = station.outlook(1, skipped, avoid, queue.lead_in).picks if skipped and not lineup.after_play else []
    return Lineup(
        lineup.queued,
        station_entries(outlook.picks),
        next(iter(station_entries(if_skipped)), None),
        outlook.aim,
        outlook.little_left,
        outlook.steers,
        outlook.wishes,
    )


def works_among(library: Library, song_ids: Sequence[int]) -> list[list[int]]:
    """Empty unless the listener wants works whole."""
    return library.store.finder.works(song_ids) if library.preference(WHOLE_WORKS, False) else []


def with_whole_works(library: Library, lineup: Lineup, playing: Song | None) -> Lineup:
    """A station's pick brings its work from the first movement on, and a skip leaves the work."""
    picks = [*lineup.later, *filter(None, [lineup.if_skipped])]
    works = works_among(
        library, [song.id for song in (playing, *(entry.song for entry in picks)) if song and song.work]
    )
    work_of = {id_: work for work in works for id_ in work}
    banned = library.banned() if works else set()

    def movements(song_ids: Sequence[int], why: str) -> list[LineupEntry]:
        songs = library.songs_by_id(id_ for id_ in song_ids if id_ not in banned)
        return [
            LineupEntry(song, Origin.STATION, why=why or f"The work goes on: {song.work}")
            for song in songs
            if song.playable
        ]

    present = work_of.get(playing.id, []) if playing else []
    rest = movements(present[present.index(playing.id) + 1 :], "") if playing and present else []
    later: dict[int, LineupEntry] = {}
    for pick in lineup.later:
        if pick.song.id not in present:
            whole = movements(work_of[pick.song.id], pick.why) if pick.song.id in work_of else [pick]
            later |= {entry.song.id: entry for entry in whole if entry.song.id not in later}
    skipped = lineup.if_skipped
    if skipped and skipped.song.id in work_of:
        skipped = (
            None if skipped.song.id in present else next(iter(movements(work_of[skipped.song.id], skipped.why)), None)
        )
    if rest and not skipped and not lineup.queued:
        skipped = next(iter(later.values()), None)
    return replace(lineup, later=(*rest, *later.values()) or lineup.later, if_skipped=skipped) if works else lineup

"""Playing the movements of a classical work together."""

from collections.abc import Sequence
from dataclasses import replace

from playlistgen.app.library import Library
from playlistgen.app.playback.lineup import Lineup
from playlistgen.app.playback.play_queue import LineupEntry, Origin
from playlistgen.domain import Song

WHOLE_WORKS = "whole works"  # a setting


def works_among(library: Library, song_ids: Sequence[int]) -> list[list[int]]:
    """None unless the listener wants works whole."""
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

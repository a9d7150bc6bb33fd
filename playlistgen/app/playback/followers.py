"""Telling the player which songs it may start by itself, and how to join them."""

from weakref import WeakKeyDictionary

from playlistgen.app.playback.controls import SleepTimer
from playlistgen.app.playback.lineup import Lineup
from playlistgen.app.playback.listen_log import Playing
from playlistgen.app.playback.play_queue import LineupEntry, Origin, PlayQueue, Repeat
from playlistgen.app.playback.tracks import new_hearing, track_of
from playlistgen.audio.playback.player import Follower, Hearing, Player
from playlistgen.store import Store

# The player works seconds ahead, so after a very short track it must know the next one already.
_ENOUGH_SECONDS = 5.0
_MOST_FOLLOWERS = 12


def _crossfades(entry: LineupEntry, following: LineupEntry, queue: PlayQueue) -> bool:
    """In stations and shuffle, and never within an album that is played in order."""
    song, next_song = entry.song, following.song
    next_track = song.track is not None and next_song.track == song.track + 1
    in_order = next_song.shares_album_with(song) and (next_track or following.origin is Origin.QUEUE)
    return not in_order and song.id != next_song.id and (queue.shuffle or queue.playing_list is None)


class Followers:
    def __init__(self, store: Store, player: Player) -> None:
        self._store = store
        self._player = player
        # The player may hold on to one from an earlier plan.
        self._entries = WeakKeyDictionary[Hearing, LineupEntry]()

    def entry_of(self, hearing: Hearing | None) -> LineupEntry | None:
        return self._entries.get(hearing) if hearing else None

    def prepare(self, current: Playing, lineup: Lineup, queue: PlayQueue, crossfade: int, sleep: SleepTimer) -> None:
        repeating = queue.repeat is Repeat.ONE
        entries = [current.entry.as_chosen()] if repeating else [*lineup.queued, *lineup.later]
        entries = [entry for entry in entries if entry.song.playable][:_MOST_FOLLOWERS]
        followers: list[Follower] = []
        before = current.entry
        for entry in entries:
            if sleep.falls_between(before.song, entry.song):
                break
            hearing = new_hearing(self._store, entry.song, from_start=repeating)
            self._entries[hearing] = entry
            overlap = crossfade if _crossfades(before, entry, queue) else 0
            followers.append(Follower(hearing, overlap, suggested=entry.origin is Origin.STATION))
            before = entry
            if entry.origin is Origin.STATION or not 0 < entry.song.duration < _ENOUGH_SECONDS:
                break
        if_skipped = lineup.after_skip
        self._player.prepare(current.hearing, followers, track_of(self._store, if_skipped.song) if if_skipped else None)
        self._player.fade_out(current.hearing if sleep.after and not followers else sleep.deadline)

"""What each thing that the listener does plays and teaches. There is no thread and no libVLC here.

Whatever fails, `controls.current` is what is on the player: the two change together, in `_start` and `_stop_player`.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from playlistgen.app.library.library import Library
from playlistgen.app.playback.controls import Controls, SleepTimer
from playlistgen.app.playback.followers import Followers
from playlistgen.app.playback.lineup import (
    Lineup,
    chosen_lineup,
    station_entries,
    with_station_picks,
    with_whole_works,
    works_among,
)
from playlistgen.app.playback.listen_log import ListenLog, Playing
from playlistgen.app.playback.play_queue import LineupEntry, Origin, PlayQueue, Repeat
from playlistgen.app.playback.state import PlayState, Resume, ResumePoint
from playlistgen.app.playback.tracks import leave_bookmark, new_hearing, note_unplayable, track_of
from playlistgen.app.stations.guests import NOTHING_LEARNED, guests_present
from playlistgen.app.stations.labels import ListenEnd
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.steering import why_no_songs
from playlistgen.audio.playback.player import Hearing, Player
from playlistgen.domain import Ending, Label, ListenSource, Occasion, Song, StorageError, is_full_play

TAKE_BACK_SECONDS = 10.0
RESTART_AFTER_SECONDS = 4.0
_THE_END_SECONDS = 5.0
_MOST_FAILURES_IN_A_ROW = 5
_REMEMBERED = 50
_NOT_REPEATED = 10
_LONGEST_ALBUM = 200


def _seed_entry(seed: Song) -> LineupEntry:
    return LineupEntry(seed, Origin.CHOSEN, first_source=ListenSource.STATION)


class PlaybackRules:
    """One thread at a time may use it, but any may call the controls. Commands are followed by `plan`."""

    def __init__(self, library: Library, player: Player, notify: Callable[[str], None]) -> None:
        self._library = library
        self._store = library.store
        self._player = player
        self._notify = notify
        self._resume = Resume(library)
        self._log = ListenLog(library, notify)
        self._station = Station.my_mix(library)
        self._past: deque[Playing] = deque(maxlen=_REMEMBERED)
        self._lineup = Lineup()
        self._lineup_is_fresh = False
        self._followers = Followers(self._store, player)
        self._failures = 0
        self._sound_worked = False
        self.queue = PlayQueue()
        self.sleep = SleepTimer()
        self.controls = Controls(player, self._resume.output())

    def play_station(self, station: Station, first: Song | None = None) -> None:
        """A new station opens with its seed. If `first` is playing already, it goes on, in the new station."""
        if not first and not station.history(1):
            first = next(iter(self._playable_seeds(station)), None)
        current = self.controls.current
        playing_id = current.song.id if current and current.under_way else None
        self._end(Ending.OTHER_SONG)
        self._station = station
        self.queue.playing_list = None
        self.queue.lead_in, self.queue.dropped = [], set()
        self._lineup = Lineup()
        if not first:
            self._start_or_stop(next(iter(self._line_up().later), None))
            return
        self._start(_seed_entry(first), current.hearing if current and first.id == playing_id else None)
        self.controls.resume()

    def play_list(self, title: str, song_ids: Sequence[int], first: int | None = None) -> None:
        if not song_ids:
            return
        chosen = None if first is None else self._library.song(song_ids[first])
        self._end(Ending.OTHER_SONG)
        self._station = Station.my_mix(self._library)
        albums = {song.album for song in self._library.songs_by_id(song_ids[:_LONGEST_ALBUM])}
        self.queue.start_list(title, song_ids, first, is_album=len(albums) == 1 and all(albums))
        self._lineup = Lineup()
        if chosen:  # even one that failed before: the listener asked for it
            ((cursor, _),) = self.queue.list_ahead(1)
            self._start(LineupEntry(chosen, Origin.LIST, cursor))
        else:
            self._start_or_stop(next(iter(self._line_up().later), None))

    def jump_to(self, entry: LineupEntry) -> None:
        self._library.song(entry.song.id)  # refuses one that has been removed
        self._end(Ending.OTHER_SONG)
        self._start(entry)

    def play(self) -> None:
        """Starts what is cued, or else what comes next."""
        if self.controls.current is None:
            if self.queue.by_hand and not self.queue.playing_list:
                self.queue.start_list("Queue", [], None)
            self._start_or_stop(self._line_up().after_play)
        elif not self.controls.current.under_way:
            cued = self.controls.current
            self._start(cued.entry.as_chosen(), cued.hearing, is_on=False, resumed=cued.resumed)

    def stop(self) -> None:
        current = self.controls.current
        self._end(Ending.STOPPED)
        if current:
            self._cue(current.entry)

    def skip(self) -> None:
        current = self.controls.current
        heard_out = current and is_full_play(current.hearing.heard, current.song.duration)
        self._move_on(Ending.NEXT, self._lineup.after_play if heard_out else self._lineup.after_skip)

    def pass_over(self) -> None:
        """Moves on without a label."""
        self._move_on(Ending.NOT_NOW, self._lineup.after_play)

    def like(self) -> None:
        """Likes the song, or takes the like back."""
        if current := self.controls.current:
            current.attended = True
            if guests_present(self._library):
                self._notify(NOTHING_LEARNED)
            elif current.station.verdict(current.song) is Label.LIKED:
                current.station.withdraw_verdict(current.song)
            else:
                self._judge(current, Label.LIKED)

    def dislike(self) -> None:
        if current := self.controls.current:
            if current.under_way:
                current.dislike_to_store = True
                self._log.note(current)
            else:
                self._judge(current, Label.DISLIKED)
            self._move_on(Ending.NEXT, self._lineup.after_skip)
            if guests_present(self._library):
                self._notify(NOTHING_LEARNED)

    def previous(self) -> None:
        """Takes back a skip just made, restarts a song that is well under way, or goes back one song."""
        current = self.controls.current
        while self._past and not self._still_listed(self._past[-1].entry):
            self._past.pop()
        last = self._past[-1] if self._past else None
        regretted = bool(last and last.skipped_at and time.monotonic() - last.skipped_at < TAKE_BACK_SECONDS)
        playing_list = self.queue.playing_list
        if current and not regretted and current.hearing.position > RESTART_AFTER_SECONDS:
            self.controls.seek(0)
        elif last and (regretted or last.playing_list is playing_list):
            self._go_back_to(last, take_back=regretted)
        elif playing_list and playing_list.cursor > 0:
            self._leave_for_earlier()
            cursor = playing_list.cursor - 1
            song = self._library.song(self.queue.song_at(playing_list, cursor))
            self._start(LineupEntry(song, Origin.LIST, cursor))
        else:
            self.controls.seek(0)

    def on_end(self, hearing: Hearing, follower: Hearing | None) -> None:
        """The player has come to the end of `hearing`, and has started `follower`."""
        current = self.controls.current
        if current is None or current.hearing is not hearing:
            return  # the listener moved on first
        following = self._followers.entry_of(follower)
        paused_at_the_last_moment = self.controls.paused
        self._end(Ending.FAILED if hearing.problem else Ending.FINISHED)
        if self.sleep.after and not hearing.problem and not follower and self._sleep_after(current):
            return
        self._failures = self._failures + 1 if hearing.problem else 0
        if hearing.problem:
            self._notify(note_unplayable(self._store, current.song, hearing))
        if self._failures >= _MOST_FAILURES_IN_A_ROW:
            self._failures = 0
            self._notify(f"Stopped, because {_MOST_FAILURES_IN_A_ROW} songs in a row could not be played.")
            self._stop_player()
        elif following and self._still_listed(following):
            self._start(following, follower, attended=False)
        elif self.queue.repeat is Repeat.ONE and not hearing.problem and self._still_listed(current.entry):
            self._start(current.entry.as_chosen(), attended=False)
        else:
            self._start_or_stop(self._line_up().after_play, attended=False)
        if paused_at_the_last_moment:
            self.controls.pause(True)

    def sleep_if_due(self) -> None:
        """The song keeps its place for the morning."""
        if self.sleep.seconds_left == 0:
            if (current := self.controls.current) and current.under_way:
                self._end(Ending.STOPPED)
                self._cue(current.entry, current.hearing.position)
            self.sleep = SleepTimer()

    def distrust_lineup(self) -> None:
        """Until the next `plan`, since something has changed that may alter what comes next."""
        self._lineup_is_fresh = False

    def leave_deleted_station(self) -> None:
        """My mix takes over the playing song."""
        if not self._station.exists:
            self._station = Station.my_mix(self._library)
            self._lineup_is_fresh = False
            if (current := self.controls.current) and current.under_way and not current.station.exists:
                self._start(current.entry.as_chosen(), current.hearing)

    def plan(self) -> None:
        """Stores the listens, retrains, and has the player open what follows a full play and a skip."""
        self.leave_deleted_station()
        self._lineup = self._line_up()
        self._lineup_is_fresh = True
        if (current := self.controls.current) and current.under_way:
            self._followers.prepare(current, self._lineup, self.queue, self.controls.output.crossfade, self.sleep)

    def mend_after_failure(self) -> None:
        """A song whose listen was ended by the command that failed must not play on."""
        if (current := self.controls.current) and current.end:
            self._stop_player()
            self.controls.current = replace(current, started_at=None, end=None, listen_id=None, skipped_at=None)

    def state(self) -> PlayState:
        current = self.controls.current
        queue = self.queue
        return PlayState(
            entry=self._as_listed_now(current.entry) if current else None,
            stopped=not (current and (current.under_way or current.hearing.position)),
            liked=bool(current and current.station.verdict(current.song) is Label.LIKED),
            station_id=self._station.id,
            source=queue.playing_list.title if queue.playing_list else self._station.name,
            in_list=queue.playing_list is not None,
            lineup=self._lineup,
            shuffle=queue.shuffle,
            repeat=queue.repeat,
            carry_on=queue.carry_on,
            sleep=self.sleep,
        )

    def save(self) -> None:
        """Stores the listens and the position, so that a crash loses little."""
        self._log.flush()
        up_next = [(entry.song.id, entry.why) for entry in self._lineup.later if entry.origin is Origin.STATION]
        point = ResumePoint(self._station.id, up_next=up_next)
        if current := self.controls.current:
            hearing = current.hearing
            counted = current.resumed or bool(current.end and is_full_play(hearing.heard, current.song.duration))
            song = (current.song.id, hearing.position, hearing.heard)
            point = ResumePoint(self._station.id, *song, up_next, counted, current.entry.source)
            if current.under_way:
                leave_bookmark(self._store, current.song, hearing.position)
        self._resume.save(point, self.queue, self.controls.output)

    def restore(self) -> None:
        """Cues what was playing, and shows Up next as it was, since the first retraining takes a while."""
        point, self.queue = self._resume.load()
        self.queue.works_among = partial(works_among, self._library)
        if (station := Station(self._library, point.station_id)).exists:
            self._station = station
        for song in self._library.songs_by_id([point.song_id] if point.song_id else []):
            heard = 0.0 if point.counted else point.heard
            self._cue(
                LineupEntry(song, Origin.CHOSEN, first_source=ListenSource(point.source)),
                point.position,
                heard,
                point.counted,
            )
        reasons = dict(point.up_next)
        picks = [(song, reasons[song.id]) for song in self._library.songs_by_id(reasons) if song.id in reasons]
        lineup = chosen_lineup(self._library, self.queue)
        self._lineup = replace(lineup, later=lineup.later or station_entries(picks))

    def quit(self) -> None:
        self._end(Ending.QUIT)
        self.save()

    def _sleep_after(self, ended: Playing) -> bool:
        """If the sleep timer falls here, it cues what comes next."""
        following = self._line_up().after_play
        if not self.sleep.falls_between(ended.song, following.song if following else None):
            return False
        self.sleep = SleepTimer()
        self._stop_player()
        if following:
            self.queue.take(following)
            self._cue(following)
        return True

    def _line_up(self) -> Lineup:
        self.store_listens()
        queue = self.queue
        lineup = chosen_lineup(self._library, queue)
        if lineup.later or (queue.playing_list and not queue.carry_on):
            return lineup
        current = self.controls.current
        just_heard = [playing.song.id for playing in (*self._past, current) if playing]
        lineup = with_station_picks(lineup, self._station, current, queue, just_heard[-_NOT_REPEATED:])
        going_on = current and not queue.playing_list and not current.skipped_at
        return with_whole_works(self._library, lineup, current.song if current and going_on else None)

    def store_listens(self) -> None:
        """Music must go on while the library cannot be written. `save` tries again, and reports it."""
        with suppress(StorageError):
            self._log.flush()

    def _judge(self, playing: Playing, label: Label) -> None:
        self._log.flush()
        occasion = Occasion.PLAYING if playing.listen_id else Occasion.MARKED
        playing.station.judge(playing.song, label, occasion, playing.listen_id)

    def _as_listed_now(self, entry: LineupEntry) -> LineupEntry:
        """Its tags may have been corrected since it started."""
        return next((replace(entry, song=song) for song in self._library.songs_by_id([entry.song.id])), entry)

    def _still_listed(self, entry: LineupEntry) -> bool:
        return bool(self._library.songs_by_id([entry.song.id]))

    def _playable_seeds(self, station: Station) -> list[Song]:
        resting = self._library.resting()
        return [seed for seed in station.seeds if seed.playable and seed.id not in resting]

    def _move_on(self, ending: Ending, successor: LineupEntry | None) -> None:
        """`successor` was worked out ahead, so it sounds at once unless something has changed since."""
        self.controls.touch()
        self._end(ending)
        if not (successor and self.controls.current and self._lineup_is_fresh and self._still_listed(successor)):
            successor = self._line_up().after_play
        self._start_or_stop(successor)

    def _leave_for_earlier(self) -> None:
        """Ends the playing song, and puts it back where it came from."""
        if current := self.controls.current:
            self._end(Ending.PREVIOUS)
            self._past.pop()
            if current.entry.origin is Origin.QUEUE:
                self.queue.add([current.song.id], 0)

    def _go_back_to(self, last: Playing, take_back: bool) -> None:
        left = self.controls.current
        self._leave_for_earlier()
        self._past.pop()
        if take_back and last.end:
            last.skip_to_take_back = True
            self._log.note(last)
        playing_list = self.queue.playing_list
        in_list = last.entry.origin is Origin.LIST and last.playing_list is playing_list
        if not in_list and left and left.entry.origin is Origin.LIST and playing_list:
            playing_list.cursor -= 1
        self._start(last.entry if in_list else last.entry.as_chosen())

    def _start_or_stop(self, entry: LineupEntry | None, attended: bool = True) -> None:
        if entry is None and self._library.welcome_back():
            entry = self._line_up().after_play
        if entry is None and not self.queue.playing_list:
            entry = self._last_resort()
        if entry:
            self._start(entry, attended=attended)
        else:
            self.queue.playing_list = None
            self._stop_player()

    def _last_resort(self) -> LineupEntry | None:
        """In a tiny library the seeds may be all that is left to play."""
        last_id = self._past[-1].song.id if self._past else None
        allowed = set(self._library.song_ids(self._station.options.search)) - {last_id}
        for seed in self._playable_seeds(self._station):
            if seed.id in allowed and self._station.verdict(seed) is not Label.DISLIKED:
                return _seed_entry(seed)
        self._notify(why_no_songs(self._station) or f"{self._station.name} has nothing left to play.")
        return None

    def _start(
        self,
        entry: LineupEntry,
        hearing: Hearing | None = None,
        attended: bool = True,
        is_on: bool = True,
        resumed: bool = False,
    ) -> None:
        """Without a `hearing` the song starts afresh. `is_on` says whether the player has the given one already."""
        if hearing is None or not is_on:
            hearing = hearing or new_hearing(self._store, entry.song)
            self.controls.put_on(hearing)
        self.queue.take(entry)
        started_at = self._library.now()
        playing = Playing(
            entry, self._taught_by(entry), self.queue.playing_list, hearing, started_at, attended, resumed
        )
        self.controls.take_up(playing)
        self._log.note(playing)
        later = tuple(other for other in self._lineup.later if other.song.id != entry.song.id)
        self._lineup = replace(self._lineup, queued=(), later=later, if_skipped=None)

    def _taught_by(self, entry: LineupEntry) -> Station:
        """A song that the listener put on does not steer the playing station."""
        return self._station if entry.source is ListenSource.STATION else Station.my_mix(self._library)

    def _stop_player(self) -> None:
        self._player.stop()
        self.controls.current = None

    def _cue(self, entry: LineupEntry, position: float = 0.0, heard: float = 0.0, resumed: bool = False) -> None:
        hearing = Hearing(track_of(self._store, entry.song), position, heard)
        self._player.stop()
        self.controls.take_up(Playing(entry, self._taught_by(entry), self.queue.playing_list, hearing, resumed=resumed))

    def _end(self, ending: Ending) -> None:
        """Ends the listen. The song stays on the player until it is replaced or stopped."""
        current = self.controls.current
        if current is None or current.end:
            return
        self._past.append(current)
        if ending is Ending.NEXT:
            current.skipped_at = time.monotonic()
        if not current.under_way:
            return
        hearing = current.hearing
        # A skip can come before the player has reported any sound; then the last song is the best evidence.
        if hearing.heard or hearing.position >= 1 or hearing.problem:
            self._sound_worked = hearing.audible
        # A song that was sent to its end was not skipped.
        duration = current.song.duration
        at_its_end = hearing.position > duration - _THE_END_SECONDS and is_full_play(hearing.position, duration)
        audible = self._sound_worked and self.controls.audible
        asleep = bool(self.sleep) and ending in (Ending.FINISHED, Ending.STOPPED)
        current.end = ListenEnd(ending, hearing.heard, audible, current.attended, at_its_end, current.resumed, asleep)
        self._log.note(current)

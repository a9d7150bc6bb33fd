"""Plays stations, lists and the queue, and turns what the listener does into labels.

One thread does everything that touches the library, so retraining never holds up the window. Pause, seek and
volume go straight to the player, so they never wait for retraining either.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from playlistgen.app.library import Library
from playlistgen.app.playback.current_song import CurrentSong
from playlistgen.app.playback.lineup import Lineup, LineupEntry, Origin, line_up
from playlistgen.app.playback.play_queue import PlayQueue, Repeat
from playlistgen.app.playback.play_state import PlayState
from playlistgen.app.playback.resume import Resume, ResumePoint
from playlistgen.app.playback.tracks import leave_bookmark, new_hearing, track_of
from playlistgen.app.stations import Station
from playlistgen.audio.playback import Hearing, VlcPlayer
from playlistgen.domain import FULL_PLAY_SHARE, Ending, Label, PlaylistgenError, Song, rearranged

TAKE_BACK_SECONDS = 10.0
RESTART_AFTER_SECONDS = 4.0
_MOST_FAILURES_IN_A_ROW = 5
_REMEMBERED = 50
_LEAD_IN = 5
NO_OUTPUT = "No sound can be played: there is no audio device. Connect one and press Play."

Arguments = ParamSpec("Arguments")


def _queued(
    method: Callable[Concatenate["Jukebox", Arguments], None],
) -> Callable[Concatenate["Jukebox", Arguments], None]:
    """Runs the method on the jukebox's thread, then shows and replans."""

    @wraps(method)
    def post(self: "Jukebox", /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        def run() -> None:
            method(self, *arguments, **keywords)
            self._changed()

        self._post(run)

    return post


class Jukebox:
    """`on_state` and `on_notice` may be called on any thread."""

    def __init__(
        self,
        library: Library,
        on_state: Callable[[PlayState], None] = lambda state: None,
        on_notice: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._library = library
        self._store = library.store
        self._on_state = on_state
        self._on_notice = on_notice
        self._player = VlcPlayer(self._ended)
        self._thread = ThreadPoolExecutor(1, "jukebox")
        self._resume = Resume(library)
        self._station = Station.my_mix(library)
        self._queue = PlayQueue()
        self._turn: CurrentSong | None = None
        self._past: deque[CurrentSong] = deque(maxlen=_REMEMBERED)
        self._lineup = Lineup()
        self._lineup_is_fresh = False
        self._followers: dict[Hearing, LineupEntry] = {}
        self._changes = 0
        self._paused = self._holding = False
        self._output = self._resume.output()
        self._player.set_output(self._output)
        self._failures = 0
        self._sound_worked = False
        self._closed = False
        self.state = PlayState(output=self._output)
        self._restore()

    # What the listener can do.

    @_queued
    def play_station(self, station: Station, first: Song | None = None) -> None:
        """A new station opens with its seed. If `first` is playing already, it goes on, in the new station."""
        if not first and not station.history(1):
            resting = self._library.resting()
            first = next((seed for seed in station.seeds if seed.playable and seed.id not in resting), None)
        turn = self._turn
        self._end(Ending.OTHER_SONG)
        self._station = station
        self._queue.running = None
        self._queue.lead_in = []
        if first and turn and turn.listen and turn.entry.song.id == first.id:
            self._start(LineupEntry(first, Origin.CHOSEN), turn.hearing)
            self.pause(False)
        elif first:
            self._start(LineupEntry(first, Origin.CHOSEN))
        else:
            self._start_or_stop(next(iter(self._line_up().later), None))

    @_queued
    def play_list(self, title: str, song_ids: Sequence[int], first: int | None = None) -> None:
        if song_ids:
            self._end(Ending.OTHER_SONG)
            self._station = Station.my_mix(self._library)
            self._queue.run(title, song_ids, first)
            if first is None:
                self._start_or_stop(next(iter(self._line_up().later), None))
            else:  # even one that failed before: the listener asked for it
                ((cursor, song_id),) = self._queue.list_ahead(1)
                self._start(LineupEntry(self._library.song(song_id), Origin.LIST, cursor))

    @_queued
    def jump_to(self, entry: LineupEntry) -> None:
        """Plays something from Up next now."""
        self._end(Ending.OTHER_SONG)
        self._start(entry)

    def play_now(self, song: Song) -> None:
        """Plays one song, and then goes on as before."""
        self.jump_to(LineupEntry(song, Origin.CHOSEN))

    def toggle(self) -> None:
        self.pause(self.state.playing)

    def pause(self, paused: bool) -> None:
        self.touch()
        if (turn := self._turn) and turn.listen:
            self._paused = paused
            self._player.pause(paused)
            self._show(playing=not paused)
            self._post(self._publish)
        elif not paused:
            self._play_what_is_cued()

    @_queued
    def _play_what_is_cued(self) -> None:
        if self._turn is None:
            if self._queue.by_hand and not self._queue.running:
                self._queue.run("Queue", [], None)
            self._start_or_stop(self._line_up().after_play)
        elif self._turn.listen is None:
            self._put_on(cued := self._turn.hearing)
            self._start(replace(self._turn.entry, origin=Origin.CHOSEN), cued)

    @_queued
    def stop(self) -> None:
        if turn := self._turn:
            self._end(Ending.STOPPED)
            self._cue(turn.entry, 0.0)

    @_queued
    def skip(self, keep_paused: bool = False) -> None:
        with self._staying_silent(keep_paused):
            self._move_on(Ending.NEXT)

    @_queued
    def previous(self, keep_paused: bool = False) -> None:
        with self._staying_silent(keep_paused):
            self._go_back()

    def _go_back(self) -> None:
        last = self._past[-1] if self._past else None
        regretted = last and last.skipped_at and time.monotonic() - last.skipped_at < TAKE_BACK_SECONDS
        if self._turn and not regretted and self.position > RESTART_AFTER_SECONDS:
            self.seek(0)
        elif last and (regretted or last.running is self._queue.running):
            self._go_back_to(last, take_back=bool(regretted))
        elif (running := self._queue.running) and running.cursor > 0:
            self._leave_for_earlier()
            song = self._library.song(running.song_ids[running.order[running.cursor - 1]])
            self._start(LineupEntry(song, Origin.LIST, running.cursor - 1))
        else:
            self.seek(0)

    @_queued
    def like(self) -> None:
        """Likes the song, or takes the like back."""
        if turn := self._turn:
            turn.attended = True
            if turn.station.verdict(turn.entry.song) is Label.LIKED:
                turn.station.withdraw_verdict(turn.entry.song)
            else:
                turn.judge(Label.LIKED)

    @_queued
    def dislike(self) -> None:
        if turn := self._turn:
            turn.judge(Label.DISLIKED)
            self._move_on(Ending.NEXT)

    @_queued
    def pass_over(self) -> None:
        """Moves on without a label."""
        self._move_on(Ending.NOT_NOW)

    @property
    def position(self) -> float:
        turn = self._turn
        return turn.hearing.position if turn else 0.0

    def seek(self, position: float) -> None:
        self.touch()
        if turn := self._turn:
            turn.hearing.position = position = max(0.0, min(position, turn.entry.song.duration))
            self._player.seek(position)
            self._show(jumps=self.state.jumps + 1)

    def set_output(self, **changes: Any) -> None:
        """Changes fields of `state.output`."""
        self.touch()
        self._output = replace(self._output, **changes)
        self._player.set_output(self._output)
        self._show(output=self._output)

    def touch(self) -> None:
        """A sign that somebody is there, which ends an unattended run."""
        if turn := self._turn:
            turn.attended = True

    @_queued
    def enqueue(self, song_ids: Sequence[int], at: int | None = None) -> None:
        at = len(self._queue.by_hand) if at is None else at
        self._queue.by_hand[at:at] = song_ids

    @_queued
    def dequeue(self, places: Sequence[int]) -> None:
        gone = set(places)
        self._queue.by_hand = [id_ for place, id_ in enumerate(self._queue.by_hand) if place not in gone]

    @_queued
    def rearrange_queue(self, places: Sequence[int], before: int) -> None:
        self._queue.by_hand = rearranged(self._queue.by_hand, places, before)

    @_queued
    def set_order(
        self, shuffle: bool | None = None, repeat: Repeat | None = None, carry_on: bool | None = None
    ) -> None:
        if shuffle is not None:
            self._queue.set_shuffle(shuffle)
        self._queue.repeat = repeat or self._queue.repeat
        self._queue.carry_on = self._queue.carry_on if carry_on is None else carry_on

    @_queued
    def refresh(self) -> None:
        """Call it when the library has changed in a way that may alter what comes next."""
        if not self._station.exists:
            self._station = Station.my_mix(self._library)
            if (turn := self._turn) and turn.listen:
                self._start(replace(turn.entry, origin=Origin.CHOSEN), turn.hearing)

    def save(self) -> None:
        """Stores the position, so that a crash loses little of it."""
        self._post(self._save)

    def wait(self) -> None:
        """Returns when everything asked for so far is done and planned."""
        for _ in range(2):
            self._thread.submit(lambda: None).result()

    def close(self) -> None:
        self._player.pause(True)
        self._post(self._quit)
        self._thread.shutdown()
        self._player.close()

    # Everything below runs on the jukebox's thread.

    @contextmanager
    def _staying_silent(self, wanted: bool) -> Iterator[None]:
        self._holding = wanted and not self.state.playing
        try:
            yield
        finally:
            self._holding = False

    def _put_on(self, hearing: Hearing) -> None:
        self._paused = self._holding
        self._player.play(hearing, self._paused)

    def _post(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                if not self._closed:
                    work()
            except PlaylistgenError as error:
                self._on_notice(str(error))
            except Exception:
                logging.getLogger(__name__).exception("Playback failed")

        with suppress(RuntimeError):  # the player may report an end while this closes
            self._thread.submit(guarded)

    @_queued
    def _ended(self, hearing: Hearing, follower: Hearing | None) -> None:
        turn = self._turn
        if turn is None or turn.hearing is not hearing:
            return  # the listener moved on first
        following = self._followers.get(follower) if follower else None
        self._end(Ending.FAILED if hearing.problem else Ending.FINISHED)
        self._failures = self._failures + 1 if hearing.problem in ("unplayable", "stalled") else 0
        if hearing.problem == "no output":
            self._on_notice(NO_OUTPUT)
            self._cue(turn.entry, max(0.0, hearing.position - 2), hearing.heard)
            return
        if hearing.problem:
            self._on_notice(turn.give_up())
        if self._failures >= _MOST_FAILURES_IN_A_ROW:
            self._failures = 0
            self._on_notice(f"Stopped, because {_MOST_FAILURES_IN_A_ROW} songs in a row could not be played.")
            self._player.stop()
        elif following:
            self._start(following, follower, attended=False)
        elif self._queue.repeat is Repeat.ONE and not hearing.problem:
            self._start(replace(turn.entry, origin=Origin.CHOSEN), attended=False)
        else:
            self._start_or_stop(self._line_up().after_play, attended=False)

    def _move_on(self, ending: Ending) -> None:
        turn = self._turn
        successor = None
        if turn and self._lineup_is_fresh:
            played = turn.hearing.heard >= FULL_PLAY_SHARE * turn.entry.song.duration
            successor = self._lineup.after_play if played or ending is Ending.NOT_NOW else self._lineup.after_skip
        hearing = new_hearing(self._store, successor.song) if successor else None
        if hearing:
            self._put_on(hearing)  # the sound must not wait for the disk
        self.touch()
        self._end(ending)
        if successor:
            self._start(successor, hearing)
        else:
            self._start_or_stop(self._line_up().after_play)

    def _leave_for_earlier(self) -> None:
        if turn := self._turn:
            self._end(Ending.PREVIOUS)
            self._past.pop()
            if turn.entry.origin is Origin.QUEUE:
                self._queue.by_hand.insert(0, turn.entry.song.id)
            elif turn.entry.origin is Origin.LIST and turn.running and turn.running is self._queue.running:
                turn.running.cursor = turn.entry.cursor

    def _go_back_to(self, last: CurrentSong, take_back: bool) -> None:
        left = self._turn
        self._leave_for_earlier()
        self._past.pop()
        if take_back and last.take_back():
            self._on_notice("Taken back.")
        in_list = last.entry.origin is Origin.LIST and last.running is self._queue.running
        if not in_list and left and left.entry.origin is Origin.LIST and self._queue.running:
            self._queue.running.cursor -= 1
        self._start(last.entry if in_list else replace(last.entry, origin=Origin.CHOSEN))

    def _start_or_stop(self, entry: LineupEntry | None, attended: bool = True) -> None:
        if entry is None and not self._queue.running:
            # In a tiny library the seeds may be all that is left to play.
            last_id = self._past[-1].entry.song.id if self._past else None
            station = self._station
            resting = self._library.resting()
            seeds = [s for s in station.seeds if s.playable and s.id != last_id and s.id not in resting]
            entry = next(
                (LineupEntry(s, Origin.CHOSEN) for s in seeds if station.verdict(s) is not Label.DISLIKED), None
            )
            if entry is None:
                self._on_notice(f"{station.name} has nothing left to play.")
        if entry:
            self._start(entry, attended=attended)
        else:
            self._queue.running = None
            self._player.stop()

    def _start(self, entry: LineupEntry, playing: Hearing | None = None, attended: bool = True) -> None:
        """`playing` is given when the player has the song on already."""
        queue = self._queue
        if entry.origin is Origin.QUEUE and entry.song.id in queue.by_hand:
            at_place = queue.by_hand[entry.cursor : entry.cursor + 1] == [entry.song.id]
            del queue.by_hand[entry.cursor if at_place else queue.by_hand.index(entry.song.id)]
        elif entry.origin is Origin.LIST and queue.running and entry.cursor < len(queue.running.order):
            queue.running.cursor = entry.cursor
        elif entry.origin is Origin.STATION:
            queue.running = None
        if queue.running:
            queue.lead_in = [*queue.lead_in, entry.song.id][-_LEAD_IN:]
        hearing = playing or new_hearing(self._store, entry.song)
        if not playing:
            self._put_on(hearing)
        self._turn = CurrentSong(entry, self._station, queue.running, hearing, attended=attended)
        self._lineup = Lineup(later=tuple(e for e in self._lineup.later if e.song.id != entry.song.id))
        self._followers.clear()
        self._turn.listen = self._station.begin(entry.song)

    def _cue(self, entry: LineupEntry, position: float, heard: float = 0.0) -> None:
        self._player.stop()
        self._turn = CurrentSong(
            entry, self._station, self._queue.running, Hearing(track_of(self._store, entry.song), position, heard)
        )

    def _end(self, ending: Ending) -> None:
        turn = self._turn
        self._turn = None
        if turn is None:
            return
        self._past.append(turn)
        if ending is Ending.NEXT:
            turn.skipped_at = time.monotonic()
        hearing = turn.hearing
        if turn.listen:
            # A skip can come before libVLC has reported any sound; then the last song is the best evidence.
            too_soon = not hearing.heard and hearing.position < 1 and not hearing.problem
            if not too_soon:
                self._sound_worked = hearing.audible
            audible = self._sound_worked and self._output.volume > 0 and not self._output.muted
            turn.finish(ending, audible)

    def _line_up(self) -> Lineup:
        endings = None
        turn = self._turn
        if turn and turn.listen and (listen := self._store.listens.get(turn.listen.id)):
            played = self._station.ended(listen, Ending.FINISHED, listen.duration, True, turn.attended)
            endings = (played, self._station.ended(listen, Ending.NEXT, 0.0, True, True))
        just_heard = [past.entry.song.id for past in (*self._past, turn) if past]
        return line_up(self._station, self._queue, endings, just_heard[-10:])

    def _changed(self) -> None:
        self._lineup_is_fresh = False
        self._changes += 1
        self._publish()
        changes = self._changes
        # Behind whatever else the listener has asked for meanwhile, and only once for all of it.
        self._post(lambda: self._plan() if changes == self._changes else None)

    def _plan(self) -> None:
        if not self._station.exists:
            self.refresh()
            return
        self._lineup = self._line_up()
        self._lineup_is_fresh = True
        if (turn := self._turn) and turn.listen:
            repeating = self._queue.repeat is Repeat.ONE
            following = replace(turn.entry, origin=Origin.CHOSEN) if repeating else self._lineup.after_play
            follower = new_hearing(self._store, following.song, repeating) if following else None
            skipping = self._lineup.after_skip
            if follower and following:
                self._followers[follower] = following
            self._player.prepare(turn.hearing, follower, track_of(self._store, skipping.song) if skipping else None)
        self._publish()
        self._save()

    def _publish(self) -> None:
        turn = self._turn
        queue = self._queue
        self._show(
            entry=turn and turn.entry,
            playing=bool(turn and turn.listen and not self._paused),
            stopped=not (turn and (turn.listen or turn.hearing.position)),
            liked=bool(turn and self._station.verdict(turn.entry.song) is Label.LIKED),
            station_id=self._station.id,
            source=queue.running.title if queue.running else self._station.name,
            in_list=queue.running is not None,
            lineup=self._lineup,
            output=self._output,
            shuffle=queue.shuffle,
            repeat=queue.repeat,
            carry_on=queue.carry_on,
        )

    def _show(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        self._on_state(self.state)

    def _save(self) -> None:
        if self._turn and self._turn.listen:
            leave_bookmark(self._store, self._turn.entry.song, self.position)
        song_id, heard = (self._turn.entry.song.id, self._turn.hearing.heard) if self._turn else (None, 0.0)
        self._resume.save(ResumePoint(self._station.id, song_id, self.position, heard), self._queue, self._output)

    @_queued
    def _restore(self) -> None:
        bookmark, self._queue = self._resume.load()
        if (station := Station(self._library, bookmark.station_id)).exists:
            self._station = station
        for song in self._library.songs_by_id([bookmark.song_id] if bookmark.song_id else []):
            self._cue(LineupEntry(song, Origin.CHOSEN), bookmark.position, bookmark.heard)

    def _quit(self) -> None:
        self._closed = True
        self._save()
        self._end(Ending.QUIT)

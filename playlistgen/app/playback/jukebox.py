"""Drives the playback rules on a thread of their own, so that retraining never holds up the window."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playlistgen.app.library.library import Library
from playlistgen.app.playback.controls import SleepAfter, SleepTimer
from playlistgen.app.playback.listen_log import Playing
from playlistgen.app.playback.play_queue import LineupEntry, Origin, Repeat
from playlistgen.app.playback.rules import PlaybackRules
from playlistgen.app.playback.state import PlayState
from playlistgen.app.stations.station import Station
from playlistgen.audio.playback.player import Hearing, Player, PlayerEvents
from playlistgen.audio.playback.vlc_player import VlcPlayer
from playlistgen.domain import ListenSource, PlaylistgenError, Song


class Jukebox:
    """Any thread may call it, and every command returns at once. `on_state` and `on_notice` come on any thread."""

    def __init__(
        self,
        library: Library,
        on_state: Callable[[PlayState], None] = lambda state: None,
        on_notice: Callable[[str], None] = lambda text: None,
        make_player: Callable[[PlayerEvents], Player] = VlcPlayer,
        plan_at_once: bool = True,
    ) -> None:
        """Without `plan_at_once`, it loads no model until `refresh` or another command."""
        self._on_state = on_state
        self._on_notice = on_notice
        self._player = make_player(self)
        self._rules = PlaybackRules(library, self._player, on_notice)
        self._controls = self._rules.controls
        self._thread = ThreadPoolExecutor(1, "jukebox")
        self._lock = threading.Lock()  # over `state` and the holds
        self._holds: set[object] = set()  # reasons for which a new song must start paused
        self._commands_run = 0
        self._closed = False
        self._alarm: threading.Timer | None = None
        self.state = PlayState(output=self._controls.output)
        self._post(self._rules.restore)
        self._post(self._publish_rules)
        if plan_at_once:
            self.refresh()

    def play_station(self, station: Station, first: Song | None = None) -> None:
        self._command(lambda: self._rules.play_station(station, first))

    def play_list(self, title: str, song_ids: Sequence[int], first: int | None = None) -> None:
        self._command(lambda: self._rules.play_list(title, song_ids, first))

    def jump_to(self, entry: LineupEntry) -> None:
        """Plays something from Up next now."""
        self._command(lambda: self._rules.jump_to(entry))

    def play_now(self, song: Song) -> None:
        """Plays one song, and then goes on as before."""
        self.jump_to(LineupEntry(song, Origin.CHOSEN, first_source=ListenSource.QUEUE))

    def skip(self, keep_paused: bool = False) -> None:
        self._command(self._rules.skip, keep_paused)

    def previous(self, keep_paused: bool = False) -> None:
        self._command(self._rules.previous, keep_paused)

    def pass_over(self) -> None:
        self._command(self._rules.pass_over)

    def like(self) -> None:
        self._command(self._rules.like)

    def dislike(self) -> None:
        self._command(self._rules.dislike)

    def enqueue(self, song_ids: Sequence[int], at: int | None = None) -> None:
        self._command(lambda: self._rules.queue.add(song_ids, at))

    def dequeue(self, places: Sequence[int]) -> None:
        self._command(lambda: self._rules.queue.remove(places))

    def drop(self, song_id: int) -> None:
        """Takes a station's pick or a list's song out of Up next. It teaches nothing."""
        self._command(lambda: self._rules.queue.dropped.add(song_id))

    def rearrange_queue(self, places: Sequence[int], before: int) -> None:
        self._command(lambda: self._rules.queue.rearrange(places, before))

    def set_order(
        self, shuffle: bool | None = None, repeat: Repeat | None = None, carry_on: bool | None = None
    ) -> None:
        self._command(lambda: self._rules.queue.set_order(shuffle, repeat, carry_on))

    def refresh(self) -> None:
        """Call it when the library has changed in a way that may alter what comes next."""
        self._command(lambda: None)

    def toggle(self) -> None:
        self.pause(self.state.playing)

    def pause(self, paused: bool) -> None:
        """At once, also while an earlier command is waiting for the library."""
        self._controls.touch()
        if paused:
            hold = self._hold()
            self._controls.pause(True)
            self._post(lambda: self._release(hold))
        else:
            self._release(*self._holds)
            self._controls.pause(False)
            self._post(self._play_if_stopped)
        self._publish()

    def stop(self) -> None:
        self.pause(True)
        self._command(self._rules.stop)

    @property
    def position(self) -> float:
        return self._controls.position

    @property
    def current(self) -> Playing | None:
        return self._controls.current

    def seek(self, position: float) -> None:
        self._controls.seek(position)
        self._publish()

    def set_output(self, **changes: Any) -> None:
        """Changes fields of `state.output`."""
        self._controls.set_output(**changes)
        self._publish()
        if "crossfade" in changes:
            self.refresh()

    def set_sleep_timer(self, when: float | SleepAfter | None) -> None:
        """After so many seconds, or after the song or album that is playing then. None calls it off."""
        self._controls.touch()
        if self._alarm:
            self._alarm.cancel()
        if when is None or isinstance(when, SleepAfter):
            timer = SleepTimer(after=when)
        else:
            timer = SleepTimer(deadline=time.monotonic() + when)
            # A moment late, since timers and clocks do not tick together everywhere.
            self._alarm = threading.Timer(when + 0.05, self._command, [self._rules.sleep_if_due])
            self._alarm.daemon = True
            self._alarm.start()
        self._command(lambda: setattr(self._rules, "sleep", timer))

    def save(self) -> None:
        self._post(self._rules.save)

    def wait(self) -> None:
        """Returns when everything asked for so far is done and planned."""
        for _ in range(2):
            self._thread.submit(lambda: None).result()

    def close(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._hold()
        self._controls.pause(True)
        self._post(self._quit)
        self._thread.shutdown()
        self._player.close()

    # These three are the player's events.

    def ended(self, hearing: Hearing, follower: Hearing | None) -> None:
        self._command(lambda: self._rules.on_end(hearing, follower))

    def output_missing(self, missing: bool) -> None:
        self._controls.note_output(missing)
        self._publish()

    def mixer_changed(self, volume: int, muted: bool) -> None:
        self._controls.follow_mixer(volume, muted)
        self._publish()

    def _hold(self) -> object:
        with self._lock:
            self._holds.add(hold := object())
            self._controls.held = True
        return hold

    def _release(self, *holds: object) -> None:
        with self._lock:
            self._holds.difference_update(holds)
            self._controls.held = bool(self._holds)

    def _publish(self, state: PlayState | None = None) -> None:
        controls = self._controls
        with self._lock:
            self.state = replace(
                state or self.state,
                playing=controls.playing,
                output=controls.output,
                seeks=controls.seeks,
                output_missing=controls.output_missing,
            )
        self._on_state(self.state)

    def _command(self, command: Callable[[], None], keep_paused: bool = False) -> None:
        self._post(lambda: self._run(command, keep_paused))

    def _post(self, work: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the player may report an end while this closes
            self._thread.submit(self._guarded, work)

    # Everything below runs on the jukebox's thread.

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            if not self._closed:
                work()
        except PlaylistgenError as error:
            self._on_notice(str(error))
        except Exception:
            logging.getLogger(__name__).exception("Playback failed")

    def _run(self, command: Callable[[], None], keep_paused: bool = False) -> None:
        hold = self._hold() if keep_paused and not self._controls.playing else None
        self._guarded(self._rules.leave_deleted_station)
        self._guarded(command)
        self._release(hold)
        self._rules.mend_after_failure()
        self._rules.distrust_lineup()
        self._commands_run += 1
        number = self._commands_run
        # Behind whatever else the listener has asked for meanwhile, and only once for all of it.
        self._post(lambda: self._plan() if number == self._commands_run else None)
        self._publish_rules()
        self._rules.store_listens()

    def _play_if_stopped(self) -> None:
        current = self._controls.current
        if not current or not current.under_way:
            self._run(self._rules.play)

    def _plan(self) -> None:
        self._rules.plan()
        self._publish_rules()
        self._rules.save()

    def _publish_rules(self) -> None:
        self._publish(self._rules.state())

    def _quit(self) -> None:
        self._closed = True
        self._rules.quit()

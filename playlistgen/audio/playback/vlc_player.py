"""The real player: alternating libVLC players, driven by one thread."""

import logging
import queue
import threading
from collections.abc import Callable

from playlistgen.audio.playback.deck import Deck
from playlistgen.audio.playback.libvlc import open_libvlc
from playlistgen.audio.playback.player import Hearing, OnEnd, Output, Track

_POLL_SECONDS = 0.05
_CLOSE_POLL_SECONDS = 0.003
# Long enough before the end to catch one of libVLC's reports of the time as it comes.
_WATCHED_SECONDS = 1.2
_CLOSE_SECONDS = 2.0


class VlcPlayer:
    def __init__(self, on_end: OnEnd) -> None:
        self._on_end = on_end
        self._instance = open_libvlc()
        self._output = Output()
        self._deck: Deck | None = None
        self._spares: dict[Track, Deck] = {}
        self._follower: Hearing | None = None
        self._releases: list[threading.Thread] = []
        self._commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="player", daemon=True)
        self._thread.start()

    def play(self, hearing: Hearing, paused: bool = False) -> None:
        self._commands.put(lambda: self._begin(hearing, paused))

    def prepare(self, playing: Hearing, follower: Hearing | None, alternative: Track | None) -> None:
        self._commands.put(lambda: self._prepare(playing, follower, alternative))

    def pause(self, paused: bool) -> None:
        self._on_deck(lambda deck: deck.pause(paused))

    def seek(self, position: float) -> None:
        self._on_deck(lambda deck: deck.seek(position))

    def set_output(self, output: Output) -> None:
        self._output = output
        self._on_deck(lambda deck: deck.set_output(output))

    def stop(self) -> None:
        self._commands.put(self._stop)

    def close(self) -> None:
        self.stop()
        self._commands.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _on_deck(self, action: Callable[[Deck], None]) -> None:
        self._commands.put(lambda: action(self._deck) if self._deck else None)

    def _run(self) -> None:
        while True:
            try:
                command = self._commands.get(timeout=self._next_poll())
            except queue.Empty:
                command = self._poll
            if command is None:
                break
            try:
                command()
            except Exception:
                logging.getLogger(__name__).exception("A playback command failed")
        for release in self._releases:
            release.join()
        self._instance.release()

    def _next_poll(self) -> float | None:
        if self._deck is None or not (self._deck.busy or self._deck.ended):
            return None
        closely = self._deck.opening or abs(self._deck.seconds_left) < _WATCHED_SECONDS
        return _CLOSE_POLL_SECONDS if closely else _POLL_SECONDS

    def _poll(self) -> None:
        if deck := self._deck:
            deck.poll()
            hearing = deck.hearing
            follower = None if deck.hearing.problem else self._follower
            # libVLC reports the end too late for a tight join.
            if not deck.ended and not (follower and deck.running_out):
                return
            if follower and deck.leads_into(follower.track):
                self._follower = None
                deck.continue_with(follower)
            else:
                self._retire_current(gently=not deck.ended)
                if follower:
                    self._begin(follower)
            self._on_end(hearing, follower)

    def _begin(self, hearing: Hearing, paused: bool = False) -> None:
        self._retire_current()
        self._deck = self._spares.pop(hearing.track, None) or Deck(self._instance, hearing.track, self._output)
        self._deck.begin(hearing, self._output, paused)

    def _prepare(self, playing: Hearing, follower: Hearing | None, alternative: Track | None) -> None:
        if self._deck and self._deck.hearing is playing:
            self._follower = follower
            self._keep_spares({track for track in (follower and follower.track, alternative) if track})

    def _keep_spares(self, tracks: set[Track]) -> None:
        for track in self._spares.keys() - tracks:
            self._release(self._spares.pop(track))
        for track in tracks - self._spares.keys():
            self._spares[track] = Deck(self._instance, track, self._output)

    def _stop(self) -> None:
        self._retire_current()
        self._keep_spares(set())

    def _retire_current(self, gently: bool = False) -> None:
        self._follower = None
        if deck := self._deck:
            self._deck = None
            if not gently:
                deck.silence()
            self._release(deck, gently)

    def _release(self, deck: Deck, gently: bool = False) -> None:
        def release() -> None:
            if gently:
                deck.play_out()
            deck.release()

        # A thread each, because stopping blocks while a network share does.
        self._releases = [thread for thread in self._releases if thread.is_alive()]
        self._releases.append(threading.Thread(target=release, name="release", daemon=True))
        self._releases[-1].start()

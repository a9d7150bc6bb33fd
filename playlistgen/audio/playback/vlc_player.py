"""The real player: a thread that carries out the commands, so that none of them waits for a file or a device."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence

from playlistgen.audio.playback.player import Follower, Hearing, Output, PlayerEvents, Track
from playlistgen.audio.playback.speakers import Speakers
from playlistgen.audio.playback.transport import Transport

_CLOSE_SECONDS = 2.0
_AFTER_FAILURE_SECONDS = 1.0


class VlcPlayer:
    def __init__(self, events: PlayerEvents, *libvlc_options: str) -> None:
        self._commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._transport = Transport(Speakers(*libvlc_options), events, lambda: self._commands.put(_nothing))
        self._thread = threading.Thread(target=self._run, name="player", daemon=True)
        self._thread.start()

    def play(self, hearing: Hearing, paused: bool = False) -> None:
        self._commands.put(lambda: self._transport.play(hearing, paused))

    def prepare(self, playing: Hearing, followers: Sequence[Follower], alternative: Track | None) -> None:
        self._commands.put(lambda: self._transport.prepare(playing, followers, alternative))

    def pause(self, paused: bool) -> None:
        self._commands.put(lambda: self._transport.pause(paused))

    def seek(self, position: float) -> None:
        self._transport.seeks_waiting.append(position)
        self._commands.put(self._transport.seek)

    def set_output(self, output: Output) -> None:
        self._commands.put(lambda: self._transport.set_output(output))

    def fade_out(self, by: Hearing | float | None) -> None:
        self._commands.put(lambda: self._transport.fade_out(by))

    def stop(self) -> None:
        self._commands.put(lambda: self._transport.play(None))

    def close(self) -> None:
        self._commands.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        wait: float | None = None
        while True:
            try:
                command = self._commands.get(timeout=wait)
            except queue.Empty:
                command = _nothing
            if command is None:
                break
            try:
                command()
                # Of several seeks in a row, only the last needs to sound.
                wait = self._transport.step() if self._commands.empty() else 0
            except Exception:
                logging.getLogger(__name__).exception("A playback command failed")
                wait = _AFTER_FAILURE_SECONDS
        self._transport.close()


def _nothing() -> None:
    """Makes the player's thread take a step."""

"""Pause, seek and volume. They go straight to the player, from any thread, and never wait for the library."""

from dataclasses import replace
from typing import Any

from playlistgen.app.playback.listen_log import Playing
from playlistgen.audio.playback import Hearing, Output, Player


class Controls:
    def __init__(self, player: Player, output: Output) -> None:
        self._player = player
        self.current: Playing | None = None  # what is on the player, or cued
        self.output = output
        self.paused = False
        self.held = False  # while set, a new song starts paused
        self.seeks = 0
        player.set_output(output)

    @property
    def playing(self) -> bool:
        current = self.current
        return current is not None and current.started_at is not None and not self.paused

    @property
    def audible(self) -> bool:
        return self.output.volume > 0 and not self.output.muted

    @property
    def position(self) -> float:
        current = self.current
        return current.hearing.position if current else 0.0

    def put_on(self, hearing: Hearing) -> None:
        held = self.paused = self.held
        self._player.play(hearing, held)
        if held or self.held:  # Pause or Play from another thread may have reached the player before the song did
            self.pause(self.held)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._player.pause(paused)

    def resume(self) -> None:
        self.pause(self.held)

    def seek(self, position: float) -> None:
        self.touch()
        if current := self.current:
            position = max(0.0, min(position, current.song.duration))
            current.hearing.position = position
            self._player.seek(position)
            self.seeks += 1

    def set_output(self, **changes: Any) -> None:
        self.touch()
        self.output = replace(self.output, **changes)
        self._player.set_output(self.output)

    def touch(self) -> None:
        """A sign that somebody is there, which ends an unattended run."""
        if current := self.current:
            current.attended = True

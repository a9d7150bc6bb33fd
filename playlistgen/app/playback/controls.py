"""Pause, seek, volume and the sleep timer.

The first three go straight to the player, from any thread, and never wait for the library.
"""

import time
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from playlistgen.app.playback.listen_log import Playing
from playlistgen.audio.playback.player import Hearing, Output, Player
from playlistgen.domain import Song

_AT_THE_START_SECONDS = 0.3


class Controls:
    def __init__(self, player: Player, output: Output) -> None:
        self._player = player
        self.current: Playing | None = None  # what is on the player, or cued
        self.output = output
        self.paused = False
        self.held = False  # while set, a new song starts paused
        self.seeks = 0  # jumps in position, whoever caused them
        self.output_missing = False
        player.set_output(output)

    @property
    def playing(self) -> bool:
        current = self.current
        return current is not None and current.started_at is not None and not self.paused and not self.output_missing

    @property
    def audible(self) -> bool:
        return self.output.audible and not self.output_missing

    @property
    def position(self) -> float:
        current = self.current
        return current.hearing.position if current else 0.0

    def put_on(self, hearing: Hearing) -> None:
        held = self.paused = self.held
        self._player.play(hearing, held)
        if held or self.held:  # Pause or Play from another thread may have reached the player before the song did
            self.pause(self.held)

    def take_up(self, playing: Playing) -> None:
        """A new song is expected to begin at its start. Anything else is a jump."""
        before = self.current
        self.current = playing
        if before and before.song.id == playing.song.id:
            self.seeks += before.hearing is not playing.hearing
        else:
            self.seeks += playing.hearing.position > _AT_THE_START_SECONDS

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._player.pause(paused)

    def resume(self) -> None:
        self.pause(self.held)

    def seek(self, position: float) -> None:
        self.touch()
        if current := self.current:
            position = max(0.0, min(position, current.song.duration))
            self._player.seek(position)
            current.hearing.position = position
            self.seeks += 1

    def set_output(self, **changes: Any) -> None:
        self.touch()
        self.output = replace(self.output, **changes)
        self._player.set_output(self.output)

    def follow_mixer(self, volume: int, muted: bool) -> None:
        """The player has them already."""
        self.touch()
        self.output = replace(self.output, volume=volume, muted=muted)

    def note_output(self, missing: bool) -> None:
        self.output_missing = missing
        self.seeks += missing  # the song goes back to what was last heard

    def touch(self) -> None:
        """A sign that somebody is there, which ends an unattended run."""
        if current := self.current:
            current.attended = True


class SleepAfter(StrEnum):
    SONG = "song"
    ALBUM = "album"


@dataclass(frozen=True)
class SleepTimer:
    after: SleepAfter | None = None
    deadline: float | None = None  # by `time.monotonic`

    def __bool__(self) -> bool:
        return self.after is not None or self.deadline is not None

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(self.deadline - time.monotonic(), 0.0)

    def falls_between(self, song: Song, following: Song | None) -> bool:
        album_goes_on = following is not None and following.id != song.id and following.shares_album_with(song)
        return self.after is SleepAfter.SONG or (self.after is SleepAfter.ALBUM and not album_goes_on)

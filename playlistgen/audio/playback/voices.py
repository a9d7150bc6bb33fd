"""The hearings that are lined up on the player, each with the source of its samples."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from playlistgen.audio.playback.decoders import Decoders
from playlistgen.audio.playback.player import LONGEST_CROSSFADE_SECONDS, Follower, Hearing, Track
from playlistgen.audio.playback.source import Source

# A crossfade must know of the end before it begins, and a sleeping disk takes seconds to answer.
_AHEAD_SECONDS = LONGEST_CROSSFADE_SECONDS + 8
_OPENING_SECONDS = 2.5
_ENOUGH_TO_START_SECONDS = 0.9


@dataclass(eq=False)
class Voice:
    hearing: Hearing
    source: Source
    crossfade: float = 0.0
    suggested: bool = False
    follower: "Voice | None" = None
    mixed: bool = False  # some of it is on its way to the speakers
    begins_at: float = field(init=False)

    def __post_init__(self) -> None:
        self.begins_at = self.hearing.position

    @property
    def in_file(self) -> float:
        """Its position, in seconds from the file's start."""
        return self.hearing.track.start + self.hearing.position

    @property
    def ready(self) -> bool:
        return self.source.holds(self.in_file, _ENOUGH_TO_START_SECONDS)

    @property
    def last_frame(self) -> int:
        """The one after its last, or a huge number while that is not known."""
        end = self.hearing.track.end
        of_track = sys.maxsize if end is None else round(end * self.source.rate)
        return of_track if self.source.end is None else min(of_track, self.source.end)

    @property
    def broke_off(self) -> bool:
        return self.source.fault is not None and self.source.end == self.last_frame

    def and_followers(self) -> Iterator["Voice"]:
        voice: Voice | None = self
        while voice:
            yield voice
            voice = voice.follower


class Voices:
    """It opens a source once for as long as any voice needs it. For the player's thread alone."""

    def __init__(self, on_progress: Callable[[], None]) -> None:
        self.current: Voice | None = None
        self._on_progress = on_progress
        self._decoders = Decoders()
        self._alternative: Voice | None = None
        self._open: set[Source] = set()

    def begin(self, hearing: Hearing | None) -> None:
        self.current = Voice(hearing, self._source_for(hearing.track, self._spares())) if hearing else None
        self._alternative = None
        self.rewind()

    def advance(self) -> None:
        """The current one has ended."""
        self.current = self.current and self.current.follower
        self.move_windows()

    def rewind(self) -> None:
        """For a new stream: what was on its way to the speakers never got there."""
        if current := self.current:
            for voice in current.and_followers():
                voice.mixed = False
                voice.source.convert_to(None)
                if voice is not current:
                    voice.hearing.position = voice.begins_at
                    voice.hearing.heard = 0.0
        self.move_windows()

    def line_up(self, followers: Sequence[Follower], alternative: Track | None) -> bool:
        """Returns whether a follower was dropped that is on its way to the speakers already."""
        assert self.current
        last = self.current
        wanted = list(followers)
        while wanted and last.follower and last.follower.mixed and _stands_for(last.follower, wanted[0]):
            last = last.follower
            del wanted[0]
        too_late = bool(last.follower and last.follower.mixed)
        spares = self._spares()
        last.follower = None
        for follower in wanted:
            track = follower.hearing.track
            source = last.source if last.hearing.track.leads_into(track) else self._source_for(track, spares)
            last.follower = Voice(follower.hearing, source, follower.crossfade, follower.suggested)
            last = last.follower
        self._alternative = None
        if alternative and alternative not in (follower.hearing.track for follower in followers):
            self._alternative = Voice(Hearing(alternative), self._source_for(alternative, spares))
        self.move_windows()
        return too_late

    def move_windows(self) -> None:
        in_use: set[Source] = set()
        due = True  # a row of short tracks is opened one by one
        for voice in self.current.and_followers() if self.current else ():
            sounding = voice.mixed or voice is self.current
            if due and voice.source not in in_use:
                voice.source.want(voice.in_file, _AHEAD_SECONDS if sounding else _OPENING_SECONDS)
            in_use.add(voice.source)
            due = sounding or (due and voice.ready)
        if alternative := self._alternative:
            alternative.source.want(alternative.in_file, _OPENING_SECONDS)
            in_use.add(alternative.source)
        for source in self._open - in_use:
            source.close()
        self._open = in_use

    def close(self) -> None:
        self.begin(None)
        self._decoders.close()

    def _spares(self) -> dict[Track, Source]:
        """Sources that were opened ahead, and that nothing else depends on."""
        voices = [voice for first in (self.current, self._alternative) if first for voice in first.and_followers()]
        busy = {voice.source for voice in voices if voice.mixed or voice is self.current}
        spares = {}
        for voice in voices:
            if voice.source not in busy and not voice.source.fault:
                spares[voice.hearing.track] = voice.source
                busy.add(voice.source)
        return spares

    def _source_for(self, track: Track, spares: dict[Track, Source]) -> Source:
        return spares.pop(track, None) or Source(track.path, self._decoders, self._on_progress)


def _stands_for(voice: Voice, follower: Follower) -> bool:
    mine, other = voice.hearing.track, follower.hearing.track
    return (mine.path, mine.start) == (other.path, other.start) or (voice.suggested and follower.suggested)

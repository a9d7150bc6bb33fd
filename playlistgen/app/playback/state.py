"""The state of playback: as the window and the desktop are told it, and as it is kept across a restart."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import msgspec

from playlistgen.app.library.library import Library
from playlistgen.app.playback.controls import SleepTimer
from playlistgen.app.playback.lineup import Lineup
from playlistgen.app.playback.play_queue import LineupEntry, PlayingList, PlayQueue, Repeat
from playlistgen.audio.playback.player import Output
from playlistgen.domain import ListenSource, Song


@dataclass(frozen=True)
class PlayState:
    entry: LineupEntry | None = None
    playing: bool = False
    liked: bool = False
    station_id: int = 0  # the one that is learning
    source: str = ""  # the name of the station or list
    in_list: bool = False
    lineup: Lineup = field(default_factory=Lineup)
    output: Output = field(default_factory=Output)
    shuffle: bool = False
    repeat: Repeat = Repeat.OFF
    carry_on: bool = True
    stopped: bool = True  # as opposed to paused
    seeks: int = 0  # rises with every jump in position
    output_missing: bool = False  # the song waits for it
    sleep: SleepTimer = field(default_factory=SleepTimer)

    @property
    def song(self) -> Song | None:
        return self.entry.song if self.entry else None


@dataclass(frozen=True)
class ResumePoint:
    station_id: int = 0
    song_id: int | None = None
    position: float = 0.0
    heard: float = 0.0
    up_next: Sequence[tuple[int, str]] = ()  # the station's picks with their reasons, shown until it has picked again
    counted: bool = False  # as a full play already
    source: str = ListenSource.STATION


class Resume:
    def __init__(self, library: Library) -> None:
        self._store = library.store
        self._saved_order: list[int] | None = None

    def output(self) -> Output:
        saved = self._store.settings.get("output", {})
        return msgspec.convert(saved, Output)

    def load(self) -> tuple[ResumePoint, PlayQueue]:
        settings = self._store.settings
        saved = settings.get("playback")
        playing_list = settings.get("playing list")
        if not saved:
            return ResumePoint(), PlayQueue()
        queue = PlayQueue(
            saved["queue"], None, saved["shuffle"], Repeat(saved["repeat"]), saved["carry_on"], saved.get("lead_in", [])
        )
        if playing_list and saved["cursor"] is not None:
            queue.playing_list = PlayingList(
                playing_list["title"], playing_list["song_ids"], playing_list["order"], saved["cursor"]
            )
            queue.playing_list.is_album = playing_list.get("is_album", False)
            queue.waiting = saved.get("waiting", 0)
            self._saved_order = queue.playing_list.order
        return ResumePoint(**saved["bookmark"]), queue

    def save(self, point: ResumePoint, queue: PlayQueue, output: Output) -> None:
        settings = self._store.settings
        playing_list = queue.playing_list
        playback = {
            "bookmark": asdict(point),
            "queue": queue.by_hand,
            "cursor": playing_list.cursor if playing_list else None,
            "shuffle": queue.shuffle,
            "repeat": queue.repeat,
            "carry_on": queue.carry_on,
            "lead_in": queue.lead_in,
            "waiting": queue.waiting,
        }
        with self._store.transaction():
            settings.set("playback", playback)
            settings.set("output", asdict(output))
            # A list can be the whole library, so it is written only when it changes.
            if playing_list and playing_list.order is not self._saved_order:
                settings.set(
                    "playing list",
                    {
                        "title": playing_list.title,
                        "song_ids": playing_list.song_ids,
                        "order": playing_list.order,
                        "is_album": playing_list.is_album,
                    },
                )
        self._saved_order = playing_list.order if playing_list else None

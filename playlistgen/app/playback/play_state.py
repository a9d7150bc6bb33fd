"""What the window and the desktop are told about playback."""

from dataclasses import dataclass, field

from playlistgen.app.playback.lineup import Lineup
from playlistgen.app.playback.play_queue import LineupEntry, Repeat
from playlistgen.app.playback.sleep_timer import SleepTimer
from playlistgen.audio.playback import Output
from playlistgen.domain import Song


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

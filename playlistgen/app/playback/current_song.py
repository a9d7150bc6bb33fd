"""A song's time on the player, and what is stored when it ends."""

from dataclasses import dataclass

from playlistgen.app.playback.lineup import LineupEntry
from playlistgen.app.playback.play_queue import PlayingList
from playlistgen.app.playback.tracks import leave_bookmark
from playlistgen.app.stations import Station
from playlistgen.audio.features.facets import DESCRIPTOR_VERSION
from playlistgen.audio.playback import Hearing
from playlistgen.domain import FULL_PLAY_SHARE, Ending, Label, Listen, Status
from playlistgen.files.timeouts import within_reach

_THE_END_SECONDS = 5.0


@dataclass
class CurrentSong:
    """Without a listen it is only cued."""

    entry: LineupEntry
    station: Station
    running: PlayingList | None
    hearing: Hearing
    listen: Listen | None = None
    attended: bool = True
    skipped_at: float | None = None

    def judge(self, label: Label) -> None:
        if self.listen:
            self.station.relabel(self.listen.id, label)
        else:
            self.station.mark(self.entry.song, label)

    def take_back(self) -> bool:
        """Removes its skip or dislike, if it has one."""
        listen = self.listen and self.station.library.store.listens.get(self.listen.id)
        if not listen or not listen.label or listen.label.positive:
            return False
        self.station.relabel(listen.id, None)
        return True

    def finish(self, ending: Ending, audible: bool) -> None:
        song = self.entry.song
        position = self.hearing.position
        # Heard to the end or sent there, it was not skipped.
        over = position > max(song.duration - _THE_END_SECONDS, FULL_PLAY_SHARE * song.duration)
        if self.listen:
            self.station.finish(self.listen.id, ending, self.hearing.heard, audible and not over, self.attended)
            leave_bookmark(self.station.library.store, song, 0 if ending is Ending.FINISHED else position)

    def give_up(self) -> str:
        """Records why the song made no sound, and returns what to tell the listener."""
        store = self.station.library.store
        song = self.entry.song
        if self.hearing.problem != "stalled" and within_reach(song.path):
            store.songs.set_status(
                song.id, Status.FAILED, "unplayable: libVLC gets no sound from it", DESCRIPTOR_VERSION
            )
            return f"“{song.title}” cannot be played."
        store.files.set_online(store.files.of_songs([song.id]), False)
        return f"“{song.title}” is not there at the moment."

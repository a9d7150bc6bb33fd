"""A song's time on the player, and storing it as a listen."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from playlistgen.app.library.library import Library
from playlistgen.app.playback.play_queue import LineupEntry, PlayingList
from playlistgen.app.playback.tracks import leave_bookmark
from playlistgen.app.stations.labels import ListenEnd
from playlistgen.app.stations.station import Station
from playlistgen.audio.playback.player import Hearing
from playlistgen.domain import Ending, Label, NotFoundError, Occasion, Song


@dataclass(eq=False)
class Playing:
    entry: LineupEntry
    station: Station  # that learns from it
    playing_list: PlayingList | None
    hearing: Hearing
    started_at: float | None = None  # None while it is only cued
    attended: bool = True
    resumed: bool = False  # after a quit that counted as a full play
    end: ListenEnd | None = None
    skipped_at: float | None = None
    listen_id: int | None = None  # None until it is stored
    dislike_to_store: bool = False
    skip_to_take_back: bool = False

    @property
    def song(self) -> Song:
        return self.entry.song

    @property
    def under_way(self) -> bool:
        """Playing or paused, as opposed to cued or over."""
        return self.started_at is not None and self.end is None


class ListenLog:
    """Listens wait here to be stored, so that sound never waits for the disk and a locked library loses none."""

    def __init__(self, library: Library, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._store = library.store
        self._unstored: deque[Playing] = deque()

    def note(self, playing: Playing) -> None:
        """It has started or ended, or has something else to store."""
        if playing not in self._unstored:
            self._unstored.append(playing)

    def flush(self) -> None:
        """Raises StorageError while the library cannot be written. What is left is stored by a later call."""
        while self._unstored:
            with suppress(NotFoundError):  # its song or its station has been deleted
                self._write(self._unstored[0])
            self._unstored.popleft()

    def _write(self, playing: Playing) -> None:
        assert playing.started_at is not None
        station = playing.station
        with self._store.transaction():
            listen_id = playing.listen_id or station.begin(playing.song, playing.started_at, playing.entry.source).id
            if playing.dislike_to_store:
                station.judge(playing.song, Label.DISLIKED, Occasion.PLAYING, listen_id)
            if end := playing.end:
                station.finish(listen_id, end)
                position = 0 if end.ending is Ending.FINISHED else playing.hearing.position
                leave_bookmark(self._store, playing.song, position)
            taken_back = playing.skip_to_take_back and self._take_back(station, listen_id)
        playing.listen_id = listen_id
        playing.dislike_to_store = playing.skip_to_take_back = False
        if taken_back:
            self._notify("Taken back.")

    def _take_back(self, station: Station, listen_id: int) -> bool:
        """Returns whether the listen had counted against its song."""
        entry = self._store.history.of_listen(listen_id)
        if not entry or not entry.label or entry.label.positive:
            return False
        station.relabel(entry, None)
        return True

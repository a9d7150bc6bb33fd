"""Up next: the queue, then what the list or the station has lined up."""

from functools import partial

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QMouseEvent

from playlistgen.app.playback import Lineup, LineupEntry
from playlistgen.gui.hub import Hub
from playlistgen.gui.songs import Row, RowAction, RowDrops, SongList

_AIMING_MS = 10_000


class UpNext(SongList):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub, "Up next", "Nothing is lined up. Drag songs here, or play a station.")
        self._shown = self._latest = Lineup()
        # A pointer that was only parked here must not freeze the list for good.
        self._aiming = QTimer(self, singleShot=True, interval=_AIMING_MS)
        self._aiming.timeout.connect(self._catch_up)
        RowDrops(self, self._drop, lambda: len(self._shown.queued))

    def show_lineup(self, lineup: Lineup) -> None:
        self._latest = lineup
        # Rows must not slip from under a pointer that is about to click one.
        if self._aiming.isActive() and self.rows and lineup.queued == self._shown.queued:
            return
        self._shown = lineup
        later = [Row(entry.song, entry.why, activate=partial(self._jump, entry)) for entry in lineup.later]
        self.show_rows([*map(self._queued_row, lineup.queued), *later])

    def _queued_row(self, entry: LineupEntry) -> Row:
        jukebox = self.hub.jukebox
        place = entry.cursor
        actions = (
            RowAction("arrow-up", "Move up", partial(jukebox.rearrange_queue, [place], max(0, place - 1))),
            RowAction("close", "Remove from queue", partial(jukebox.dequeue, [place]), removes=True),
        )
        return Row(entry.song, "", "Queued", "accent", actions, partial(self._jump, entry))

    def _jump(self, entry: LineupEntry) -> None:
        self._aiming.stop()
        self.hub.jukebox.jump_to(entry)

    def _drop(self, song_ids: list[int], place: int, from_here: bool) -> None:
        places = self.selected_places()
        if from_here and all(each < len(self._shown.queued) for each in places):
            self.hub.jukebox.rearrange_queue(places, place)
        else:
            self.hub.jukebox.enqueue(song_ids, place)

    def _catch_up(self) -> None:
        self._aiming.stop()
        self.show_lineup(self._latest)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._aiming.start()
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._catch_up()

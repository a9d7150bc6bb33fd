"""Up next: the queue, then what the list or the station has lined up."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent

from playlistgen.app.playback import Lineup, LineupEntry
from playlistgen.gui.hub import Hub
from playlistgen.gui.songs import Row, RowAction, RowDrops, SongList

_AIMING_MS = 10_000


class UpNext(SongList):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub, "Up next", "Nothing is lined up. Drag songs here to hear them next.")
        self._shown = self._latest = Lineup()
        self._moved: tuple[int, int] | None = None  # a song's id and its new place, where the selection follows it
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
        if self._moved and self._moved[1] < len(self.rows) and self.rows[self._moved[1]].song.id == self._moved[0]:
            self.setCurrentIndex(self.model().index(self._moved[1], 0))
            self._moved = None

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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        place = self.currentIndex().row()
        if not step or not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            super().keyPressEvent(event)
        elif min(place, place + step) >= 0 and max(place, place + step) < len(self._shown.queued):
            self._moved = (self.rows[place].song.id, place + step)
            self.hub.jukebox.rearrange_queue([place], place + step + (step > 0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._aiming.start()
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._catch_up()

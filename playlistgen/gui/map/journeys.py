"""Picking a journey on the map, and keeping it there."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from playlistgen.app.playlists.generate import plan_journey
from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Journey
from playlistgen.gui.map.scene import Marks
from playlistgen.gui.playlists.generating import LengthChoice
from playlistgen.gui.widgets.buttons import icon_button


class JourneyTool(QObject):
    """Its button stays down from the first click until the listener is done with the journey."""

    changed = Signal()
    planned = Signal()

    def __init__(self, hub: Hub, marks: Marks, length: LengthChoice) -> None:
        super().__init__()
        self._hub = hub
        self._marks = marks
        self._length = length
        self._ends: list[Song] = []
        self.button = icon_button("map-marker-path", "Journey between two songs", self._toggle)
        self.button.setCheckable(True)
        length.changed.connect(self._plan)

    @property
    def title(self) -> str:
        """Empty until both ends are picked."""
        return " to ".join(song.title for song in self._ends) if len(self._ends) == 2 else ""

    @property
    def advice(self) -> str:
        """Empty unless an end is to be picked."""
        if not self.button.isChecked() or self.title:
            return ""
        return "Journey: now click the song to end with." if self._ends else "Journey: click the song to start from."

    def show_journey(self, journey: Journey) -> None:
        self.button.setChecked(True)
        self._set_ends([song for song in (journey.start, journey.goal) if song])

    def pick(self, song_id: int) -> None:
        if self.advice and song_id not in (song.id for song in self._ends):
            self._set_ends([*self._ends, self._hub.library.song(song_id)])

    def close(self) -> None:
        self.button.setChecked(False)
        self._toggle()

    def _toggle(self) -> None:
        self._hub.background.drop(self)
        self._set_ends([])

    def _set_ends(self, ends: list[Song]) -> None:
        self._ends = ends
        self._marks.journey = [song.id for song in ends] if len(ends) < 2 else ()
        self._plan()
        self.changed.emit()

    def _plan(self) -> None:
        def show(songs: list[Song]) -> None:
            self._marks.journey = [song.id for song in songs]
            self.planned.emit()

        def refuse(message: str) -> None:
            self._set_ends(self._ends[:1])
            self._hub.notify(message)

        if self.title:
            plan = partial(plan_journey, self._hub.library, self._ends[0], self._ends[1], self._length.value)
            self._hub.background.run("think", plan, show, key=self, on_error=refuse)

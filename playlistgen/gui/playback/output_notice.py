"""A strip above the player bar, while the song waits for something to play through."""

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame

from playlistgen.app.playback import PlayState
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import row

_TEXT = "No speakers or headphones can be reached. The song goes on from here as soon as they are back."


class OutputNotice(QFrame):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.stay_paused = button("Stay paused", lambda: hub.jukebox.pause(True))
        self.setLayout(row((label(_TEXT, wrap=True), 1), self.stay_paused, gap=14, margins=(18, 6)))
        self.hide()
        hub.state_changed.connect(self._show)

    def _show(self, state: PlayState) -> None:
        if state.output_missing and self.isHidden():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, _TEXT))
        self.setVisible(state.output_missing)

"""What a new listener sees first."""

import os
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Qt

from playlistgen.app.scanning.scan import ScanReport
from playlistgen.app.stations.station import Station
from playlistgen.domain import Status, Topic, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import View
from playlistgen.gui.playlists.importing import choose_library
from playlistgen.gui.scanning.opening import choose_folder, music_folder, open_paths
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import column, label, row


class Welcome(View):
    """Starts My mix as soon as there is something to play."""

    topics: ClassVar = {Topic.SONGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        logo = label()
        logo.setPixmap(theme.app_icon().pixmap(104, 104))
        self.note = label("Your files are only read, never changed, and nothing leaves this computer.", "dim")
        lines = [
            logo,
            label("Where is your music?", "title"),
            label("Choose a folder, or drop one on this window. It starts playing at once.", "large"),
            label("Skip what you don’t want to hear, and the next songs move away from it.", "large"),
        ]
        for line in (*lines, self.note):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose = button("Choose a folder…", lambda: choose_folder(self, hub), "folder-music-outline", "primary")
        usual = Path(music_folder())
        shortcut = (
            [button(f"Use {shown_path(usual)}", lambda: open_paths(hub, [usual]))] if os.path.isdir(usual) else []
        )
        move_in = row(None, button("Move in from another player…", lambda: choose_library(hub), kind="tab"), None)
        self.setLayout(
            column(None, *lines, 10, row(None, self.choose, *shortcut, None), move_in, self.note, None, gap=8)
        )
        hub.scanner.reported.connect(self._on_report)
        hub.scanner.progressed.connect(self.invalidate)

    def refresh(self) -> None:
        counts = self.hub.library.counts()
        if counts[Status.PENDING] or counts[Status.READY]:
            if not self.hub.state.song:
                self.hub.jukebox.play_station(Station.my_mix(self.hub.library))
            self.hub.go("now playing")

    def _on_report(self, report: ScanReport) -> None:
        if not report.found:
            self.note.setText("There are no music files in that folder. Try another one.")
        elif self.isVisible() and report.problems:
            self.hub.go("problems")

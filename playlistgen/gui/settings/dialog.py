"""Settings. Each takes effect at once."""

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from playlistgen.gui.hub import Hub
from playlistgen.gui.settings.equaliser import EqualiserPage
from playlistgen.gui.settings.library import LibraryPage
from playlistgen.gui.settings.playback import PlaybackPage
from playlistgen.gui.settings.steering import KeptOutPage, RestingPage
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import column, row


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.pages = QTabWidget()
        for title, page in (
            ("Library", LibraryPage),
            ("Playback", PlaybackPage),
            ("Equaliser", EqualiserPage),
            ("Kept out", KeptOutPage),
            ("Resting songs", RestingPage),
        ):
            self.pages.addTab(page(hub), title)
        self.setLayout(column(self.pages, row(None, button("Done", self.accept, kind="primary")), margins=(20, 16)))
        self.resize(600, min(540, parent.height() - 20))
        self.finished.connect(self.deleteLater)

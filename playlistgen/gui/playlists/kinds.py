"""Asking what kind of playlist to make."""

from functools import partial

from PySide6.QtWidgets import QDialog, QLineEdit

from playlistgen.app.library.names import LONGEST_NAME
from playlistgen.app.playlists.generate import Length, playlist_from_station, playlist_from_words
from playlistgen.app.stations.station import Station
from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.playlists.generating import GenerateDialog
from playlistgen.gui.playlists.live import LiveDialog
from playlistgen.gui.playlists.shaping import ShapeDialog
from playlistgen.gui.widgets.buttons import Action, button
from playlistgen.gui.widgets.layout import Form, column, label, row


class NewPlaylistDialog(QDialog):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub.window)
        self.setWindowTitle("New playlist")
        self._hub = hub
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        form = Form()
        form.addRow("Name", self.name)
        kinds = column()
        for text, icon, about, action in (
            ("Generate…", "auto-fix", "Say what you want in words, or leave it to your taste", self._generate),
            (
                "With a shape…",
                "chart-bell-curve",
                "For a run, a dinner or a party: it rises and falls",
                lambda: ShapeDialog(hub, self._typed).open(),
            ),
            (
                "Live…",
                "autorenew",
                "A search that stays up to date, such as Most played",
                lambda: LiveDialog(hub, self._typed).open(),
            ),
        ):
            choice = button(text, partial(self._hand_over, action), icon)
            choice.setFixedWidth(160)
            kinds.addLayout(row(choice, (label(about, "dim"), 1), gap=12))
        (empty := button("Start empty", self.accept, kind="primary")).setDefault(True)
        buttons = row(None, button("Cancel", self.reject), empty)
        self.setLayout(
            column(form, label("Have it filled for you", "strong"), kinds, 4, buttons, gap=12, margins=(20, 20))
        )
        self.accepted.connect(lambda: save_playlist(hub, self._typed, [], show=True))
        self.finished.connect(self.deleteLater)

    @property
    def _typed(self) -> str:
        return self.name.text().strip()

    def _hand_over(self, action: Action) -> None:
        self.reject()
        action()

    def _generate(self) -> None:
        hub = self._hub

        def make(length: Length, words: str) -> list[Song]:
            if words.strip():
                return playlist_from_words(hub.library, words, length)
            return playlist_from_station(Station.my_mix(hub.library), length)

        GenerateDialog(hub.window, hub, self._typed, make).open()

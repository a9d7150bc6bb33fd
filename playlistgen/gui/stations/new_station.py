"""A dialog for starting a station from words or from a song."""

from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from playlistgen.app.stations.from_words import station_from_words
from playlistgen.app.stations.station import Station
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_chooser import SongChooser
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import column, label, row


class NewStationDialog(SongChooser):
    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent, hub, "New station", "Start from this song", hub.start_station)
        self.words = QLineEdit(placeholderText="calm jazz, energetic rock, sad instrumental…", maxLength=100)
        self.words.setAccessibleName("What the station should sound like")
        self.words.returnPressed.connect(self._start_from_words)
        self.refusal = label(kind="dim", wrap=True)
        self.refusal.hide()
        asking = row((self.words, 1), button("Start from words", self._start_from_words))
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        headings = label("What should it sound like?", "strong"), label("Or start from a song", "strong")
        layout.insertLayout(0, column(headings[0], asking, self.refusal, 8, headings[1]))
        self.resize(720, 580)
        self.setTabOrder(self.words, self.search)
        self.words.setFocus()

    def _start_from_words(self) -> None:
        words = self.words.text()
        library = self._hub.library
        self._hub.background.run(
            "edit", lambda: station_from_words(library, words), self._play, key=self, on_error=self._refuse
        )

    def _play(self, station: Station) -> None:
        self.accept()
        self._hub.play_from_seed(station)

    def _refuse(self, cause: str) -> None:
        self.refusal.setText(cause)
        self.refusal.show()

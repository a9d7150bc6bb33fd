"""A dialog for starting a station from words or from a song."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playlistgen.app.stations.starting import station_from_words
from playlistgen.app.stations.station import Station
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_chooser import SongChooser
from playlistgen.gui.songs.wishing import EXAMPLES


class NewStationDialog(SongChooser):
    """It starts from the selected songs, or else from what was typed."""

    selects_first = False

    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent, hub, "New station", "Start station", partial(hub.start_station, keep=True))
        self.search.setPlaceholderText(f"What should it sound like? Try {EXAMPLES[0]}, {EXAMPLES[1]}, or a song")

    def choose(self) -> None:
        if self.table.selected_ids():
            super().choose()
        else:
            start = partial(station_from_words, self._hub.library, self.search.text())
            self._hub.background.run("edit", start, self._play, key=self, on_error=self.search.chips.show_remark)

    def _play(self, station: Station) -> None:
        self.accept()
        self._hub.play_from_seed(station)

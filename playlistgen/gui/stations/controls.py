"""How adventurous a station is, and what it learns from."""

from PySide6.QtWidgets import QComboBox, QWidget

from playlistgen.app.stations import Station
from playlistgen.domain import Learning
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.inputs import Slider
from playlistgen.gui.widgets.labels import label, tip
from playlistgen.gui.widgets.layout import row

_STEPS = 10
_LEARNING = {
    Learning.EVERYTHING: "Learn from plays and skips",
    Learning.SKIPS: "Learn from skips only",
    Learning.PAUSED: "Pause learning",
}


class StationControls(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._station: Station | None = None
        self.adventure = Slider("Familiar to adventurous", _STEPS)
        self.adventure.setTracking(False)
        self.adventure.setPageStep(2)
        self.adventure.setFixedWidth(130)
        self.adventure.setToolTip(tip("How often to try a song that the station is unsure about"))
        self.adventure.valueChanged.connect(lambda value: self._configure(adventure=value / _STEPS))
        self.learning = QComboBox()
        self.learning.setAccessibleName("Learning")
        self.learning.setToolTip(tip("Likes and dislikes always count"))
        for mode, text in _LEARNING.items():
            self.learning.addItem(text, mode.value)
        self.learning.activated.connect(lambda: self._configure(learning=self.learning.currentData()))
        self.setLayout(row(label("Familiar", "dim"), self.adventure, label("Adventurous", "dim"), 14, self.learning))

    def show_station(self, station: Station) -> None:
        self._station = station
        options = station.options
        self.adventure.show_value(round(options.adventure * _STEPS))
        self.learning.setCurrentIndex(self.learning.findData(options.learning))

    def _configure(self, **changes: object) -> None:
        if station := self._station:
            self._hub.edit(lambda: station.configure(**changes))

"""What the playing station is going for, the buttons that steer it for this sitting, and its settings."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFrame, QPushButton, QWidget

from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.guests import guests_present, set_guests
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.steering import can_widen, steer_station, take_back_steering, widen
from playlistgen.domain import Learning
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.inputs import Slider
from playlistgen.gui.widgets.layout import Line, column, label, row, tip

_BUTTONS = {
    Steer.CALMER: ("Calmer", "weather-night", "Calmer than this. Click again to go further"),
    Steer.LIVELIER: ("Livelier", "lightning-bolt-outline", "Livelier than this. Click again to go further"),
    Steer.DIFFERENT: ("Something different", "compass-outline", "Turn to another corner of your music"),
    Steer.STAY: ("Stay here", "anchor", "Keep close to this song. Click again to move on"),
}
_NOT_A_STATION = "Only a station can be steered. “More like this” starts one"

_STEPS = 10
_LEARNING = {
    Learning.EVERYTHING: "Learn from plays and skips",
    Learning.SKIPS: "Learn from skips only",
    Learning.PAUSED: "Pause learning",
}


class SteeringBar(QFrame):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("card")
        self._hub = hub
        self.aim = Line(kind="strong")
        self.buttons = {steer: self._steer_button(steer) for steer in _BUTTONS}
        self.take_back = button("Take back", self._take_back, "undo")
        self.take_back.setToolTip(tip("Undo the latest steering"))
        self.guests = button("Guests", self._toggle_guests, "account-multiple-outline")
        self.guests.setCheckable(True)
        self.guests.setToolTip(tip("Play without learning, until there has been no music for two hours"))
        self.widen = button("Widen it", self._widen, "arrow-expand-horizontal")
        self.setLayout(
            column(
                row((self.aim, 1), self.widen, self.take_back, gap=6),
                row(*self.buttons.values(), None, self.guests, gap=6),
                gap=6, margins=(12, 10),
            )
        )  # fmt: skip
        # So that the buttons below stay under the pointer when these appear.
        self.aim.setMinimumHeight(self.take_back.sizeHint().height())

    def _steer_button(self, steer: Steer) -> QPushButton:
        text, icon, hint = _BUTTONS[steer]
        made = button(text, partial(self._steer, steer), icon)
        made.setCheckable(True)
        made.setToolTip(tip(hint))
        return made

    @property
    def _station(self) -> Station:
        return Station(self._hub.library, self._hub.state.station_id)

    def refresh(self) -> None:
        state = self._hub.state
        lineup = state.lineup
        guests = guests_present(self._hub.library)
        # While a list plays, the station's picks are not what comes next.
        steerable = bool(lineup.aim)
        # A search that lets nothing through leaves no aim, but can be widened.
        little_left = lineup.little_left and (steerable or bool(self._station.options.search))
        parts = [
            "Guests: nothing is learned" if guests else "",
            "Little is left that suits" if little_left else "",
            lineup.aim or (_NOT_A_STATION if state.in_list else self._station.name),
        ]
        self.aim.setText("  ·  ".join(filter(None, parts)))
        for each in self.buttons.values():
            each.setEnabled(steerable)
        self._mark_steers()
        self.take_back.setVisible(bool(lineup.steers))
        self.guests.setChecked(guests)
        self.widen.setVisible(little_left and can_widen(self._station))

    def _mark_steers(self) -> None:
        for steer, each in self.buttons.items():
            each.setChecked(steer in self._hub.state.lineup.steers)

    def _steer(self, steer: Steer) -> None:
        self._mark_steers()  # the click may be refused
        if steer is Steer.STAY and steer in self._hub.state.lineup.steers:
            self._take_back()
        else:
            self._hub.edit(partial(steer_station, self._station, steer, self._hub.state.song))

    def _take_back(self) -> None:
        self._hub.edit(partial(take_back_steering, self._station))

    def _toggle_guests(self) -> None:
        self._hub.edit(partial(set_guests, self._hub.library, self.guests.isChecked()))

    def _widen(self) -> None:
        hub = self._hub
        hub.edit(partial(widen, self._station), lambda done: hub.notify(done[0], partial(hub.edit, done[1])))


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

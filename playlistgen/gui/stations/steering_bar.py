"""What the playing station is going for, and the ways to steer it for this sitting."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.guests import guests_present, set_guests
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.steering import (
    can_widen,
    drop_wish,
    steer_station,
    take_back_steering,
    widen,
    wish_for_this_sitting,
)
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.wishing import Pills, WishBox, pill
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.layout import Line, column, panel, row, tip

_BUTTONS = {
    Steer.CALMER: ("Calmer", "weather-night", "Calmer than this. Click again to go further"),
    Steer.LIVELIER: ("Livelier", "lightning-bolt-outline", "Livelier than this. Click again to go further"),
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
        self.words = WishBox(hub, "Or ask: more piano, no vocals", wait_ms=200)
        self.words.returnPressed.connect(self._wish)
        self.wishes = Pills()
        self._wished: tuple[str, ...] = ()
        self.widen = button("Widen it", self._widen, "arrow-expand-horizontal")
        self.keep = button(
            "Keep station", lambda: hub.edit(partial(self._station.configure, passing_since=0)), kind="tab"
        )
        more = menu_button("More ways to steer", self._fill_menu)
        self._steering = panel(row(*self.buttons.values(), (self.words, 1), gap=6))
        self.setLayout(
            column(
                row((self.aim, 1), self.widen, self.take_back, self.keep, more, gap=6),
                self._steering, self.words.chips, self.wishes,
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
            lineup.aim or ("" if state.in_list else self._station.name),
        ]
        self.aim.setText("  ·  ".join(filter(None, parts)))
        self.setVisible(bool(self.aim.text()) and (state.song is not None or guests))
        self._steering.setVisible(steerable)
        self.keep.setVisible(bool(self._station.options.passing_since))
        if lineup.wishes != self._wished:
            self._wished = lineup.wishes
            drop = partial(drop_wish, self._station)
            self.wishes.show_pills([pill(each, partial(self._hub.edit, partial(drop, each))) for each in lineup.wishes])
        self._mark_steers()
        self.take_back.setVisible(bool(lineup.steers))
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

    def _wish(self) -> None:
        def granted(remark: str) -> None:
            self.words.clear()
            if remark:
                self._hub.notify(remark)

        wish = partial(wish_for_this_sitting, self._station, self.words.text(), self._hub.state.song)
        self._hub.edit(wish, granted, self.words.chips.show_remark)

    def _fill_menu(self, menu: QMenu) -> None:
        hub = self._hub
        lineup = hub.state.lineup
        if lineup.aim:
            add_action(menu, "Something different", partial(self._steer, Steer.DIFFERENT), "compass-outline")
            add_action(
                menu, "Stay close to this song", partial(self._steer, Steer.STAY), checked=Steer.STAY in lineup.steers
            )
        guests = guests_present(hub.library)
        toggle = partial(hub.edit, partial(set_guests, hub.library, not guests))
        add_action(menu, "Guests are listening: learn nothing", toggle, checked=guests)
        add_action(menu, "Station settings", partial(hub.go, "station", self._station.id), "tune-variant")

    def _widen(self) -> None:
        hub = self._hub
        hub.edit(partial(widen, self._station), lambda done: hub.notify(done[0], partial(hub.edit, done[1])))

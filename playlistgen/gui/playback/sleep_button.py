"""The sleep timer, in the player bar."""

import math
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QToolButton

from playlistgen.app.playback import SleepAfter
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, menu_button, name_button

_MINUTES = (15, 30, 45, 60, 90)
_REFRESH_MS = 10_000


def _fill(menu: QMenu, hub: Hub) -> None:
    set_timer = hub.jukebox.set_sleep_timer
    timer = hub.state.sleep
    menu.addAction("Fade out and stop").setEnabled(False)
    for minutes in _MINUTES:
        add_action(menu, f"In {minutes} minutes", partial(set_timer, 60.0 * minutes))
    for after in SleepAfter:
        add_action(menu, f"After this {after}", partial(set_timer, after), checked=timer.after is after)
    if timer:
        menu.addSeparator()
        add_action(menu, "Turn the timer off", partial(set_timer, None))


def sleep_button(hub: Hub) -> QToolButton:
    made = menu_button("Sleep timer", lambda menu: _fill(menu, hub), "weather-night")
    ticker = QTimer(made, interval=_REFRESH_MS)

    def show() -> None:
        timer = hub.state.sleep
        seconds = timer.seconds_left
        when = f"after this {timer.after}" if seconds is None else f"in {math.ceil(seconds / 60)} min"
        made.setText(f" {when}" if timer else "")
        style = Qt.ToolButtonStyle
        made.setToolButtonStyle(style.ToolButtonTextBesideIcon if timer else style.ToolButtonIconOnly)
        theme.set_icon(made, "weather-night", "accent" if timer else "dim")
        name_button(made, f"Sleep timer: stops {when}" if timer else "Sleep timer")
        if seconds is None:
            ticker.stop()
        else:
            ticker.start()

    ticker.timeout.connect(show)
    hub.state_changed.connect(show)
    show()
    return made

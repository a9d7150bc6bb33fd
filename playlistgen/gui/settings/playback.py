"""Where the sound goes, how loud, and what the desktop shows."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSystemTrayIcon

from playlistgen.app.playback import LONGEST_CROSSFADE_SECONDS, WHOLE_WORKS, output_devices
from playlistgen.domain import counted
from playlistgen.gui.hub import Hub, View
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import Form, column

_LEVELLING = {"off": "Off", "track": "Song by song", "album": "Album by album"}


class PlaybackPage(View):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.device = QComboBox()
        self.levelling = QComboBox()
        self.device.setAccessibleName("Play through")
        self.levelling.setAccessibleName("Even out loudness")
        for mode, text in _LEVELLING.items():
            self.levelling.addItem(text, mode)
        self.levelling.setCurrentIndex(self.levelling.findData(hub.state.output.levelling))
        self.levelling.activated.connect(lambda: hub.jukebox.set_output(levelling=self.levelling.currentData()))
        self.device.activated.connect(lambda: hub.jukebox.set_output(device=self.device.currentData()))
        self.crossfade = QComboBox()
        self.crossfade.addItems(["Off", *(counted(n + 1, "second") for n in range(LONGEST_CROSSFADE_SECONDS))])
        self.crossfade.setCurrentIndex(hub.state.output.crossfade)
        self.crossfade.setAccessibleName("Crossfade")
        self.crossfade.activated.connect(lambda seconds: hub.jukebox.set_output(crossfade=seconds))
        self.carry_on = QCheckBox("When an album, playlist or the queue ends, carry on with similar songs")
        self.carry_on.setChecked(hub.state.carry_on)
        self.carry_on.toggled.connect(lambda on: hub.jukebox.set_order(carry_on=on))
        self.whole_works = self._switch(
            "In stations and shuffle, play the movements of a classical work together", WHOLE_WORKS
        )
        self.whole_works.toggled.connect(lambda: hub.edit(hub.jukebox.refresh))
        self.notify = self._switch("Show a notification for each new song", "notify")
        self.stay = self._switch("Keep playing in the tray when the window is closed", "stay in tray")
        self.stay.setEnabled(QSystemTrayIcon.isSystemTrayAvailable())
        self.stay.setToolTip("" if self.stay.isEnabled() else "This desktop has no tray.")
        form = Form()
        form.addRow("Play through", self.device)
        form.addRow("Even out loudness", self.levelling)
        form.addRow("", label("By ReplayGain tags, or the measured loudness of a song that has none.", "small"))
        form.addRow("Crossfade", self.crossfade)
        form.addRow("", label("In stations and shuffle. Albums and playlists in order have no fades.", "small"))
        self.setLayout(
            column(form, 8, self.carry_on, self.whole_works, self.notify, self.stay, None, gap=12, margins=(0, 14))
        )

    def _switch(self, text: str, setting: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(self.hub.setting(setting, False))
        box.toggled.connect(partial(self.hub.save_setting, setting))
        return box

    def refresh(self) -> None:
        def show(devices: dict[str, str]) -> None:
            chosen = self.hub.state.output.device
            self.device.clear()
            for id_, name in ({"": "", chosen: "A device that is unplugged"} | devices).items():
                self.device.addItem(name if id_ else "The system’s default", id_)
            self.device.setCurrentIndex(self.device.findData(chosen))

        self.hub.background.run("read", output_devices, show, key=self)

    def hideEvent(self, event: QHideEvent) -> None:
        self.hub.background.drop(self)
        self.invalidate()

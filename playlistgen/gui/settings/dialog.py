"""Settings, and the pages for the sound. Each takes effect at once."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QComboBox, QDialog, QSlider, QSystemTrayIcon, QTabWidget, QWidget

from playlistgen.app.playback.lineup import WHOLE_WORKS
from playlistgen.audio.playback.equaliser import BANDS, MOST_DECIBELS, PRESETS
from playlistgen.audio.playback.libvlc import output_devices
from playlistgen.audio.playback.player import LONGEST_CROSSFADE_SECONDS
from playlistgen.domain import counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import View
from playlistgen.gui.settings.library import LibraryPage
from playlistgen.gui.settings.steering import KeptOutPage, RestingPage
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import Form, column, label, row

_LEVELLING = {"off": "Off", "track": "Song by song", "album": "Album by album"}

_CHOICES: dict[str, tuple[float, ...]] = {"Off": (), **PRESETS}
_CENTRED = Qt.AlignmentFlag.AlignHCenter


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


class EqualiserPage(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._jukebox = hub.jukebox
        self.preset = QComboBox(placeholderText="Your own")
        self.preset.setAccessibleName("Preset")
        self.preset.addItems(list(_CHOICES))
        self.preset.textActivated.connect(lambda name: self._choose(_CHOICES[name]))
        self._showing = False
        self.sliders: list[QSlider] = []
        bands = row(gap=4)
        for hertz in BANDS:
            bands.addLayout(self._band(f"{hertz // 1000} kHz" if hertz >= 1000 else f"{hertz} Hz"), 1)
        form = Form()
        form.addRow("Preset", self.preset)
        ends = row(label("Bass", "dim"), None, label("Treble", "dim"))
        about = label("Raising a band makes room for it by lowering the others, so nothing distorts.", "small", True)
        self.setLayout(column(form, (bands, 1), ends, about, gap=12, margins=(0, 14)))
        self._show(hub.state.output.equaliser)

    def _band(self, name: str) -> QBoxLayout:
        slider = QSlider(Qt.Orientation.Vertical)
        slider.setRange(-MOST_DECIBELS, MOST_DECIBELS)
        slider.setPageStep(3)
        slider.setAccessibleName(name)
        slider.setTracking(False)  # each change restarts the sound
        value = label("0", "small")
        for signal in (slider.sliderMoved, slider.valueChanged):
            signal.connect(lambda decibels: value.setText(f"{decibels:+} dB" if decibels else "0"))
        slider.valueChanged.connect(self._on_slider)
        self.sliders.append(slider)
        band = column(gap=6)
        for part in (value, slider, label(name, "small")):
            band.addWidget(part, alignment=_CENTRED)
        return band

    def _on_slider(self) -> None:
        if not self._showing:
            decibels = tuple(slider.value() for slider in self.sliders)
            self._choose(decibels if any(decibels) else ())

    def _choose(self, decibels: tuple[float, ...]) -> None:
        self._jukebox.set_output(equaliser=decibels)
        self._show(decibels)

    def _show(self, decibels: tuple[float, ...]) -> None:
        self._showing = True
        for slider, value in zip(self.sliders, decibels or [0] * len(BANDS), strict=True):
            slider.setValue(round(value))
        self._showing = False
        curves = list(_CHOICES.values())
        self.preset.setCurrentIndex(curves.index(decibels) if decibels in curves else -1)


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

"""The equaliser: a preset, or ten sliders."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSlider, QWidget

from playlistgen.app.playback import BANDS, MOST_DECIBELS, PRESETS
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import Form, column, row

_CHOICES: dict[str, tuple[float, ...]] = {"Off": (), **PRESETS}
_CENTRED = Qt.AlignmentFlag.AlignHCenter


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

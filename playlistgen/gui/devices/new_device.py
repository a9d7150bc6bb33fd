"""Making a folder a device."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit

from playlistgen.app.devices.device import PRESETS, Device, add_device
from playlistgen.app.library.names import LONGEST_NAME
from playlistgen.domain import shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.dialogs import ask_folder
from playlistgen.gui.widgets.inputs import limit_box
from playlistgen.gui.widgets.layout import Form, Line, column, label, row

_ABOUT = "A device is a folder: on a stick or a card, or one that another program sends to your phone."
_USUAL_MEGABYTES = 4000


class NewDeviceDialog(QDialog):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub.window)
        self.setWindowTitle("New device")
        self._hub = hub
        self._folder = ""
        self.preset = QComboBox()
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.preset.currentTextChanged.connect(self.name.setPlaceholderText)
        for key, preset in PRESETS.items():
            self.preset.addItem(preset.title, key)
        self._shown = Line("None chosen yet")
        self.limit = limit_box(10**7, 500, "MB")
        self.limit.setValue(_USUAL_MEGABYTES)
        self.trouble = label(kind="bad", wrap=True)
        form = Form()
        form.addRow("For a", self.preset)
        form.addRow("Name", self.name)
        form.addRow("Folder", row((self._shown, 1), button("Choose…", self._choose)))
        form.addRow("At most", self.limit)
        self._add = button("Add device", self._create, kind="primary")
        self._add.setDefault(True)
        self._add.setEnabled(False)
        buttons = row(None, button("Cancel", self.reject), self._add)
        self.setLayout(column(label(_ABOUT, "dim", True), form, self.trouble, buttons, gap=12, margins=(20, 20)))
        self.setMinimumWidth(500)

    def _choose(self) -> None:
        ask_folder(self, "Choose the device’s folder", self._folder or str(Path.home()), self.use_folder)

    def use_folder(self, folder: str) -> None:
        self._folder = folder
        self._shown.setText(shown_path(folder))
        self._add.setEnabled(True)

    def _create(self) -> None:
        def added(device: Device) -> None:
            self.accept()
            self._hub.go("device", device.id)

        preset = PRESETS[self.preset.currentData()]
        choices = {"format": preset.format, "playlist_suffix": preset.playlist_suffix, "megabytes": self.limit.value()}
        name = self.name.text().strip() or preset.title
        add = partial(add_device, self._hub.library, name, Path(self._folder), mixes=True, **choices)
        self._hub.edit(add, added, self.trouble.setText)

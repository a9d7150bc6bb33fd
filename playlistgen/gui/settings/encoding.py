"""The setting "Text in old files", with a few names as they would read."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from playlistgen.app.library import ENCODINGS, preview_encoding
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.inputs import NameList
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import column, row

_ABOUT = "Old tags, CUE sheets and playlists do not name their alphabet. Choose the one that makes these names right."
_NONE = "No name in your library depends on this."


def encoding_name(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding)


class EncodingDialog(QDialog):
    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent)
        self.setWindowTitle("Text in old files")
        self._hub = hub
        self.choice = QComboBox(maxVisibleItems=len(ENCODINGS) + 1)
        self.choice.setAccessibleName("Text in old files")
        for encoding in dict.fromkeys([*ENCODINGS, hub.library.encoding]):
            self.choice.addItem(encoding_name(encoding), encoding)
        self.choice.setCurrentIndex(self.choice.findData(hub.library.encoding))
        self.choice.currentIndexChanged.connect(self._preview)
        self.names = NameList("Names as they would read")
        self.names.setSelectionMode(NameList.SelectionMode.NoSelection)
        buttons = row(None, button("Cancel", self.reject), button("Use this", self._apply, kind="primary"))
        self.setLayout(column(label(_ABOUT, wrap=True), self.choice, self.names, buttons, gap=12, margins=(20, 20)))
        self.resize(520, 340)
        self._preview()

    def _preview(self) -> None:
        read = partial(preview_encoding, self._hub.library, self.choice.currentData())
        self._hub.background.run("files", read, lambda names: self.names.show_names(names or [_NONE]), key=self)

    def _apply(self) -> None:
        hub = self._hub
        hub.edit(partial(hub.library.choose_encoding, self.choice.currentData()), lambda _: hub.scanner.scan())
        self.accept()

    def done(self, result: int) -> None:
        self._hub.background.drop(self)
        super().done(result)
        self.deleteLater()

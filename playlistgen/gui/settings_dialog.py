"""Settings. Each takes effect at once."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QListWidget, QListWidgetItem, QWidget

from playlistgen.domain import shown_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.opening import choose_folder
from playlistgen.gui.widgets import button, column, confirm, label, panel, row


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self._hub = hub
        self._paths: list[Path] = []
        self.folders = QListWidget()
        self.folders.setObjectName("names")
        self.folders.setAccessibleName("Music folders")
        self.folders.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        folder_buttons = row(
            button("Add…", lambda: choose_folder(self, hub), "plus"),
            button("Remove…", self._remove_folder, "minus"),
            None,
            button("Rescan", hub.scanner.scan, "refresh"),
        )
        self.theme = QComboBox()
        for choice, text in {"system": "Follow the system", "light": "Light", "dark": "Dark"}.items():
            self.theme.addItem(text, choice)
        self.theme.setCurrentIndex(self.theme.findData(hub.setting("theme", "system")))
        self.theme.activated.connect(lambda: hub.save_setting("theme", self.theme.currentData()))
        form = QFormLayout()
        form.addRow("Appearance", self.theme)
        self.setLayout(
            column(
                label("Music folders", "heading"), panel(column(self.folders, margins=(6, 6)), "card"), folder_buttons,
                8, form, 8, row(None, button("Done", self.accept, kind="primary")), margins=(20, 20),
            )
        )  # fmt: skip
        self.resize(540, 380)
        self.finished.connect(self.deleteLater)
        hub.changed.connect(self._show_folders)
        self._show_folders()

    def _show_folders(self) -> None:
        if (paths := self._hub.library.folders()) != self._paths:
            self._paths = paths
            self.folders.clear()
            for path in paths:
                QListWidgetItem(shown_path(path), self.folders)
            self.folders.setCurrentRow(0)

    def _remove_folder(self) -> None:
        if self.folders.currentRow() >= 0:
            path, hub = self._paths[self.folders.currentRow()], self._hub
            question = (
                f"Remove {shown_path(path)} from the library?\n\nIts songs, and what you taught with them, are "
                "forgotten. The files stay as they are. If the folder has only moved, add its new place instead."
            )
            confirm(self, question, "Remove", lambda: hub.edit(lambda: hub.library.remove_folder(path)))

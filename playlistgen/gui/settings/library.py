"""The music folders."""

from pathlib import Path
from typing import ClassVar

from PySide6.QtWidgets import QComboBox

from playlistgen.domain import shown_path
from playlistgen.gui.dialogs import confirm
from playlistgen.gui.hub import Hub
from playlistgen.gui.opening import choose_folder
from playlistgen.gui.view import View
from playlistgen.gui.widgets import Form, NameList, button, column, label, row


class LibraryPage(View):
    topics: ClassVar = {"folders"}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._paths: list[Path] = []
        self.folders = NameList("Music folders")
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
        form = Form()
        form.addRow("Appearance", self.theme)
        self.setLayout(column(label("Music folders", "strong"), self.folders, folder_buttons, 8, form, margins=(0, 14)))

    def refresh(self) -> None:
        self._paths = self.hub.library.folders()
        self.folders.show_names([shown_path(path) for path in self._paths])

    def _remove_folder(self) -> None:
        if self.folders.currentRow() >= 0:
            path, hub = self._paths[self.folders.currentRow()], self.hub
            question = (
                f"Remove {shown_path(path)} from the library?\n\nIts songs, and what you taught with them, are "
                "forgotten. The files stay as they are. If the folder has only moved, add its new place instead."
            )
            confirm(self, question, "Remove", lambda: hub.edit(lambda: hub.library.remove_folder(path)))

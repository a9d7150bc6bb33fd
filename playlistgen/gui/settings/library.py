"""Settings of the library: music folders, appearance, old text, and carrying it elsewhere."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget
from shiboken6 import isValid

from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.library.song_files import preview_encoding
from playlistgen.domain import Topic, counted, shown_path
from playlistgen.files.text import ENCODINGS
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog, View
from playlistgen.gui.scanning.opening import choose_folder
from playlistgen.gui.songs.same_song import forget_songs
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.dialogs import ask_where_to_save, confirm
from playlistgen.gui.widgets.inputs import NameList
from playlistgen.gui.widgets.layout import Form, Line, column, label, row

_ABOUT = "Old tags, CUE sheets and playlists do not name their alphabet. Choose the one that makes these names right."
_NONE = "No name in your library depends on this."

_EXPORTS = "playlistgen exports"


def encoding_name(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding)


class EncodingDialog(Dialog):
    def __init__(self, parent: QWidget, hub: Hub) -> None:
        super().__init__(parent, hub)
        self.setWindowTitle("Text in old files")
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


class LibraryPage(View):
    topics: ClassVar = {Topic.FOLDERS, Topic.FILES, Topic.SETTINGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._paths: list[Path] = []
        self.folders = NameList("Music folders")
        self.folders.setMinimumHeight(40)
        self.forget = button("", lambda: forget_songs(self, hub, hub.library.removed_songs, "hidden song"))
        self.forget.hide()
        folder_buttons = row(
            button("Add…", lambda: choose_folder(self, hub), "plus"),
            button("Remove…", self._remove_folder, "minus"),
            self.forget,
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
        self._encoding = Line()
        form.addRow(
            "Text in old files", row((self._encoding, 1), button("Change…", lambda: EncodingDialog(self, hub).open()))
        )
        carry = row(button("Export…", self._export, "export"), button("Restore…", self._restore, "import"), None)
        form.addRow("What you taught", carry)
        self.outcome = label("History, stars and playlists, as a file for another computer.", "dim", True)
        form.addRow("", self.outcome)
        self.setLayout(column(label("Music folders", "strong"), self.folders, folder_buttons, form, margins=(0, 8)))

    def refresh(self) -> None:
        self._encoding.setText(encoding_name(self.hub.library.encoding))
        if self._paths != (paths := self.hub.library.folders()):
            self._paths = paths
            self.folders.show_names([shown_path(path) for path in paths])
        self.hub.background.run("drives", self.hub.library.absent_folders, self._mark_absent, key=LibraryPage)
        self.hub.background.run("read", self.hub.library.removed_songs, self._offer_to_forget, key=self.forget)

    def _offer_to_forget(self, song_ids: list[int]) -> None:
        if isValid(self):
            self.forget.setText(f"Forget {counted(len(song_ids), 'hidden song')}…")
            self.forget.setVisible(bool(song_ids))

    def _mark_absent(self, absent: list[Path]) -> None:
        if not isValid(self):
            return
        for place, path in enumerate(self._paths):
            mark = " (empty or not there)" if path in absent else ""
            self.folders.item(place).setText(shown_path(path) + mark)

    def _export(self) -> None:
        def save(path: Path) -> None:
            self._carry(lambda: export_library(self.hub.library, path), f"Saved as {shown_path(path)}.")

        ask_where_to_save(self, "Export what you taught", Path.home() / "playlistgen.json", _EXPORTS, [".json"], save)

    def _restore(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Restore what you taught", str(Path.home()), f"{_EXPORTS} (*.json)")
        if name:
            self._carry(lambda: restore_library(self.hub.library, Path(name)))

    def _carry(self, work: Callable[[], object], done: str = "") -> None:
        def tell(outcome: object) -> None:
            (self.outcome.setText if isValid(self) else self.hub.notify)(str(outcome or done))

        self.outcome.setText("Working…")
        self.hub.background.run("edit", work, tell, on_error=tell)

    def _remove_folder(self) -> None:
        if self.folders.currentRow() >= 0:
            path = self._paths[self.folders.currentRow()]
            hub = self.hub
            question = f"Remove {shown_path(path)} from the library?\n\n{_outcome(hub.library.count_in_folder(path))}"
            confirm(self, question, "Remove", lambda: hub.scanner.remove_folder(path))


def _outcome(songs: int) -> str:
    if not songs:
        return "It holds no songs."
    return f"That hides {counted(songs, 'song')}. Add the folder again, and all that you taught is back."

"""Carrying a playlist away: as a file, or as a folder of copies."""

import threading
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QMenu,
    QProgressBar,
    QWidget,
)

from playlistgen.app.playlists import ExportReport, copy_to_folder, is_playlist, safe_stem, write_playlist
from playlistgen.domain import InputError, counted, shown_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.buttons import add_action, button
from playlistgen.gui.widgets.dialogs import show_list
from playlistgen.gui.widgets.inputs import limit_box
from playlistgen.gui.widgets.labels import Line, label
from playlistgen.gui.widgets.layout import Form, column, row

_FORMATS = {"m3u8": "M3U8 (most players)", "pls": "PLS", "xspf": "XSPF"}


class FileExport(QDialog):
    def __init__(self, parent: QWidget, hub: Hub, name: str, song_ids: Sequence[int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a playlist file")
        self._hub = hub
        self._name = name
        self._song_ids = song_ids
        self.format = QComboBox()
        for kind, text in _FORMATS.items():
            self.format.addItem(text, kind)
        self.relative = QCheckBox("Relative paths, so that it still works when moved together with the music")
        form = Form()
        form.addRow("Format", self.format)
        (save := button("Save as…", self._choose, kind="primary")).setDefault(True)
        buttons = row(None, button("Cancel", self.reject), save)
        self.setLayout(column(form, self.relative, 8, buttons, gap=12, margins=(20, 20)))
        self.finished.connect(self.deleteLater)

    def _choose(self) -> None:
        kind = self.format.currentData()
        chooser = QFileDialog(self, "Save the playlist", self._hub.setting("export folder", str(Path.home())))
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setNameFilter(f"Playlists (*.{kind})")
        chooser.setDefaultSuffix(kind)
        chooser.selectFile(f"{safe_stem(self._name)}.{kind}")
        chooser.fileSelected.connect(
            lambda name: self._write(Path(name if is_playlist(Path(name)) else f"{name}.{kind}"))
        )
        chooser.open()

    def _write(self, path: Path) -> None:
        hub = self._hub
        song_ids = self._song_ids
        relative = self.relative.isChecked()
        hub.save_setting("export folder", str(path.parent))
        hub.background.run(
            "files",
            lambda: write_playlist(path, hub.library.songs_by_id(song_ids), relative),
            lambda _: hub.notify(f"Exported {counted(len(song_ids), 'song')} to {shown_path(path)}"),
        )
        self.accept()


class FolderExport(QDialog):
    def __init__(self, parent: QWidget, hub: Hub, name: str, song_ids: Sequence[int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Copy to a folder")
        self._hub = hub
        self._name = name
        self._song_ids = song_ids
        self._stopped = threading.Event()
        self._folder: str = hub.setting("copy folder", "")
        self._shown = Line(shown_path(self._folder) or "None chosen yet")
        self.limit = limit_box(10**7, 100, "MB")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.trouble = label(kind="bad", wrap=True)
        self.progress.setAccessibleName("Copying")
        self.progress.hide()
        self._copy = button("Copy", self._start, kind="primary")
        self._copy.setEnabled(bool(self._folder))
        form = Form()
        form.addRow("Folder", row((self._shown, 1), button("Choose…", self._choose)))
        form.addRow("At most", self.limit)
        about = "Copies the songs and a playlist, for a phone or a car. Next time only the changes are copied."
        buttons = row(None, button("Cancel", self.reject), self._copy)
        self.setLayout(
            column(label(about, "dim", True), form, self.progress, self.trouble, buttons, gap=12, margins=(20, 20))
        )
        self.setMinimumWidth(500)

    def _choose(self) -> None:
        chooser = QFileDialog(self, "Choose where the copies go", self._folder or str(Path.home()))
        chooser.setFileMode(QFileDialog.FileMode.Directory)
        chooser.fileSelected.connect(self._use_folder)
        chooser.open()

    def _use_folder(self, folder: str) -> None:
        self._folder = folder
        self._shown.setText(shown_path(folder))
        self._copy.setEnabled(True)

    def _start(self) -> None:
        hub = self._hub
        folder = Path(self._folder)
        limit = self.limit.value()
        stopped = self._stopped

        def on_progress(done: int, total: int) -> None:
            if stopped.is_set():
                raise InputError("Copying was stopped.")
            hub.background.on_window_thread(
                lambda: None if stopped.is_set() else self.progress.setValue(1000 * done // max(total, done))
            )

        def copy() -> ExportReport:
            songs = hub.library.songs_by_id(self._song_ids)
            return copy_to_folder(hub.library, folder, self._name, songs, limit, on_progress)

        hub.save_setting("copy folder", self._folder)
        self._copy.setEnabled(False)
        self.progress.show()
        self.trouble.clear()
        hub.background.run("export", copy, self._report, key=self, on_error=self._refuse)

    def _refuse(self, message: str) -> None:
        self.trouble.setText(message)
        self.progress.hide()
        self._copy.setEnabled(True)

    def _report(self, report: ExportReport) -> None:
        self.accept()
        if report.left_out:
            show_list(self._hub.window, str(report), [f"{song.caption}: {cause}" for song, cause in report.left_out])
        else:
            self._hub.notify(str(report))

    def done(self, result: int) -> None:
        self._stopped.set()
        self._hub.background.drop(self)
        super().done(result)
        self.deleteLater()


def fill_export_menu(menu: QMenu, hub: Hub, name: str, song_ids: Sequence[int]) -> None:
    add_action(menu, "As a playlist file…", lambda: FileExport(hub.window, hub, name, song_ids).open(), "file-outline")
    add_action(
        menu, "Copy songs to a folder…", lambda: FolderExport(hub.window, hub, name, song_ids).open(), "cellphone"
    )

"""Carrying a playlist away: as a file, or as a folder of copies."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QMenu,
    QProgressBar,
)

from playlistgen.app.playlists.exporting import MEGABYTE, Export, export_songs, last_export
from playlistgen.domain import InputError, counted, shown_path
from playlistgen.files.carrying.carrier import CopyReport
from playlistgen.files.carrying.folder_export import size_of
from playlistgen.files.carrying.ledger import safe_stem
from playlistgen.files.playlists import SUFFIXES
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog
from playlistgen.gui.widgets.buttons import add_action, button
from playlistgen.gui.widgets.dialogs import ask_folder, ask_where_to_save, show_list
from playlistgen.gui.widgets.inputs import limit_box
from playlistgen.gui.widgets.layout import Form, Line, column, label, row

_FORMATS = {"m3u8": "M3U8 (most players)", "pls": "PLS", "xspf": "XSPF"}


@dataclass(frozen=True)
class Exportable:
    subject: str  # what its exports are remembered by
    name: str
    song_ids: Sequence[int]

    def usual(self, hub: Hub, to_folder: bool) -> Export:
        """Its own last options, or else the last ones of anything."""
        exports = (last_export(hub.library, subject, to_folder) for subject in (self.subject, ""))
        return next(filter(None, exports), Export("", to_folder))


def _write_file(hub: Hub, what: Exportable, export: Export) -> None:
    def write() -> None:
        export_songs(hub.library, what.subject, what.name, hub.library.songs_by_id(what.song_ids), export)

    done = f"Exported {counted(len(what.song_ids), 'song')} to {shown_path(export.path)}"
    hub.background.run("files", write, lambda _: hub.notify(done))


class FileExport(QDialog):
    def __init__(self, hub: Hub, what: Exportable) -> None:
        super().__init__(hub.window)
        self.setWindowTitle("Export a playlist file")
        self._hub = hub
        self._what = what
        self._usual = what.usual(hub, to_folder=False)
        self.format = QComboBox()
        for kind, text in _FORMATS.items():
            self.format.addItem(text, kind)
        self.relative = QCheckBox("Relative paths, so that it still works when moved together with the music")
        self.relative.setChecked(self._usual.relative)
        self.format.setCurrentIndex(max(0, self.format.findData(Path(self._usual.path).suffix[1:].lower())))
        form = Form()
        form.addRow("Format", self.format)
        (save := button("Save as…", self._choose, kind="primary")).setDefault(True)
        buttons = row(None, button("Cancel", self.reject), save)
        self.setLayout(column(form, self.relative, 8, buttons, gap=12, margins=(20, 20)))
        self.finished.connect(self.deleteLater)

    def _choose(self) -> None:
        kind = self.format.currentData()
        folder = Path(self._usual.path).parent if self._usual.path else Path.home()
        suggestion = folder / f"{safe_stem(self._what.name)}.{kind}"
        ask_where_to_save(self, "Save the playlist", suggestion, "Playlists", SUFFIXES, self._write)

    def _write(self, path: Path) -> None:
        _write_file(self._hub, self._what, Export(str(path), relative=self.relative.isChecked()))
        self.accept()


class FolderExport(Dialog):
    def __init__(self, hub: Hub, what: Exportable) -> None:
        super().__init__(hub.window, hub)
        self.setWindowTitle("Copy to a folder")
        self._what = what
        usual = what.usual(hub, to_folder=True)
        self._stopped = threading.Event()
        self._folder = usual.path
        self._shown = Line(shown_path(self._folder) or "None chosen yet")
        self.limit = limit_box(10**7, 100, "MB")
        self.limit.setValue(math.ceil(usual.megabytes))
        self.numbered = QCheckBox("Number the files, for players that go by their names")
        self.numbered.setChecked(usual.numbered)
        self.size_line = Line(counted(len(what.song_ids), "song"))
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.trouble = label(kind="bad", wrap=True)
        self.progress.setAccessibleName("Copying")
        self.progress.hide()
        self._copy = button("Copy", self.start, kind="primary")
        self._copy.setEnabled(bool(self._folder))
        form = Form()
        form.addRow("Size", self.size_line)
        form.addRow("Folder", row((self._shown, 1), button("Choose…", self._choose)))
        form.addRow("At most", self.limit)
        about = "Copies the songs and a playlist, for a phone or a car. Next time only the changes are copied."
        buttons = row(None, button("Cancel", self.reject), self._copy)
        self.setLayout(
            column(
                label(about, "dim", True),
                form,
                self.numbered,
                self.progress,
                self.trouble,
                buttons,
                gap=12,
                margins=(20, 20),
            )
        )
        self.setMinimumWidth(500)
        hub.background.run(
            "files", lambda: size_of(hub.library.songs_by_id(what.song_ids)), self._show_size, key=self.size_line
        )

    def _show_size(self, size: int) -> None:
        self.size_line.setText(f"{counted(len(self._what.song_ids), 'song')}, {size / MEGABYTE:,.1f} MB")

    def _choose(self) -> None:
        ask_folder(self, "Choose where the copies go", self._folder or str(Path.home()), self._use_folder)

    def _use_folder(self, folder: str) -> None:
        self._folder = folder
        self._shown.setText(shown_path(folder))
        self._copy.setEnabled(True)

    def start(self) -> None:
        hub = self._hub
        what = self._what
        export = Export(self._folder, True, megabytes=self.limit.value(), numbered=self.numbered.isChecked())
        stopped = self._stopped

        def on_progress(done: int, total: int) -> None:
            if stopped.is_set():
                raise InputError("Copying was stopped.")
            hub.background.on_window_thread(
                lambda: None if stopped.is_set() else self.progress.setValue(1000 * done // max(total, done))
            )

        def copy() -> CopyReport | None:
            songs = hub.library.songs_by_id(what.song_ids)
            return export_songs(hub.library, what.subject, what.name, songs, export, on_progress)

        self._copy.setEnabled(False)
        self.progress.show()
        self.trouble.clear()
        hub.background.run("transfer", copy, self._report, key=self, on_error=self._refuse)

    def _refuse(self, message: str) -> None:
        self.trouble.setText(message)
        self.progress.hide()
        self._copy.setEnabled(True)

    def _report(self, report: CopyReport | None) -> None:
        self.accept()
        if report and report.left_out:
            show_list(self._hub.window, str(report), [f"{song.caption}: {cause}" for song, cause in report.left_out])
        else:
            self._hub.notify(str(report))

    def done(self, result: int) -> None:
        self._stopped.set()
        self._hub.background.drop(self.size_line)
        super().done(result)


def _export_again(hub: Hub, what: Exportable) -> None:
    """As it was last time."""
    export = last_export(hub.library, what.subject)
    if export and export.to_folder:
        (dialog := FolderExport(hub, what)).open()
        dialog.start()
    elif export:
        _write_file(hub, what, export)


def fill_export_menu(menu: QMenu, hub: Hub, subject: str, name: str, song_ids: Sequence[int]) -> None:
    what = Exportable(subject, name, song_ids)
    if last := last_export(hub.library, subject):
        add_action(menu, f"Again to {shown_path(Path(last.path).name)}", partial(_export_again, hub, what), "refresh")
    add_action(menu, "As a playlist file…", lambda: FileExport(hub, what).open(), "file-outline")
    add_action(menu, "Copy songs to a folder…", lambda: FolderExport(hub, what).open(), "cellphone")

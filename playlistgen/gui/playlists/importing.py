"""Bringing in another player's playlist, library or listening history."""

from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QDir
from PySide6.QtWidgets import QDialog, QFileDialog

from playlistgen.app.library.history import import_logs
from playlistgen.app.playlists.importing import Import, resolve
from playlistgen.app.playlists.moving_in import MovedIn, has_imports, move_in
from playlistgen.app.playlists.other_libraries import LIBRARY_SUFFIXES, read_foreign_library, usual_library_files
from playlistgen.app.recordings.logs import ImportedLog
from playlistgen.domain import ChangeKind, counted, shown_path
from playlistgen.files.listening_logs import LOG_SUFFIXES, is_log
from playlistgen.files.playlists import SUFFIXES
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.widgets.buttons import Action, button
from playlistgen.gui.widgets.dialogs import show_list
from playlistgen.gui.widgets.layout import Form, column, label, row

Purpose = Literal["save", "play"]

_MOST_LISTED = 5000
_WHERE = {
    "iTunes or Music": "Choose File > Library > Export Library there, and that XML file here.",
    "Rhythmbox": "The file rhythmdb.xml",
    "Strawberry or Clementine": "The file strawberry.db or clementine.db",
    "Spotify": "The zip from Account > Privacy > Download your data",
    "Last.fm or ListenBrainz": "A CSV export of your scrobbles, or ListenBrainz’s zip",
    "Rockbox": "The file .scrobbler.log or .rockbox/playback.log",
    "Others": "Stars and play counts in your files’ tags are read without an import.",
}


def import_playlist(hub: Hub, path: Path, purpose: Purpose) -> None:
    def use(found: Import) -> None:
        if found.song_ids and purpose == "save":
            save_playlist(hub, found.name, found.song_ids, show=True)
        elif found.song_ids:
            hub.jukebox.play_list(found.name, found.song_ids)
            hub.go("now playing")
        elif not found.unresolved:
            hub.notify(f"“{found.name}” lists no songs.")
        if found.unresolved:
            heading = (
                f"“{found.name}”: {counted(len(found.song_ids), 'song')} found, and {len(found.unresolved):,} not."
            )
            show_list(hub.window, heading, [f"{entry}: {cause}" for entry, cause in found.unresolved])
        if found.added:
            hub.notify(f"{counted(len(found.added), 'file')} from outside your music folders joined the library.")
            hub.scanner.scan(quietly=True)

    hub.background.run("files", lambda: resolve(hub.library, path), use)


def import_library(hub: Hub, path: Path, add_first: Path | None = None) -> None:
    """`add_first` is a music folder. A file that turns out to be a playlist is imported as one."""

    def work() -> MovedIn | None:
        foreign = read_foreign_library(path)
        if add_first:
            hub.library.new_scan([add_first]).run(analyse=False)
        return move_in(hub.library, foreign, path.parent) if foreign else None

    def tell(result: MovedIn | None) -> None:
        if result is None:
            import_playlist(hub, path, "save")
            return
        hub.look_for_changes()
        hub.notify("The import has finished.")
        if add_first:
            hub.scanner.scan([add_first])
        heading = str(result)
        extras: dict[str, Action] = {}
        if result.import_id:
            extras["Undo the import"] = partial(hub.undo, ChangeKind.IMPORT, result.import_id)
        if result.doubts:
            extras["Settle those in doubt"] = partial(hub.go, "problems")
        if (folder := result.unlisted_folder) and not add_first:
            heading += f"\n\nMore of its music lies in {shown_path(folder)}."
            extras["Add that folder and import again"] = partial(import_library, hub, path, folder)
        lines = [f"{name}: {cause}" for name, cause in result.unmatched[:_MOST_LISTED]]
        show_list(hub.window, heading, lines, extras)

    hub.notify(f"Reading {shown_path(path.name)}…")
    hub.background.run("transfer", work, tell, on_error=lambda cause: show_list(hub.window, cause, []))


def import_history(hub: Hub, path: Path) -> None:
    def on_progress(text: str) -> None:
        hub.background.on_window_thread(lambda: hub.notify(text))

    def tell(result: ImportedLog) -> None:
        hub.look_for_changes()
        undo = partial(hub.undo, ChangeKind.IMPORT, result.import_id)
        hub.notify("The import has finished.")
        show_list(hub.window, str(result), [], {"Undo the import": undo} if result.import_id else {})

    work = partial(import_logs, hub.library, path, on_progress)
    hub.background.run("transfer", work, tell, on_error=lambda cause: show_list(hub.window, cause, []))


def import_past(hub: Hub, path: Path) -> None:
    """A library or a listening history."""
    (import_history if is_log(path) else import_library)(hub, path)


def _choose_file(hub: Hub) -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*LIBRARY_SUFFIXES, *LOG_SUFFIXES))
    chooser = QFileDialog(
        hub.window,
        "Choose a library or a history",
        str(Path.home()),
        f"Libraries and histories ({patterns});;All files (*)",
    )
    chooser.setFilter(chooser.filter() | QDir.Filter.Hidden)  # for .scrobbler.log
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    chooser.fileSelected.connect(lambda name: import_past(hub, Path(name)))
    chooser.finished.connect(chooser.deleteLater)
    chooser.open()


def choose_library(hub: Hub) -> None:
    dialog = QDialog(hub.window)
    dialog.setWindowTitle("Move in from another player")
    about = (
        "Bring your stars, playlists and listening history. Every station starts from them. Their files are only read."
    )
    form = Form()
    for player, where in _WHERE.items():
        form.addRow(player, label(where, "dim", True))
    choices = [
        button(f"Import from {player}", partial(import_library, hub, path))
        for player, path in usual_library_files().items()
    ]
    choices.append(button("Choose a file…", partial(_choose_file, hub), kind="primary"))
    for choice in choices:
        choice.clicked.connect(dialog.accept)
    undo = button("Undo the latest import", partial(hub.undo, ChangeKind.IMPORT), "undo")
    undo.clicked.connect(dialog.accept)
    undo.setVisible(has_imports(hub.library))
    found = row(*choices[:-1], None)
    buttons = row(undo, None, button("Cancel", dialog.reject), choices[-1])
    dialog.setLayout(column(label(about, wrap=True), form, found, buttons, gap=14, margins=(20, 20)))
    dialog.setMinimumWidth(600)
    dialog.finished.connect(dialog.deleteLater)
    choices[-1].setDefault(True)
    choices[-1].setFocus()
    dialog.open()


def choose_playlist(hub: Hub) -> None:
    """Somebody who wants to import a library is likely to look here too."""

    def use(name: str) -> None:
        if name.lower().endswith((*LIBRARY_SUFFIXES, *LOG_SUFFIXES)):
            import_past(hub, Path(name))
        else:
            import_playlist(hub, Path(name), "save")

    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*SUFFIXES, ".xml"))
    chooser = QFileDialog(hub.window, "Choose a playlist", str(Path.home()), f"Playlists ({patterns});;All files (*)")
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    chooser.fileSelected.connect(use)
    chooser.finished.connect(chooser.deleteLater)
    chooser.open()

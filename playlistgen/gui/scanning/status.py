"""The sidebar's cards: a scan's progress, and a model that is missing or damaged."""

from PySide6.QtWidgets import QFileDialog, QFrame, QProgressBar

from playlistgen.app.scanning.scan import ScanProgress, ScanReport
from playlistgen.domain import counted, shown_path
from playlistgen.files.walk import is_music
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button, icon_button, name_button
from playlistgen.gui.widgets.dialogs import message_box
from playlistgen.gui.widgets.layout import column, label, row

_MOST_NAMED = 3


class ScanStatus(QFrame):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("card")
        self._hub = hub
        self.text = label(kind="small", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Scan progress")
        self.pause = icon_button("pause", "Pause the scan", lambda: hub.scanner.pause(not hub.scanner.paused), 16)
        self.setLayout(column(row((self.text, 1), self.pause, gap=2), self._bar, gap=6, margins=(10, 10)))
        self.hide()
        hub.scanner.progressed.connect(self._show)
        hub.scanner.finished.connect(self.hide)
        hub.scanner.reported.connect(self._report)

    def _show(self, progress: ScanProgress) -> None:
        self.text.setText(progress.summary.replace(", ", "\n", 1))
        self._bar.setRange(0, progress.total or 0)
        self._bar.setValue(progress.done)
        theme.set_icon(self.pause, "play" if progress.paused else "pause")
        name_button(self.pause, "Resume the scan" if progress.paused else "Pause the scan")
        self.show()

    def _report(self, report: ScanReport) -> None:
        if not report.found:
            outcome = "No music files were found."
        elif report.failed == report.found:
            outcome = "None of the files could be read."
        else:
            outcome = f"Scan finished: {counted(report.found - report.failed, 'song')}."
        self._hub.notify(" ".join([outcome, *_troubles(report), *report.notes]))


def _troubles(report: ScanReport) -> list[str]:
    """Problems lists the songs, but no folders, so the first of those are named here."""
    others = [f"{shown_path(path.name or path)}: {why}." for path, why in report.problems if not is_music(path.name)]
    if others:
        return others[:_MOST_NAMED]
    return [f"{counted(len(report.problems), 'problem')}: see Problems."] if report.problems else []


class ModelNotice(QFrame):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("card")
        self._hub = hub
        self.problem = ""
        text = label("The model for style and mood is missing or damaged.", "small", True)
        explain = button("How to mend it", self._explain)
        self.setLayout(column(text, explain, gap=6, margins=(10, 10)))
        self.hide()
        hub.scanner.model_checked.connect(self._show)
        hub.background.run("files", hub.library.model_problem, self._show)

    def _explain(self) -> None:
        box = message_box(self, self.problem)
        box.addButton(box.StandardButton.Close)
        box.addButton("Choose a copy of it…", box.ButtonRole.ActionRole).clicked.connect(self._ask)
        if not self._hub.library.uses_built_in_model:
            box.addButton("Use the built-in model", box.ButtonRole.AcceptRole).clicked.connect(lambda: self.use(None))
        box.open()

    def _ask(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a model folder"):
            self.use(folder)

    def use(self, folder: str | None) -> None:
        hub = self._hub
        hub.edit(lambda: hub.library.choose_model_folder(folder), lambda _: hub.scanner.scan())

    def _show(self, problem: str) -> None:
        self.problem = problem
        self.setVisible(bool(problem))

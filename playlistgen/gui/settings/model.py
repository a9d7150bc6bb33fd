"""Choosing the model folder."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from playlistgen.domain import PlaylistgenError, shown_path
from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import column, row


class ModelChoice(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self.state = label(kind="dim", wrap=True)
        self._built_in = button("Use the built-in one", lambda: self.choose(None))
        buttons = row(button("Choose…", self._ask), self._built_in, None)
        self.setLayout(layout := column(buttons, self.state, gap=4))
        layout.setSizeConstraint(layout.SizeConstraint.SetMinimumSize)
        self._show_state()

    def choose(self, folder: str | None) -> None:
        try:
            self._hub.library.choose_model_folder(folder)
        except PlaylistgenError as error:
            self.state.setText(str(error))
            return
        self._show_state()
        self._hub.scanner.scan()

    def _ask(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a model folder", str(Path.home())):
            self.choose(folder)

    def _show_state(self) -> None:
        library = self._hub.library
        self._built_in.setEnabled(not library.uses_built_in_model)
        place = "The built-in model" if library.uses_built_in_model else shown_path(library.model_folder)
        self.state.setText(library.model_problem() or f"{place} hears style, mood and voice.")

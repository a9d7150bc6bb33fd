"""A card that stays in the sidebar while the model is missing or damaged."""

from PySide6.QtWidgets import QFrame

from playlistgen.gui.hub import Hub
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.dialogs import message_box
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import column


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
        if not self._hub.library.uses_built_in_model:
            box.addButton("Use the built-in model", box.ButtonRole.AcceptRole).clicked.connect(self._use_built_in)
        box.open()

    def _use_built_in(self) -> None:
        hub = self._hub
        hub.edit(lambda: hub.library.choose_model_folder(None), lambda _: hub.scanner.scan())

    def _show(self, problem: str) -> None:
        self.problem = problem
        self.setVisible(bool(problem))

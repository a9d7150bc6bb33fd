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
        self.problem = ""
        text = label("The model for style and mood is missing or damaged.", "small", True)
        explain = button("How to mend it", lambda: message_box(self, self.problem).open())
        self.setLayout(column(text, explain, gap=6, margins=(10, 10)))
        self.hide()
        hub.scanner.model_checked.connect(self._show)
        hub.background.run("files", hub.library.model_problem, self._show)

    def _show(self, problem: str) -> None:
        self.problem = problem
        self.setVisible(bool(problem))

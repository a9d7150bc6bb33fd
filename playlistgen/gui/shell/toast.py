"""A line that says what just happened, and offers to undo it."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from playlistgen.gui.widgets.buttons import Action, button
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import row


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._over = parent
        self._undo: Action | None = None
        self.text = label(wrap=True)
        self.undo_button = button("Undo", self.undo)
        self.setLayout(row(self.text, self.undo_button, gap=14, margins=(16, 10)))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, undo: Action | None) -> None:
        self._undo = undo
        self.text.setText(text)
        width = min(self.text.fontMetrics().horizontalAdvance(text) + 8, max(self._over.width() - 560, 240))
        self.text.setFixedSize(width, self.text.fontMetrics().height())
        self.text.setFixedHeight(self.text.heightForWidth(width))
        self.undo_button.setVisible(undo is not None)
        self.resize(self.sizeHint())
        self.move(20, self._over.height() - self.height() - 8)  # clear of the map's weights and buttons
        self.show()
        self.raise_()
        self._timer.start(3000 + 50 * len(text) + (4000 if undo else 0))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    @property
    def offers_undo(self) -> bool:
        return self.undo_button.isVisible()

    def undo(self) -> None:
        undo = self._undo
        self._undo = None
        self.hide()
        if undo:
            undo()

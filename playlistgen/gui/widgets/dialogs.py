"""Small dialogs, and the line that says what just happened and offers to undo it.

None blocks, and all show text as text.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QInputDialog, QLabel, QMessageBox, QPlainTextEdit, QWidget

from playlistgen.domain import shown_path
from playlistgen.gui.widgets.buttons import Action, button
from playlistgen.gui.widgets.layout import column, label, literal, row


def message_box(parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.NoIcon) -> QMessageBox:
    box = QMessageBox(icon, "playlistgen", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def confirm(parent: QWidget, question: str, verb: str, then: Action) -> None:
    box = message_box(parent, question)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(box.deleteLater)
    box.open()


def ask_name(parent: QWidget, title: str, suggestion: str, then: Callable[[str], object], prompt: str = "Name") -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(literal(prompt))
    for text in dialog.findChildren(QLabel):
        text.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setTextValue(suggestion)
    dialog.resize(380, dialog.sizeHint().height())
    dialog.textValueSelected.connect(then)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_folder(parent: QWidget, title: str, start: str, then: Callable[[str], object]) -> None:
    chooser = QFileDialog(parent, title, start)
    chooser.setFileMode(QFileDialog.FileMode.Directory)
    chooser.fileSelected.connect(then)
    chooser.open()


def ask_where_to_save(
    parent: QWidget, title: str, suggestion: Path, kind: str, suffixes: Collection[str], then: Callable[[Path], object]
) -> None:
    """A name that ends in none of `suffixes` gets the suggestion's."""

    def use(name: str) -> None:
        if Path(name).suffix.lower() in suffixes:
            then(Path(name))
        elif (path := Path(name + suggestion.suffix)).exists():  # which the chooser has not asked about
            confirm(parent, f"Replace {shown_path(path)}?", "Replace", partial(then, path))
        else:
            then(path)

    chooser = QFileDialog(parent, title, str(suggestion.parent), f"{kind} (*{suggestion.suffix})")
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.selectFile(suggestion.name)
    chooser.fileSelected.connect(use)
    chooser.open()


def show_list(parent: QWidget, heading: str, lines: list[str], extras: Mapping[str, Action] | None = None) -> None:
    """`extras` are further buttons, which close it too."""
    dialog = QDialog(parent)
    text = QPlainTextEdit("\n".join(lines), readOnly=True)
    dialog.setWindowTitle("playlistgen")
    text.setAccessibleName(heading)
    close = row(None, done := button("Close", dialog.accept, kind="primary"))
    for name, action in (extras or {}).items():
        close.insertWidget(close.count() - 1, extra := button(name, action))
        extra.clicked.connect(dialog.accept)
    dialog.setLayout(column(label(heading, "strong", wrap=True), text, close, gap=12, margins=(20, 20)))
    text.setVisible(bool(lines))
    done.setDefault(True)
    done.setFocus()
    dialog.resize(640, 340 if lines else 0)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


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

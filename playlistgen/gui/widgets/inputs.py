"""Sliders, the search box and other inputs."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QSlider,
    QSpinBox,
    QStyle,
    QWidget,
)

from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import Action
from playlistgen.gui.widgets.layout import tip


def control_key() -> str:
    """As the keyboard calls it: on a Mac, Qt's Ctrl is the command key."""
    return "⌘" if sys.platform == "darwin" else "Ctrl"


class KeptKeys(QObject):
    """While the widget has the focus it gets these keys, and the window's shortcuts do not."""

    def __init__(self, widget: QWidget, *keys: str) -> None:
        super().__init__(widget)
        self._keys = [QKeySequence(each) for each in keys]
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_asked = event.type() == QEvent.Type.ShortcutOverride
        if is_asked and isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) in self._keys:
            event.accept()
            return True
        return False


class Slider(QSlider):
    """A click goes straight to the place clicked."""

    def __init__(self, name: str, maximum: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(maximum)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            at = round(event.position().x()) - 6
            self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), at, self.width() - 12))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def show_value(self, value: int) -> None:
        """Without signals, and never out of the listener's hand."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


def limit_box(maximum: int, step: int, unit: str) -> QSpinBox:
    box = QSpinBox(maximum=maximum, singleStep=step, suffix=f" {unit}")
    box.setSpecialValueText("No limit")
    box.setMaximumWidth(140)
    return box


class NameList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("names")
        self.setAccessibleName(name)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_names(self, names: list[str]) -> None:
        self.clear()
        self.addItems(names)
        self.setCurrentRow(0)


class SearchBox(QLineEdit):
    HELP = (
        "Exactly: artist:bach  genre:jazz  year:1960-1969  bpm:120-130  -genre:metal\n"
        "rating:4-5  plays:10-  played:30d  mood:calm  (genre:jazz OR genre:blues)"
    )
    down_pressed = Signal()
    escaped = Signal()
    escape_clears = False

    def __init__(self, placeholder: str, on_search: Action, wait_ms: int = 30) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        self.setAccessibleName(placeholder)
        self.setToolTip(tip(self.HELP))
        self.addAction(theme.icon("magnify", "dim"), QLineEdit.ActionPosition.LeadingPosition)
        self._pause = QTimer(self, singleShot=True, interval=wait_ms)
        self._pause.timeout.connect(lambda: on_search())
        self.textChanged.connect(lambda: self._pause.start())

    def show_text(self, text: str) -> None:
        """Without searching for it."""
        self.setText(text)
        self._pause.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.down_pressed.emit()
        elif event.key() == Qt.Key.Key_Escape and self.text() and self.escape_clears:
            self.clear()
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

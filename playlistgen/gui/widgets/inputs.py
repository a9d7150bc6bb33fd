"""Sliders and other inputs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QListWidget,
    QSlider,
    QSpinBox,
    QStyle,
)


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

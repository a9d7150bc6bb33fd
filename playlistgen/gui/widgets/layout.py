"""Rows, columns and forms."""

from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLayout,
    QWidget,
)

from playlistgen.gui.widgets.labels import label

# A widget or layout, with a stretch factor if in a pair; a number is a gap, and None a spring.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margins: tuple[int, int]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, gap: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def panel(layout: QLayout, name: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


class Form(QFormLayout):
    def addRow(self, text: str, field: QWidget | QLayout) -> None:  # type: ignore[override]
        """With the label level with the field's text."""
        super().addRow(name := label(text, "field"), field)
        if isinstance(field, QWidget):
            name.setBuddy(field)

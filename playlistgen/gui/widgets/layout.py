"""Rows, columns, forms, labels and tooltips."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QSizePolicy,
    QWidget,
)

# A widget or layout, with a stretch factor if in a pair; a number is a gap, and None a spring.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is made markup, with the text escaped."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For menus and buttons, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


class Line(QLabel):
    """One line that is shortened to fit, so that a long title never widens the window."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        self.setToolTip(tip(self.text()) if shown != self.text() else "")
        with QPainter(self) as painter:
            font = painter.font()
            font.setUnderline(self._underlined())
            painter.setFont(font)
            painter.drawText(self.rect(), self.alignment(), shown)

    def _underlined(self) -> bool:
        return False


class LinkLabel(Line):
    """A name that leads to its page. Only its text is clickable."""

    def __init__(self, follow: Callable[[], object], kind: str = "") -> None:
        super().__init__(kind=kind)
        self._follow = follow
        self._pointed = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _point(self, pointed: bool) -> None:
        self._pointed = pointed
        self.setCursor(Qt.CursorShape.PointingHandCursor if pointed else Qt.CursorShape.ArrowCursor)
        self.update()

    def _on_text(self, event: QMouseEvent) -> bool:
        return event.position().x() < self.fontMetrics().horizontalAdvance(self.text())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._on_text(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._on_text(event):
            self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._follow()
        else:
            super().keyPressEvent(event)

    def _underlined(self) -> bool:
        return self._pointed or self.hasFocus()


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

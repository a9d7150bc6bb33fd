"""Small parts that every view is built from. All of them show text as text, never as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QToolButton,
    QWidget,
)

from playlistgen.domain import Song
from playlistgen.gui import theme
from playlistgen.gui.covers import Covers

Action = Callable[[], object]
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
            painter.drawText(self.rect(), self.alignment(), shown)


def button(text: str, action: Action | None, icon: str = "", kind: str = "") -> QPushButton:
    made = QPushButton(f" {literal(text)}" if icon else literal(text), autoDefault=False)
    made.setProperty("kind", kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        theme.set_icon(made, icon, "on_accent" if kind == "primary" else "text")
        made.setIconSize(QSize(18, 18))
    if action:
        made.clicked.connect(lambda: action())
    return made


def icon_button(icon: str, name: str, action: Action | None, size: int = 20, role: str = "text") -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(size, size))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    theme.set_icon(made, icon, role)
    name_button(made, name)
    if action:
        made.clicked.connect(lambda: action())
    return made


def name_button(made: QWidget, name: str) -> None:
    made.setAccessibleName(name)
    made.setToolTip(tip(name))


def menu_button(
    name: str, fill: Callable[[QMenu], object], icon: str = "dots-horizontal", named: bool = False
) -> QToolButton:
    """The menu is filled each time it opens."""
    made = icon_button(icon, name, None)
    if named:
        made.setText(f" {name}")
        made.setProperty("kind", "named")
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def add_action(menu: QMenu, text: str, action: Action, icon: str = "", checked: bool | None = None) -> QAction:
    added = menu.addAction(literal(text))
    if icon:
        added.setIcon(theme.icon(icon, "dim"))
    if checked is not None:
        added.setCheckable(True)
        added.setChecked(checked)
    added.triggered.connect(lambda: action())
    return added


def fill_on_opening(menu: QMenu, fill: Action) -> None:
    menu.aboutToShow.connect(lambda: fill(), Qt.ConnectionType.SingleShotConnection)


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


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


class SearchBox(QLineEdit):
    HELP = (
        "Any words, or fields: artist:bach  genre:jazz  year:1960-1969  bpm:120-130\n"
        'album:"blue train"  composer:  folder:  title:   A minus excludes: -genre:metal'
    )

    def __init__(self, placeholder: str, on_search: Action, wait_ms: int = 30) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        self.setAccessibleName(placeholder)
        self.setToolTip(tip(self.HELP))
        self.addAction(theme.icon("magnify", "dim"), QLineEdit.ActionPosition.LeadingPosition)
        self._pause = QTimer(self, singleShot=True, interval=wait_ms)
        self._pause.timeout.connect(lambda: on_search())
        self.textChanged.connect(lambda: self._pause.start())


class Cover(QWidget):
    def __init__(self, covers: Covers, side: int) -> None:
        super().__init__()
        self._covers = covers
        self._song: Song | None = None
        self.setFixedSize(side, side)
        covers.arrived.connect(self.update)

    def show_song(self, song: Song | None) -> None:
        self._song = song
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        radius = 4 + self.width() / 24
        with QPainter(self) as painter:
            if self._song:
                self._covers.paint(painter, QRectF(self.rect()), self._song, radius)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("hover"))
            painter.drawRoundedRect(self.rect(), radius, radius)
            inset = self.width() * 3 // 10
            theme.icon("music-note", "dim").paint(painter, self.rect().adjusted(inset, inset, -inset, -inset))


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


class Form(QFormLayout):
    def addRow(self, text: str, field: QWidget | QLayout) -> None:  # type: ignore[override]
        """With the label level with the field's text."""
        super().addRow(name := label(text, "field"), field)
        if isinstance(field, QWidget):
            name.setBuddy(field)

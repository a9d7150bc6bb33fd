"""Buttons and menus."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
)

from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.layout import literal, tip

Action = Callable[[], object]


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

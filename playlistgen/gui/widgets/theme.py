"""Colours, icons and the style sheet, in light and dark.

The icons are from QtAwesome's Material Design font. Importing QtAwesome itself would add a quarter to the launch.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication

_SIDE = 128  # Qt scales it down, and keeps each size that it needs

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the resources inside the package; a checkout has them beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def font_files() -> list[Path]:
    """The map from names to characters, and the font."""
    spec = find_spec("qtawesome")
    assert spec
    assert spec.submodule_search_locations
    fonts = Path(next(iter(spec.submodule_search_locations)), "fonts")
    return [next(fonts.glob(f"materialdesignicons6-*.{kind}")) for kind in ("json", "ttf")]


@cache
def _font() -> tuple[QFont, dict[str, str]]:
    names, file = font_files()
    font = QFont(QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(file.read_bytes())))
    font.setPixelSize(_SIDE * 7 // 8)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font, json.loads(names.read_bytes())


def glyph(name: str, colour: str) -> QPixmap:
    font, codes = _font()
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return pixmap


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    card: str
    line: str
    groove: str
    hover: str
    selected: str
    text: str
    dim: str
    accent: str
    accent_hover: str
    on_accent: str
    good: str
    bad: str


LIGHT = Colours(
    window="#f9f9fb", sidebar="#f1f1f5", card="#ffffff", line="#e1e2e8", groove="#d3d4dc", hover="#ececf1",
    selected="#fbe4dc", text="#1c1d24", dim="#656877", accent="#cc4222", accent_hover="#b5371a",
    on_accent="#ffffff", good="#187a4b", bad="#b3344a",
)  # fmt: skip
DARK = Colours(
    window="#16171c", sidebar="#111216", card="#1e2027", line="#2b2d36", groove="#3a3d48", hover="#272933",
    selected="#3b2a29", text="#ededf2", dim="#9b9eae", accent="#ff7d5c", accent_hover="#ff957a",
    on_accent="#1b100c", good="#5fd39b", bad="#ff8a9b",
)  # fmt: skip

_colours = LIGHT


def is_dark() -> bool:
    return _colours is DARK


def colour(role: str) -> QColor:
    return QColor(getattr(_colours, role))


@lru_cache(maxsize=512)
def _icon(name: str, shade: str, disabled: str) -> QIcon:
    made = QIcon(usual := glyph(name, shade))
    made.addPixmap(usual, QIcon.Mode.Selected)  # or Qt would tint it
    made.addPixmap(glyph(name, disabled), QIcon.Mode.Disabled)
    return made


def icon(name: str, role: str = "text") -> QIcon:
    """A Material Design icon."""
    return _icon(name, getattr(_colours, role), _colours.groove)


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


def set_icon(button: QAbstractButton, name: str, role: str = "text") -> None:
    """An icon that follows later changes of theme."""
    button.setProperty("themedIcon", f"{name} {role}")
    button.setIcon(icon(name, role))


def _palette() -> QPalette:
    palette = QPalette(colour("card"), colour("window"))
    role = QPalette.ColorRole
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        "card": (role.Base, role.ToolTipBase),
        "dim": (role.PlaceholderText,),
        "selected": (role.Highlight,),
        "accent": (role.Accent, role.Link),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("dim"))
    return palette


def apply(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    global _colours
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    # Qt's own parts, such as the arrows of its file dialog, follow this where the platform allows.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    app.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wanted = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    if wanted is _colours and app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    _colours = wanted
    app.setPalette(_palette())
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(_colours), resources=RESOURCES.as_posix()))
    for widget in app.allWidgets():
        if isinstance(widget, QAbstractButton) and (themed := widget.property("themedIcon")):
            set_icon(widget, *themed.split())

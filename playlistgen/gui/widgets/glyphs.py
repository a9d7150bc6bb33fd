"""Icons from QtAwesome's Material Design font. Importing QtAwesome itself would add a quarter to the launch."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter, QPixmap

_SIDE = 128  # Qt scales it down, and keeps each size that it needs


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

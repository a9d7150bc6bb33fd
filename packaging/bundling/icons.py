"""The app's icon as pictures."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from bundling import ROOT, WORK

SVG = ROOT / "resources/icon.svg"


def render(path: Path, side: int) -> Path:
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    if not reader.read().save(str(path)):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
    return path


def program_icon() -> str | None:
    if sys.platform == "linux":
        return None
    path = WORK / ("icon.ico" if sys.platform == "win32" else "icon.icns")
    Image.open(render(WORK / "icon.png", 1024)).save(path)
    return str(path)

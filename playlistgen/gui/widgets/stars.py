"""A rating as five stars."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playlistgen.domain import MOST_STARS
from playlistgen.gui.widgets import theme

STAR = 16  # pixels


def paint_stars(painter: QPainter, left: int, middle: int, stars: int, with_empty: bool) -> None:
    for number in range(MOST_STARS if with_empty else stars):
        icon = theme.icon("star", "accent") if number < stars else theme.icon("star-outline", "dim")
        icon.paint(painter, QRect(left + STAR * number, middle - STAR // 2, STAR, STAR))


def stars_clicked(offset: float, before: int) -> int:
    """`offset` is from the first star's left. A click on the last full star takes them all away."""
    stars = min(max(int(offset // STAR) + 1, 1), MOST_STARS)
    return 0 if stars == before else stars


def stars_typed(event: QKeyEvent) -> int | None:
    return int(event.text()) if event.text() in list(map(str, range(MOST_STARS + 1))) else None


class Stars(QWidget):
    def __init__(self, rate: Callable[[int], object]) -> None:
        super().__init__()
        self._rate = rate
        self.stars = 0
        self.setFixedSize(STAR * MOST_STARS, STAR + 8)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Rate this song")

    def show_stars(self, stars: int | None) -> None:
        self.stars = stars or 0
        self.setAccessibleName(f"Rating: {self.stars} of {MOST_STARS} stars. Type a number to change it")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.hasFocus():
                painter.fillRect(self.rect(), theme.colour("selected"))
            paint_stars(painter, 0, self.height() // 2, self.stars, with_empty=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._rate(stars_clicked(event.position().x(), self.stars))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (stars := stars_typed(event)) is None:
            super().keyPressEvent(event)
        else:
            self._rate(stars)

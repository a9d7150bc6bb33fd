"""How much each facet counts, as bars that move when a song is dragged."""

from PySide6.QtCore import QEasingCurve, QEvent, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playlistgen.app.map import MapSnapshot
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.labels import tip

_LINE, _NAME, _NUMBER, _GAP = 20, 69, 24, 12


class WeightBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("What counts as similar")
        self.weights: dict[str, float] = {}
        self._before: dict[str, float] = {}
        self._meanings: list[str] = []
        self._usual: dict[str, float] = {}
        self._change = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=900)
        self._change.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._change.valueChanged.connect(lambda _: self.update())

    def show_snapshot(self, snapshot: MapSnapshot) -> None:
        if snapshot.catalog.facet_weights != self.weights:
            self._before = self.weights
            self.weights = snapshot.catalog.facet_weights
            self._meanings = [f"{facet.name}: {facet.meaning}" for facet in snapshot.catalog.facets]
            self._usual = snapshot.catalog.usual_weights
            self.setFixedHeight(_LINE * self._lines())
            self.setAccessibleDescription(", ".join(f"{name} {weight:.1f}" for name, weight in self.weights.items()))
            self._change.stop()
            self._change.start()

    def _lines(self) -> int:
        return (len(self.weights) + 1) // 2

    def _area(self, index: int) -> QRectF:
        """In two columns, to leave room for the songs above."""
        column, line = divmod(index, self._lines())
        width = (self.width() - _GAP) / 2
        return QRectF(column * (width + _GAP), line * _LINE, width, _LINE)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            for index, meaning in enumerate(self._meanings):
                if self._area(index).contains(event.pos()):
                    QToolTip.showText(event.globalPos(), tip(meaning), self)
                    return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        done = self._change.currentValue() or 0.0
        shown = {name: self._before.get(name, w) * (1 - done) + w * done for name, w in self.weights.items()}
        longest = max([2.0, *shown.values()])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            for index, (name, weight) in enumerate(shown.items()):
                area = self._area(index)
                room = area.width() - _NAME - _NUMBER
                painter.setPen(theme.colour("text"))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
                painter.setPen(theme.colour("dim"))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{weight:.1f}")
                painter.setPen(Qt.PenStyle.NoPen)
                raised = weight > 1.045 * self._usual[name]
                for role, share in (("hover", 1.0), ("accent" if raised else "dim", weight / longest)):
                    painter.setBrush(theme.colour(role))
                    painter.drawRoundedRect(QRectF(area.x() + _NAME, area.center().y() - 3, room * share, 6), 3, 3)

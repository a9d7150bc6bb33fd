"""How much each facet counts, as bars that move when a song is dragged."""

from PySide6.QtCore import QEasingCurve, QEvent, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playlistgen.app.map import MapSnapshot
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.labels import tip

_LINE, _NAME, _NUMBER = 17, 78, 42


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
        if snapshot.facet_weights != self.weights:
            self._before = self.weights
            self.weights = snapshot.facet_weights
            self._meanings = [f"{facet.name}: {facet.meaning}" for facet in snapshot.catalog.facets]
            self._usual = snapshot.usual_weights
            self.setFixedHeight(_LINE * len(self.weights))
            self.setAccessibleDescription(", ".join(f"{name} {weight:.1f}" for name, weight in self.weights.items()))
            self._change.stop()
            self._change.start()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and 0 <= (line := event.pos().y() // _LINE) < len(self._meanings):
            QToolTip.showText(event.globalPos(), tip(self._meanings[line]), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        done = self._change.currentValue() or 0.0
        room = self.width() - _NAME - _NUMBER
        shown = {name: self._before.get(name, w) * (1 - done) + w * done for name, w in self.weights.items()}
        longest = max([2.0, *shown.values()])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            for line, (name, weight) in enumerate(shown.items()):
                area = QRectF(0, line * _LINE, self.width(), _LINE)
                painter.setPen(theme.colour("text"))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
                painter.setPen(theme.colour("dim"))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{weight:.1f}×")
                painter.setPen(Qt.PenStyle.NoPen)
                raised = weight > 1.045 * self._usual[name]
                for role, share in (("hover", 1.0), ("accent" if raised else "dim", weight / longest)):
                    painter.setBrush(theme.colour(role))
                    painter.drawRoundedRect(QRectF(_NAME, area.center().y() - 3, room * share, 6), 3, 3)

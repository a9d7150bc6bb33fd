"""History: the one timeline, and a picture of a period."""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QDate, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDateEdit, QScrollArea, QWidget

from playlistgen.app.library.history import Summary, summary_of
from playlistgen.domain import Song, Topic, counted, long_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.stations.history import History
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.layout import Line, LinkLabel, column, label, panel, row, tip

_PERIODS = {"The last 7 days": 7, "The last 30 days": 30, "The last 12 months": 365, "All time": 0, "Other dates": None}
_LEAST_SCALE = 0.5  # so that a small share of skips looks small
_TOP, _MOST_MONTHS, _LABEL_HEIGHT, _WIDEST_BAR = 5, 36, 16, 44


def _month_bar(month: str, skipped: int, picks: int) -> tuple[float, str, str]:
    day = datetime.strptime(month, "%Y-%m")
    return skipped / picks, f"{day:%b}: {skipped / picks:.0%}", f"{day:%B %Y}: {skipped:,} of {counted(picks, 'pick')}"


class Bars(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(84)
        self.setMouseTracking(True)
        self.bars: Sequence[tuple[float, str, str]] = ()

    def show_bars(self, bars: Sequence[tuple[float, str, str]]) -> None:
        """Each has a height, a label, and a sentence."""
        self.bars = bars
        self.setAccessibleDescription("; ".join(sentence for *_, sentence in bars))
        self.update()

    @property
    def _step(self) -> float:
        return min(self.width() / max(len(self.bars), 1), 2 * _WIDEST_BAR)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = int(event.position().x() / self._step)
        self.setToolTip(tip(self.bars[place][2]) if 0 <= place < len(self.bars) else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        floor = self.height() - _LABEL_HEIGHT
        tallest = max((value for value, *_ in self.bars), default=0)
        tallest = max(tallest, _LEAST_SCALE)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            free_from = 0.0
            for place, (value, text, _) in enumerate(self.bars):
                left, height = place * self._step, max(2, (floor - 2) * value / tallest)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent" if value else "line"))
                painter.drawRoundedRect(QRectF(left, floor - height, min(self._step - 3, _WIDEST_BAR), height), 2, 2)
                width = painter.fontMetrics().horizontalAdvance(text)
                if text and free_from <= left <= self.width() - width:
                    painter.setPen(theme.colour("dim"))
                    painter.drawText(QRectF(left, floor + 2, width + 2, _LABEL_HEIGHT), text)
                    free_from = left + width + 8


class Ranking(QWidget):
    def __init__(self, heading: str, name_of: Callable[[Song], str], follow: Callable[[Song], object]) -> None:
        super().__init__()
        self._name_of = name_of
        self._songs: list[Song] = []
        self.names = [LinkLabel(lambda place=place: follow(self._songs[place])) for place in range(_TOP)]  # type: ignore[misc]
        self._plays = [label(kind="small") for _ in range(_TOP)]
        lines = (row((name, 1), plays) for name, plays in zip(self.names, self._plays, strict=True))
        self.setLayout(column(label(heading, "strong"), *lines, gap=3))

    def show_ranking(self, ranking: Sequence[tuple[Song, int]]) -> None:
        self._songs = [song for song, _ in ranking]
        self.setVisible(bool(ranking))
        for place, (name, plays) in enumerate(zip(self.names, self._plays, strict=True)):
            for each in (name, plays):
                each.setVisible(place < len(ranking))
            if place < len(ranking):
                name.setText(self._name_of(ranking[place][0]))
                plays.setText(counted(ranking[place][1], "play"))


class HistoryView(View):
    topics: ClassVar = {Topic.HISTORY, Topic.REMOVALS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.period = QComboBox()
        self.period.setAccessibleName("Period")
        self.period.addItems(list(_PERIODS))
        self.period.setCurrentIndex(1)
        self.period.currentIndexChanged.connect(self.invalidate)
        self.dates = [QDateEdit(QDate.currentDate().addDays(days)) for days in (-1, 0)]
        for each, name in zip(self.dates, ("From", "To"), strict=True):
            each.setAccessibleName(name)
            each.setCalendarPopup(True)
            each.setMinimumDate(QDate(1971, 1, 1))
            each.setDisplayFormat("d MMM yyyy")
            each.dateChanged.connect(self.invalidate)
        self._dates = panel(row(self.dates[0], label("to", "dim"), self.dates[1]))
        self.total = Line(kind="dim")
        self.timeline = History(hub)
        self.timeline.advice = "What you listen to appears here."
        self.setFocusProxy(self.timeline)
        self.rankings = (
            Ranking("Songs", lambda song: song.caption, lambda song: hub.show_album(song.id)),
            Ranking("Artists", lambda song: song.artist, lambda song: hub.show_artist(song.artist)),
            Ranking("Albums", lambda song: song.album, lambda song: hub.show_album(song.id)),
        )
        self.hours, self.skips = Bars("Plays by the hour"), Bars("Picks skipped, by the month")
        self._skips = panel(column(label("Picks that you skipped", "strong"), self.skips, gap=4))
        charts = (column(label("Hours of the day", "strong"), self.hours, gap=4), self._skips)
        self._picture = panel(column(*charts, *self.rankings, None, gap=14, margins=(16, 14)), "card")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self._picture)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = row(label("History", "title"), 8, (self.total, 1), self._dates, self.period)
        self.setLayout(column(heading, (row((self.timeline, 6), (scroll, 5), gap=20), 1), gap=14, margins=MARGINS))

    def _span(self) -> tuple[float, float]:
        def midnight(day: date) -> float:
            return datetime.combine(day, time()).timestamp()

        if (days := _PERIODS[self.period.currentText()]) is not None:
            today = date.fromtimestamp(self.hub.library.now())
            return midnight(today - timedelta(days - 1)) if days else -math.inf, math.inf
        first, last = sorted(date.fromisoformat(each.date().toString(Qt.DateFormat.ISODate)) for each in self.dates)
        return midnight(first), midnight(last + timedelta(1))

    def refresh(self) -> None:
        start, end = self._span()
        self._dates.setVisible(end < math.inf)
        self.timeline.show_all(end)
        self.hub.background.run(
            "read on", partial(summary_of, self.hub.library, start, end, _TOP), self._show, key=self
        )

    def _show(self, summary: Summary) -> None:
        plays = sum(summary.plays_by_hour)
        self.total.setText(
            f"{counted(plays, 'play')}  ·  {long_time(summary.seconds)}" if plays else "No plays in this period"
        )
        for ranking, own in zip(self.rankings, summary[:3], strict=True):
            ranking.show_ranking(own)
        self.hours.show_bars([
            (count, f"{hour}:00" * (hour % 6 == 0), f"{counted(count, 'play')} from {hour}:00")
            for hour, count in enumerate(summary.plays_by_hour)
        ])  # fmt: skip
        months = summary.picks_by_month[-_MOST_MONTHS:]
        self._skips.setVisible(bool(months))
        self.skips.show_bars([_month_bar(*each) for each in months if each[0]])

"""Making or changing a playlist that follows a curve, and drawing the curve with its songs on it."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import msgspec
import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QComboBox, QProgressBar, QSpinBox, QWidget

from playlistgen.app.playlists.generate import LONGEST_MINUTES, levels_of, shaped_playlist
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import CURVES, Measure, Shape, SongSource, usual_measure
from playlistgen.app.stations.station import Station
from playlistgen.app.wishes.answer import WishedSongs
from playlistgen.domain import Song, clock_time, counted, long_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.songs.wishing import WishBox
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import Form, column, label, row, tip

_POINTS = 25
_LEFT, _EDGE, _BOTTOM = 64, 10, 20
_REACH = 12
_KEY_STEP = 0.1

_USUAL_MINUTES = 45
_MEASURES: dict[Measure, str] = {"energy": "Follow the energy", "pace": "Follow my steps", "tempo": "Follow the tempo"}


class CurveView(QWidget):
    drawn = Signal()
    song_clicked = Signal(int)  # its place

    def __init__(self, drawable: bool) -> None:
        super().__init__()
        self._drawable = drawable
        self.curve = [0.5] * _POINTS
        self.marked: Sequence[int] = ()  # places of songs
        self._songs: Sequence[Song] = ()
        self._spots: list[tuple[float, float]] = []
        self._ends = ("", "")
        self._last: tuple[int, float] | None = None  # of the stroke being drawn
        self._cursor = 0  # the point that the keys move
        self.setMinimumHeight(96)
        self.setMouseTracking(True)
        self.setAccessibleName("The curve. The arrow keys move along it and bend it" if drawable else "The curve")
        if drawable:
            self.setCursor(Qt.CursorShape.CrossCursor)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_curve(self, curve: Sequence[float]) -> None:
        self.curve = np.interp(np.linspace(0, 1, _POINTS), np.linspace(0, 1, len(curve)), curve).tolist()
        self.update()

    def show_songs(self, shape: Shape, songs: Sequence[Song]) -> None:
        self._songs = songs if shape.scale else ()
        self._spots = []
        self._ends = ("Calm", "Lively") if shape.measure == "energy" else ("Slow", "Fast")
        if self._songs:
            ends = list(accumulate(song.duration for song in songs))
            times = [(end - song.duration / 2) / max(ends[-1], 1) for end, song in zip(ends, songs, strict=True)]
            self._spots = list(zip(times, np.nan_to_num(levels_of(shape, songs)).tolist(), strict=True))
            if shape.measure != "energy":
                self._ends = (f"{shape.scale[0]:.0f} bpm", f"{shape.scale[-1]:.0f} bpm")
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_LEFT, _EDGE, -_EDGE - 4, -_BOTTOM - 2)

    def _point(self, time: float, level: float) -> QPointF:
        plot = self._plot
        return QPointF(plot.left() + time * plot.width(), plot.bottom() - level * plot.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        line = [self._point(number / (_POINTS - 1), level) for number, level in enumerate(self.curve)]
        tint = theme.colour("accent")
        tint.setAlpha(36)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("text" if self.hasFocus() else "line"))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
            self._paint_axes(painter)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawPolygon(QPolygonF([self._point(0, 0), *line, self._point(1, 0)]))
            painter.setPen(QPen(theme.colour("accent"), 2))
            painter.drawPolyline(QPolygonF(line))
            if self.hasFocus():
                painter.drawEllipse(line[self._cursor], 8, 8)
            painter.setPen(QPen(theme.colour("card"), 1.5))
            for place, spot in enumerate(self._spots):
                radius = 7 if place in self.marked else 4.5
                painter.setBrush(theme.colour("accent" if place in self.marked else "text"))
                painter.drawEllipse(self._point(*spot), radius, radius)

    def _paint_axes(self, painter: QPainter) -> None:
        font = painter.font()
        font.setPixelSize(12)
        painter.setFont(font)
        painter.setPen(theme.colour("dim"))
        plot = self._plot
        side = QRectF(_EDGE, plot.top() - 4, _LEFT, plot.height() + 8)
        below = QRectF(plot.left(), plot.bottom(), plot.width(), _BOTTOM)
        align = Qt.AlignmentFlag
        painter.drawText(side, align.AlignBottom, self._ends[0])
        painter.drawText(side, align.AlignTop, self._ends[1])
        painter.drawText(below, align.AlignVCenter, "Start")
        length = long_time(sum(song.duration for song in self._songs)) if self._songs else "End"
        painter.drawText(below, align.AlignVCenter | align.AlignRight, length)

    def _song_at(self, point: QPointF) -> int | None:
        gaps = [(self._point(*spot) - point).manhattanLength() for spot in self._spots]
        return gaps.index(min(gaps)) if gaps and min(gaps) < _REACH else None

    def _draw_to(self, point: QPointF) -> None:
        plot = self._plot
        number = round(min(max((point.x() - plot.left()) / plot.width(), 0), 1) * (_POINTS - 1))
        level = min(max((plot.bottom() - point.y()) / plot.height(), 0), 1)
        (first, low), (last, high) = sorted([self._last or (number, level), (number, level)])
        self.curve[first : last + 1] = np.linspace(low, high, last - first + 1).tolist()
        self.curve[number] = level
        self._last = (number, level)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawable:
            self._draw_to(event.position())
        elif (place := self._song_at(event.position())) is not None:
            self.song_clicked.emit(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last:
            self._draw_to(event.position())
        else:
            place = self._song_at(event.position())
            self.setToolTip("" if place is None else tip(f"{place + 1}. {self._songs[place].caption}"))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._last:
            self._last = None
            self.drawn.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        if event.key() in (keys.Key_Left, keys.Key_Right):
            self._cursor = min(max(self._cursor + (3 if event.key() == keys.Key_Right else -3), 0), _POINTS - 1)
        elif event.key() in (keys.Key_Up, keys.Key_Down):
            bump = np.maximum(1 - np.abs(np.arange(_POINTS) - self._cursor) / 3, 0) * _KEY_STEP
            self.curve = np.clip(self.curve + (bump if event.key() == keys.Key_Up else -bump), 0, 1).tolist()
            self.drawn.emit()
        else:
            super().keyPressEvent(event)
        self.update()


class ShapeDialog(Dialog):
    """It changes `playlist`, or else makes one that is called `name` or after its curve."""

    def __init__(
        self, hub: Hub, name: str = "", source: SongSource | None = None, playlist: Playlist | None = None
    ) -> None:
        super().__init__(hub.window, hub)
        self.setWindowTitle("A playlist with a shape")
        self._name = name
        self._playlist = playlist
        shape = (
            recipe
            if playlist and isinstance(recipe := playlist.recipe, Shape)
            else Shape(CURVES["Run"], _USUAL_MINUTES)
        )
        source = source or shape.source
        self._made: tuple[Shape, list[Song]] | None = None
        self._variation = 0
        self.curve = CurveView(drawable=True)
        self.curve.drawn.connect(lambda: self._choose(""))
        self.curve.show_curve(shape.curve)
        self._presets = {name: button(name, partial(self._choose, name)) for name in CURVES}
        for preset in self._presets.values():
            preset.setCheckable(True)
        self._sources = [
            SongSource(),
            *(SongSource(station=station.name) for station in Station.all(hub.library)),
            *(SongSource(shelf=path) for path in hub.shelves.paths()),
        ]
        place = msgspec.structs.replace(source, search="", words="")
        if place not in self._sources:  # it has been renamed or deleted, and choosing songs says so
            self._sources.append(place)
        self.source = QComboBox()
        for each in self._sources:
            self.source.addItem(
                f"Station: {each.station}" if each.station else f"Shelf: {each.shelf}" if each.shelf else "All my music"
            )
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.source.setCurrentIndex(self._sources.index(place))
        self.search = WishBox(hub, "Any, or e.g. 80s rock", self._on_found, wait_ms=400)
        self.search.show_text(source.words or source.search)
        self._exact = source.search  # a saved search keeps its meaning until it is changed
        self.minutes = QSpinBox(minimum=1, maximum=LONGEST_MINUTES, value=round(shape.minutes), suffix=" minutes")
        self.measure = QComboBox()
        for measure, text in _MEASURES.items():
            self.measure.addItem(text, measure)
        self.measure.setCurrentIndex(self.measure.findData(shape.measure))
        self.measure.setToolTip(tip("For steps, half and double time count as equal"))
        self._measure_is_chosen = playlist is not None
        self.measure.activated.connect(lambda: setattr(self, "_measure_is_chosen", True))
        for control, text in (
            (self.source, "Songs from"),
            (self.minutes, "Length"),
            (self.measure, "What the curve is of"),
        ):
            control.setAccessibleName(text)
        for signal in (self.source.activated, self.minutes.valueChanged, self.measure.activated):
            signal.connect(self._generate)
        form = Form()
        form.addRow("Songs from", row((self.source, 1), (self.search, 1)))
        form.addRow("", self.search.chips)
        form.addRow("Length", row(self.minutes, self.measure, None))
        form.addRow("Shape", row(*self._presets.values(), label("or draw below", "dim"), None))
        self.table = SongTable(hub, "Songs of the shape", ("title", "artist", "tempo", "duration"))
        self.working = QProgressBar(maximum=0, textVisible=False)
        self.working.setFixedWidth(60)
        self.outcome = label(kind="dim", wrap=True)
        self._save_button = button("Save playlist", self._save, kind="primary")
        buttons = row(
            self.working,
            (self.outcome, 1),
            button("Other songs", self._vary, "refresh"),
            button("Cancel", self.reject),
            self._save_button,
        )
        self.setLayout(column(form, (self.curve, 2), (self.table, 3), buttons, gap=12, margins=(20, 16)))
        self.resize(QSize(720, 640).boundedTo(hub.window.size()))
        if playlist:  # with the listener's swaps, until something is changed
            self._preset = ""
            self._show((shape, playlist.songs))
        else:
            self._choose("Run")

    def _choose(self, preset: str) -> None:
        """Nothing for a curve that was drawn."""
        self._preset = preset
        for name, each in self._presets.items():
            each.setChecked(name == preset)
        if preset:
            self.curve.show_curve(CURVES[preset])
        self._generate()

    def _vary(self) -> None:
        self._variation += 1
        self._generate()

    def _on_found(self, found: WishedSongs) -> None:
        if found.wish.minutes:
            with QSignalBlocker(self.minutes):
                self.minutes.setValue(round(found.wish.minutes))
        self._generate()

    def _generate(self) -> None:
        library = self._hub.library
        text = self.search.text()
        only = {"search" if text == self._exact else "words": text}
        source = msgspec.structs.replace(self._sources[self.source.currentIndex()], **only)
        shape = Shape(tuple(self.curve.curve), self.minutes.value(), self.measure.currentData(), source)
        preset = None if self._measure_is_chosen else CURVES.get(self._preset)
        variation = self._variation

        def make() -> tuple[Shape, list[Song]]:
            measure = usual_measure(library, preset) if preset else shape.measure
            return shaped_playlist(library, msgspec.structs.replace(shape, measure=measure), variation)

        def refuse(message: str) -> None:
            self.working.hide()
            self.curve.show_songs(shape, [])
            self.table.show_songs([])
            self.outcome.setText(message)

        self._save_button.setEnabled(False)
        self.working.show()
        self.outcome.setText("Choosing songs…")
        self._hub.background.run("think", make, self._show, key=self, on_error=refuse)

    def _show(self, made: tuple[Shape, list[Song]]) -> None:
        shape, songs = self._made = made
        seconds = sum(song.duration for song in songs)
        short = ". There are no more" if seconds < 60 * (shape.minutes - 1) else ""
        self.working.hide()
        self.measure.setCurrentIndex(self.measure.findData(shape.measure))
        self.curve.show_songs(shape, songs)
        self.table.show_songs([song.id for song in songs], keep_place=False)
        self.outcome.setText(f"{counted(len(songs), 'song')}, {clock_time(seconds)}{short}")
        self._save_button.setEnabled(True)

    def _save(self) -> None:
        assert self._made
        shape, songs = self._made
        song_ids = [song.id for song in songs]
        if self._playlist:
            self._hub.change(
                partial(self._playlist.set_recipe, shape, song_ids),
                "The playlist has this shape.",
            )
        else:
            save_playlist(self._hub, self._name or self._preset or "My curve", song_ids, True, shape)
        self.accept()

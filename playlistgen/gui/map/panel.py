"""Beside the map: the songs of a cell, a search or a journey, and how much each facet counts."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEasingCurve, QEvent, QItemSelection, QItemSelectionModel, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolTip, QWidget

from playlistgen.app.map.snapshot import MapSnapshot
from playlistgen.app.shelves.suggestions import BOLD, Placing
from playlistgen.domain import TOP, Song, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.map.actions import change_map
from playlistgen.gui.map.scene import Scene
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.playlists.generating import LengthChoice
from playlistgen.gui.shelves.actions import accept, fill_shelf_menu, reach, reject
from playlistgen.gui.songs.queueing import enqueue
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Row, RowAction
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, button, icon_button, menu_button
from playlistgen.gui.widgets.layout import Line, column, label, panel, row, tip

_LINE, _NAME, _NUMBER, _GAP = 20, 69, 24, 12

_MOST_LISTED = 2000
_UNTAUGHT = "Move songs, and it learns what you listen for."
_NOT_YET = "No one side of the music explains your moves yet."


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


class LessonCard(QFrame):
    """What was learned, in a sentence. A click opens the weights."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.sentence = label(wrap=True)
        self.weights = WeightBars()
        self.weights.hide()
        self.opener = icon_button("chevron-up", "What counts as similar", self._toggle, 16)
        self.setLayout(column(row((self.sentence, 1), self.opener), self.weights, gap=6, margins=(12, 8)))

    def _toggle(self) -> None:
        self.weights.setVisible(self.weights.isHidden())
        theme.set_icon(self.opener, "chevron-up" if self.weights.isHidden() else "chevron-down")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._toggle()

    def show_scene(self, scene: Scene, moved: str) -> None:
        """Until the evidence is steady it says what `moved`."""
        self.weights.show_snapshot(scene.snapshot)
        self.sentence.setText(scene.lesson or moved or (_NOT_YET if scene.filed or scene.pinned else _UNTAUGHT))


class MapPanel(QWidget):
    def __init__(self, hub: Hub, make_shelf: Callable[[], None]) -> None:
        super().__init__()
        self.setFixedWidth(296)
        self._hub = hub
        self.song_ids: Sequence[int] = []
        self.title = Line(kind="heading")
        self.detail = Line(kind="small")
        self.list = SongList(hub, "Songs on the map")
        self.lesson = LessonCard()
        self._shelf_path = ""
        self.more_like = button("More like these", lambda: reach(hub, self._shelf_path, 1))
        self._reaching = panel(
            row(self.more_like, button("Fewer", lambda: reach(hub, self._shelf_path, -1)), None, gap=6)
        )
        self.make_shelf = button("Make this a shelf", make_shelf, "bookshelf")
        self.length = LengthChoice(12, 2, 200)
        self.more = menu_button("More for these songs", self.fill_menu)
        self.buttons = panel(
            row(
                button("Play", self.play, "play", "primary"),
                button("Station", self._start_station, "radio-tower"),
                icon_button("playlist-plus", "Save as a playlist", self._save),
                None,
                self.more,
                gap=6,
            )
        )
        top = column(
            self.title,
            self.detail,
            4,
            self.length,
            self.buttons,
            2,
            self.make_shelf,
            self._reaching,
            gap=3,
            margins=(7, 0),
        )
        self.setLayout(column(top, (self.list, 1), self.lesson, gap=10))

    def show_songs(
        self,
        scene: Scene,
        title: str,
        song_ids: Sequence[int],
        advice: str,
        selected: set[int],
        note: str = "",
        shelf: int = TOP,
    ) -> None:
        """With a shelf, they are its songs."""
        suggestions = scene.snapshot.suggestions
        self._shelf_path = suggestions.tree.path(shelf)
        self._reaching.setVisible(shelf != TOP and suggestions.boldness < BOLD)
        self.song_ids = song_ids
        self.list.advice = advice
        self.title.setText(title)
        self.detail.setText(note or (counted(len(song_ids), "song") if song_ids else ""))
        self.buttons.setVisible(bool(song_ids))

        def read() -> list[Row]:
            listed = self._hub.library.songs_by_id(song_ids[:_MOST_LISTED])
            listed = [song for song in listed if scene.home_of(song.id) is not None or shelf != TOP]
            rows = suggestions.catalog.rows(song.id for song in listed)
            return list(map(partial(self._row, scene), listed, suggestions.describe(rows, shelf)))

        def show(rows: list[Row]) -> None:
            self.list.show_rows(rows)
            selection = QItemSelection()
            model = self.list.model()
            for place, listed in enumerate(rows):
                if listed.song.id in selected:
                    selection.select(model.index(place, 0), model.index(place, 0))
                    self.list.scrollTo(model.index(place, 0))
            self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

        self._hub.background.run("read", read, show, key=self)

    def _row(self, scene: Scene, song: Song, placing: Placing) -> Row:
        hub = self._hub
        if placing.filed:
            return Row(song, "", "Filed", "good")
        if placing.path and song.id not in scene.pinned:
            place = {placing.shelf: [song.id]}
            yes = RowAction("check", f"Put on {placing.path}", partial(accept, hub, place))
            no = RowAction("cancel", "Not this shelf", partial(reject, hub, place), removes=True)
            return Row(song, "", placing.sureness or "Maybe", "dim", (yes, no))
        if song.id in scene.pinned:
            unpin = partial(change_map, hub, [song.id], hub.song_map.unpin, "Unpinned.")
            return Row(song, "", "Pinned", "accent", (RowAction("pin-off-outline", "Unpin", unpin, removes=True),))
        return Row(song)

    def play(self) -> None:
        self._hub.jukebox.play_list(self.title.text(), self.song_ids)

    def _start_station(self) -> None:
        self._hub.start_station(self.song_ids, self.title.text())

    def _save(self) -> None:
        save_playlist(self._hub, self.title.text(), self.song_ids)

    def fill_menu(self, menu: QMenu) -> None:
        add_action(menu, "Play all", self.play, "play")
        add_action(menu, "Add all to queue", lambda: enqueue(self._hub, self.song_ids), "playlist-plus")
        add_action(menu, "Start a station from all", self._start_station, "radio-tower")
        add_action(menu, "Save as a playlist", self._save, "playlist-music-outline")
        fill_shelf_menu(menu.addMenu(theme.icon("bookshelf", "dim"), "Put all on a shelf"), self._hub, self.song_ids)

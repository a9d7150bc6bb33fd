"""The table of songs used by the library, albums and playlists."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QMenu,
    QTableView,
)

from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import paint_advice
from playlistgen.gui.songs.dragging import drag_songs
from playlistgen.gui.songs.queueing import handle_song_key
from playlistgen.gui.songs.song_cells import ClickableCells
from playlistgen.gui.songs.song_model import SongModel
from playlistgen.gui.widgets.buttons import add_action, popup_menu

USUAL_COLUMNS = ("title", "artist", "album", "year", "tempo", "rating", "plays", "duration")
_MOST_RUNS_RESELECTED = 1000  # Qt looks through all of them for each cell
# These columns give way, in this order, when names would get less than so many pixels for each share.
_DISPENSABLE, _LEAST_SHARE = ("tempo", "year", "plays", "folder"), 32


def _runs(rows: Sequence[int]) -> list[tuple[int, int]]:
    """The first and last of each stretch of neighbours."""
    members = set(rows)
    firsts = [row for row in rows if row - 1 not in members]
    return list(zip(firsts, [row for row in rows if row + 1 not in members], strict=True))


def _same_rows(before: Sequence[int], rows: Sequence[int], after: Sequence[int]) -> list[int]:
    """Where those rows' songs are now. A song that is listed twice is told by which of the two it was."""
    if not rows:
        return []
    song_ids = {before[row] for row in rows}

    def occurrences(ids: Sequence[int]) -> dict[int, tuple[int, int]]:
        turns = defaultdict[int, Iterator[int]](count)
        return {row: (id_, next(turns[id_])) for row, id_ in enumerate(ids) if id_ in song_ids}

    chosen = set(map(occurrences(before).get, rows))
    found = [row for row, occurrence in occurrences(after).items() if occurrence in chosen]
    return found if len(_runs(found)) <= _MOST_RUNS_RESELECTED else []


class SongTable(QTableView):
    menu_opening = Signal(QMenu)
    delete_pressed = Signal()

    def __init__(
        self, hub: Hub, name: str, columns: Sequence[str] = USUAL_COLUMNS, model: SongModel | None = None
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setDragEnabled(True)
        self._hub = hub
        self._setting = f"columns of {name}"
        self._shown = hub.setting(self._setting, list(columns))
        self.title = name  # what the player calls the list while it plays
        self.advice = ""
        self.songs = model or SongModel(hub)
        self.setModel(self.songs)
        self._title_column = [column.key for column in self.songs.columns].index("title")
        self._cells = ClickableCells(hub, self, self.songs)
        self._pressed_at = QPoint(-1, -1)
        # A link waits to see whether its click was the first of two, which play the song.
        self._link: Callable[[], None] = lambda: None
        self._link_wait = QTimer(self, singleShot=True, interval=min(QApplication.doubleClickInterval(), 300))
        self._link_wait.timeout.connect(lambda: self._link())
        self.setItemDelegate(self._cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(34)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._open_column_menu)
        hub.state_changed.connect(self._reread)
        hub.changed.connect(self._reread)
        self._lay_out_columns()

    @property
    def ids(self) -> Sequence[int]:
        return self.songs.ids

    def show_songs(self, ids: Sequence[int], keep_place: bool = True) -> None:
        if ids == self.ids:
            return
        rows = _same_rows(self.ids, self.selected_rows(), ids)
        scroll = self.verticalScrollBar().value()
        self.songs.set_ids(ids)
        if rows:
            self.select_rows(rows)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scroll if keep_place else 0)

    def select_rows(self, rows: Sequence[int]) -> None:
        selection = QItemSelection()
        for first, last in _runs(rows):
            selection.select(self.songs.index(first, 0), self.songs.index(last, len(self.songs.columns) - 1))
        flags = QItemSelectionModel.SelectionFlag
        if rows:
            self.selectionModel().setCurrentIndex(self.songs.index(rows[0], self._title_column), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def go_to_first(self) -> None:
        self.setFocus()
        self.select_rows([0] if self.ids else [])

    def show_column(self, key: str, shown: bool) -> None:
        """Without remembering it as the listener's choice."""
        self._shown = sorted(set(self._shown) - {key} | ({key} if shown else set()))
        self._lay_out_columns()

    def selected_rows(self) -> list[int]:
        # From the ranges, because selectedRows makes an object for every row.
        ranges = self.selectionModel().selection()
        spans = (ranges.at(number) for number in range(ranges.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def selected_ids(self) -> list[int]:
        return [self.ids[row] for row in self.selected_rows()]

    def play(self, row: int | None = None) -> None:
        self._hub.jukebox.play_list(self.title, self.ids, row)

    def fill_column_menu(self, menu: QMenu) -> None:
        for column in self.songs.columns:
            heading = "Track number" if column.key == "track" else column.heading
            action = add_action(menu, heading, partial(self._toggle, column.key), checked=column.key in self._shown)
            action.setEnabled(column.key != "title")

    def _open_column_menu(self, point: QPoint) -> None:
        self.fill_column_menu(menu := popup_menu(self))
        menu.popup(self.horizontalHeader().mapToGlobal(point))

    def _toggle(self, key: str) -> None:
        self._shown = sorted(set(self._shown) ^ {key})
        self._hub.save_setting(self._setting, self._shown)
        self._lay_out_columns()

    def _lay_out_columns(self) -> None:
        shown = [column for column in self.songs.columns if column.key in self._shown]
        shares = sum(column.width for column in shown if not column.numeric)
        spare = self.viewport().width() - sum(column.width for column in shown if column.numeric)
        for column in sorted((c for c in shown if c.key in _DISPENSABLE), key=lambda c: _DISPENSABLE.index(c.key)):
            if spare < _LEAST_SHARE * shares:
                shown.remove(column)
                spare += column.width if column.numeric else 0
                shares -= 0 if column.numeric else column.width
        for place, column in enumerate(self.songs.columns):
            self.setColumnHidden(place, column not in shown)
            self.setColumnWidth(place, column.width if column.numeric else max(70, spare * column.width // shares))

    def _reread(self) -> None:
        self.songs.reread()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_advice(self, self.advice)

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_songs(self, self._hub, self.selected_ids())

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._pressed_at = event.position().toPoint() if plain else QPoint(-1, -1)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if (point - self._pressed_at).manhattanLength() < 5 and (action := self._cells.action_at(point)):
            if self._cells.is_on_stars(point):
                action()
            else:
                self._link = action
                self._link_wait.start()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self._pressed_at = QPoint(-1, -1)
        self._link_wait.stop()
        if self.indexAt(point).isValid() and not self._cells.is_on_stars(point):
            self.play(self.indexAt(point).row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if handle_song_key(self._hub, event, self.selected_ids):
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.ids:
            self.play(max(0, self.currentIndex().row()))
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_pressed.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if ids := self.selected_ids():
            menu = popup_menu(self)
            rows = self.selected_rows()
            whole = partial(self.play, rows[0])
            add_action(
                menu, "Play", whole if len(ids) == 1 else partial(self._hub.jukebox.play_list, self.title, ids), "play"
            )
            self._hub.fill_song_menu(menu, ids)
            self.menu_opening.emit(menu)
            menu.popup(event.globalPos())

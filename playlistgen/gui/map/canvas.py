"""The map's surface: it turns the pointer and the keys into what the listener means."""

from collections.abc import Sequence

from PySide6.QtCore import QEasingCurve, QEvent, QPoint, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from playlistgen.domain import TOP, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.map.camera import Camera
from playlistgen.gui.map.drawing import Frame, Still
from playlistgen.gui.map.labels import MapLabel
from playlistgen.gui.map.scene import Glide, Marks, Scene, Target
from playlistgen.gui.songs.dragging import SONGS, drag_songs, dragged_songs
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.layout import tip
from playlistgen.learn import hexagons

ZOOM_STEP = 1.6
_MOST_LANDING, _GLIDE_MS = 5, 600
Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP}


def _means_also(keys: Qt.KeyboardModifier) -> bool:
    return bool(keys & Qt.KeyboardModifier.ControlModifier)


class Canvas(QWidget):
    selected = Signal()  # see `marks`
    cell_activated = Signal()
    song_clicked = Signal(int)
    shelf_clicked = Signal(int)
    rename_asked = Signal(MapLabel)
    menu_asked = Signal(QPoint)
    dropped = Signal(list, Target)
    aim_changed = Signal()

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setAccessibleName("Map")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(True)
        self.setMouseTracking(True)
        self._hub = hub
        self.scene: Scene | None = None
        self.camera = Camera(self)
        self.marks = Marks()
        self.advice = "Laying out the map…"
        self.carried: list[int] = []  # songs being moved without a drag
        self.dragged: list[int] = []  # those that are over the map, carried or not
        self.label_areas: dict[MapLabel, QRectF] = {}
        self._pressed: tuple[QPointF, int | None] | None = None  # where, and on which song
        self._panning = False
        self._still = Still()
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._on_glide)
        hub.covers.arrived.connect(self.update)

    def show_scene(self, scene: Scene | None) -> None:
        is_new = scene is not self.scene
        self.scene = scene
        landed = {glide.song_id: glide for glide in self.marks.landing}
        self.marks.landing = ()
        if scene and is_new:
            self.camera.frame(scene)
            if followers := [Glide(*moved) for moved in scene.moved if moved[0] not in landed]:
                self.marks.glides = followers
                self.marks.glided = 0.0
                self._glide.stop()
                self._glide.start()
        self.update()

    def land(self, song_ids: Sequence[int], place: hexagons.Place) -> None:
        """Shows the songs where they were dropped, until the next scene. No songs take that back."""
        x, y = hexagons.centre(place)
        self.marks.landing = [
            Glide(id_, (x + 0.07 * n, y + 0.05 * n)) for n, id_ in enumerate(song_ids[:_MOST_LANDING])
        ]
        self.update()

    def carry(self, song_ids: list[int]) -> None:
        """The next click or Enter puts these songs down. An empty list cancels."""
        self.carried = self.dragged = song_ids
        home = self.scene.home_of(song_ids[0]) if self.scene and song_ids else None
        self._aim(None if home is None or not self.scene else Target(self.scene.snapshot.cells[home].place))
        self.aim_changed.emit()
        self.setFocus()

    def select(self, indices: Sequence[int], song_ids: set[int]) -> None:
        scene = self.scene
        self.marks.selected_cells = [scene.snapshot.cells[index].number for index in indices] if scene else []
        self.marks.selected_songs = song_ids
        if scene and indices:
            songs = sum(scene.sizes[index] for index in indices)
            self.setAccessibleDescription(f"{scene.name_of(indices[-1])}, {counted(songs, 'song')}")
        self.selected.emit()
        self.update()

    def selection(self) -> list[int]:
        """The indices of the selected cells."""
        return self.scene.indices_of(self.marks.selected_cells) if self.scene else []

    def _on_glide(self, done: float) -> None:
        self.marks.glided = done
        self.update()

    def _label_at(self, point: QPointF) -> MapLabel | None:
        return next((label for label, area in self.label_areas.items() if area.contains(point)), None)

    def _index_at(self, point: QPointF) -> int | None:
        return self.scene.index_at.get(hexagons.place_at(*self.camera.to_map(point))) if self.scene else None

    def _song_at(self, point: QPointF) -> int | None:
        if not self.scene or self._label_at(point):
            return None
        return self.scene.song_at(*self.camera.to_map(point), self.camera.scale)

    def _target_at(self, point: QPointF, keys: Qt.KeyboardModifier) -> Target | None:
        return Target(hexagons.place_at(*self.camera.to_map(point)), _means_also(keys)) if self.scene else None

    def _aim(self, target: Target | None) -> None:
        if target != self.marks.target:
            self.marks.target = target
            self.aim_changed.emit()
            self.update()

    def _put_down(self, song_ids: list[int], target: Target | None) -> None:
        self.carry([])
        if target:
            self.dropped.emit(song_ids, target)

    def _select_at(self, point: QPointF, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> None:
        """Shift adds a cell, and Ctrl a song. A name stands for all its cells."""
        song = self._song_at(point)
        index = self._index_at(point)
        cells = list(label.cells) if (label := self._label_at(point)) else [] if index is None else [index]
        if keys & Qt.KeyboardModifier.ShiftModifier:
            self.select(sorted(set(self.selection()) ^ set(cells)), set())
        else:
            self.select(cells, (self.marks.selected_songs if keys else set()) ^ ({song} if song else set()))

    def _step(self, across: int, down: int, adding: bool) -> None:
        if not (scene := self.scene):
            return
        selection = self.selection()
        index = selection[-1] if selection else None
        start = self.marks.target.place if self.marks.target else scene.snapshot.cells[index or 0].place
        q, r = start
        # Up and down zigzag, so that they keep to a column.
        choices = (
            [(q + across, r)]
            if across
            else [(q + r % 2 - (down > 0), r + down), (q + 1 - r % 2 - (down > 0), r + down)]
        )
        allowed = scene.index_at.keys() | (hexagons.rim(scene.index_at) if self.carried else set())
        place = next((p for p in choices if p in allowed and (index is not None or self.carried)), start)
        if self.carried:
            self._aim(Target(place))
        else:
            reached = scene.index_at[place]
            self.select([*(other for other in selection if adding and other != reached), reached], set())
        self.camera.reveal(*hexagons.centre(place))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.scene:
                painter.setPen(theme.colour("dim"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.advice)
                return
            frame = Frame(painter, self.scene, self.camera, self.marks, self._hub.covers, QRectF(self.rect()))
            frame.paint(self._still)
        self.label_areas = frame.label_areas
        if not frame.complete:
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.camera.fitted:
            self.camera.fit(smoothly=False)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.camera.zoom(1 + event.value(), event.position(), smoothly=False)
        elif isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self._describe(QPointF(event.pos()))), self)
        else:
            return super().event(event)
        return True

    def _describe(self, point: QPointF) -> str:
        if label := self._label_at(point):
            kind = (
                "The map’s own grouping. Click to list it or make it a shelf"
                if label.shelf == TOP
                else "Your shelf. Click to light up its songs"
            )
            return f"{label.name}\n{kind}; double-click to rename it."
        if not self.scene or (index := self._index_at(point)) is None:
            return ""
        song = self.scene.songs([song_id])[0] if (song_id := self._song_at(point)) else None
        cell = f"{self.scene.name_of(index)}: {counted(self.scene.sizes[index], 'song')} here"
        return f"{song.caption}\n{cell}" if song else cell

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.device().type() == QInputDevice.DeviceType.TouchPad and not event.modifiers():
            self.camera.pan(QPointF(event.pixelDelta() or event.angleDelta() / 2))
        else:
            self.camera.zoom(1.3 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            grabs = event.button() == Qt.MouseButton.LeftButton and not self.carried
            self._pressed = event.position(), self._song_at(event.position()) if grabs else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self._pressed:
            if self.carried:
                self._aim(self._target_at(point, event.modifiers()))
            self.setCursor(Qt.CursorShape.OpenHandCursor if self._song_at(point) else Qt.CursorShape.ArrowCursor)
            return
        start, song = self._pressed
        if not self._panning and (point - start).manhattanLength() < QApplication.startDragDistance():
            return
        if song:
            self._pressed = None
            together = self.marks.selected_songs
            drag_songs(self, self._hub, sorted(together) if song in together else [song])
        elif not self._panning and not self.carried and (cell := self._selection_at(start)):
            self._pressed = None
            drag_songs(self, self._hub, cell)
        else:
            self._pressed = (point, None)
            self._panning = True
            self.camera.pan(point - start)

    def _selection_at(self, point: QPointF) -> list[int]:
        """The songs of the selected cells, if the point is in one. Dragging any other moves the view."""
        selection = self.selection()
        return self.scene.songs_in(selection) if self.scene and self._index_at(point) in selection else []

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._pressed and not self._panning and event.button() == Qt.MouseButton.LeftButton
        self._pressed = None
        self._panning = False
        if clicked and self.carried:
            self._put_down(self.carried, self._target_at(event.position(), event.modifiers()))
        elif clicked and (label := self._label_at(event.position())) and label.shelf != TOP and not event.modifiers():
            self.shelf_clicked.emit(label.shelf)
        elif clicked:
            self._select_at(event.position(), event.modifiers())
            if song_id := self._song_at(event.position()):
                self.song_clicked.emit(song_id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if label := self._label_at(event.position()):
            self.rename_asked.emit(label)
        elif song_id := self._song_at(event.position()):
            self._hub.jukebox.play_now(self._hub.library.song(song_id))
        else:
            self.camera.zoom(ZOOM_STEP**2, event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        song = self._song_at(point)
        among_cells = len(self.selection()) > 1 and self._index_at(point) in self.selection()
        if (
            event.reason() == QContextMenuEvent.Reason.Mouse
            and not among_cells
            and song not in self.marks.selected_songs
        ):
            self._select_at(point)
        self.menu_asked.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ARROWS:
            self._step(*_ARROWS[key], adding=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in _ZOOMS:
            self.camera.zoom(_ZOOMS[key])
        elif key in (Key.Key_0, Key.Key_Home):
            self.camera.fit()
        elif key == Key.Key_Escape and not self.carried:
            self.select([], set())
        elif key in (Key.Key_Return, Key.Key_Enter) and not self.carried:
            self.cell_activated.emit()
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Escape):
            target = None if key == Key.Key_Escape else self.marks.target
            self._put_down(self.carried, target and Target(target.place, _means_also(event.modifiers())))
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragged = dragged_songs(event.mimeData())
        event.setAccepted(event.mimeData().hasFormat(SONGS))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._aim(self._target_at(event.position(), event.modifiers()))
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self._put_down(dragged_songs(event.mimeData()), self._target_at(event.position(), event.modifiers()))

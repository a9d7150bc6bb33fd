"""The map's surface: it turns the pointer and the keys into what the listener means."""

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

from playlistgen.domain import counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.map.camera import Camera
from playlistgen.gui.map.drawing import Frame, Tiles
from playlistgen.gui.map.marks import Glide, Marks, Target
from playlistgen.gui.map.scene import Scene
from playlistgen.gui.songs import SONGS, drag_songs, dragged_songs
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.labels import tip
from playlistgen.learn import hexagons

ZOOM_STEP = 1.6
_MOST_GLIDES = 60
Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP}


class Canvas(QWidget):
    selected = Signal()  # see `marks`
    cell_activated = Signal()
    rename_asked = Signal(int)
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
        self.label_areas: dict[int, QRectF] = {}
        self._pressed: tuple[QPointF, int | None] | None = None  # where, and on which song
        self._panning = False
        self._tiles = Tiles()
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=900)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._on_glide)
        hub.covers.arrived.connect(self.update)

    def show_scene(self, scene: Scene | None) -> None:
        earlier = self.scene
        self.scene = scene
        if scene:
            if earlier and earlier.snapshot.layout.id != scene.snapshot.layout.id:
                self.marks.selected_cell = None
                self.camera.fitted = True
            self.camera.frame(scene)
            if earlier and (moved := scene.moved_since(earlier, _MOST_GLIDES)):
                spots = ((id_, earlier.spot(id_, self.camera.scale)) for id_ in moved)
                self.marks.glides = [Glide(id_, spot[0]) for id_, spot in spots if spot]
                self.marks.glided = 0.0
                self._glide.stop()
                self._glide.start()
        self.update()

    def carry(self, song_ids: list[int]) -> None:
        """The next click or Enter puts these songs down. An empty list cancels."""
        self.carried = song_ids
        home = self.scene.home_of(song_ids[0]) if self.scene and song_ids else None
        self._aim(None if home is None or not self.scene else Target(self.scene.snapshot.cells[home].place))
        self.aim_changed.emit()
        self.setFocus()

    def select(self, index: int | None, song_ids: set[int]) -> None:
        cell = self.scene.snapshot.cells[index].number if self.scene and index is not None else None
        self.marks.selected_cell = cell
        self.marks.selected_songs = song_ids
        if self.scene and index is not None:
            self.setAccessibleDescription(f"{self.scene.name_of(index)}, {counted(self.scene.sizes[index], 'song')}")
        self.selected.emit()
        self.update()

    def _on_glide(self, done: float) -> None:
        self.marks.glided = done
        self.update()

    def _region_at(self, point: QPointF) -> int | None:
        return next((region for region, area in self.label_areas.items() if area.contains(point)), None)

    def _index_at(self, point: QPointF) -> int | None:
        return self.scene.index_at.get(hexagons.place_at(*self.camera.to_map(point))) if self.scene else None

    def _song_at(self, point: QPointF) -> int | None:
        if not self.scene or self._region_at(point) is not None:
            return None
        return self.scene.song_at(*self.camera.to_map(point), self.camera.scale)

    def _target_at(self, point: QPointF) -> Target | None:
        if not self.scene:
            return None
        place = hexagons.place_at(*(at := self.camera.to_map(point)))
        place = place if place in self.scene.index_at else hexagons.nearest_place(self.scene.rim, *at)
        return Target(place, self._region_at(point))

    def _aim(self, target: Target | None) -> None:
        if target != self.marks.target:
            self.marks.target = target
            self.aim_changed.emit()
            self.update()

    def _put_down(self, song_ids: list[int], target: Target | None) -> None:
        self.carry([])
        if target:
            self.dropped.emit(song_ids, target)

    def _select_at(self, point: QPointF, adding: bool = False) -> None:
        song = self._song_at(point)
        self.select(
            self._index_at(point), (self.marks.selected_songs if adding else set()) ^ ({song} if song else set())
        )

    def _step(self, across: int, down: int) -> None:
        if not (scene := self.scene):
            return
        index = scene.index_of(self.marks.selected_cell)
        start = self.marks.target.place if self.marks.target else scene.snapshot.cells[index or 0].place
        q, r = start
        # Up and down zigzag, so that they keep to a column.
        choices = (
            [(q + across, r)]
            if across
            else [(q + r % 2 - (down > 0), r + down), (q + 1 - r % 2 - (down > 0), r + down)]
        )
        allowed = scene.index_at.keys() | (scene.rim if self.carried else set())
        place = next((p for p in choices if p in allowed and (index is not None or self.carried)), start)
        if self.carried:
            self._aim(Target(place))
        else:
            self.select(scene.index_at[place], set())
        self.camera.reveal(*hexagons.centre(place))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.scene:
                painter.setPen(theme.colour("dim"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.advice)
                return
            frame = Frame(painter, self.scene, self.camera, self.marks, self._hub.covers)
            frame.paint(self._tiles)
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
        if self._region_at(point) is not None:
            return "Double-click to rename. Drop a song here to put it in this region’s best cell."
        if not self.scene or (index := self._index_at(point)) is None:
            return ""
        song = self.scene.songs([song_id])[0] if (song_id := self._song_at(point)) else None
        return song.caption if song else f"{self.scene.name_of(index)}: {counted(self.scene.sizes[index], 'song')} here"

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
                self._aim(self._target_at(point))
            self.setCursor(Qt.CursorShape.OpenHandCursor if self._song_at(point) else Qt.CursorShape.ArrowCursor)
            return
        start, song = self._pressed
        if not self._panning and (point - start).manhattanLength() < QApplication.startDragDistance():
            return
        if song:
            self._pressed = None
            together = self.marks.selected_songs
            drag_songs(self, self._hub, sorted(together) if song in together else [song])
        elif not self._panning and not self.carried and (cell := self._selected_cell_at(start)):
            self._pressed = None
            drag_songs(self, self._hub, cell)
        else:
            self._pressed = (point, None)
            self._panning = True
            self.camera.pan(point - start)

    def _selected_cell_at(self, point: QPointF) -> list[int]:
        """The songs of the cell there, if it is the selected one. Dragging any other moves the view."""
        index = self.scene.index_of(self.marks.selected_cell) if self.scene else None
        return self.scene.members(index) if self.scene and index is not None and index == self._index_at(point) else []

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._pressed and not self._panning and event.button() == Qt.MouseButton.LeftButton
        self._pressed = None
        self._panning = False
        if clicked and self.carried:
            self._put_down(self.carried, self._target_at(event.position()))
        elif clicked:
            self._select_at(event.position(), adding=bool(event.modifiers()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (region := self._region_at(event.position())) is not None:
            self.rename_asked.emit(region)
        elif song_id := self._song_at(event.position()):
            self._hub.jukebox.play_now(self._hub.library.song(song_id))
        else:
            self.camera.zoom(ZOOM_STEP**2, event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        if event.reason() == QContextMenuEvent.Reason.Mouse and self._song_at(point) not in self.marks.selected_songs:
            self._select_at(point)
        self.menu_asked.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ARROWS:
            self._step(*_ARROWS[key])
        elif key in _ZOOMS:
            self.camera.zoom(_ZOOMS[key])
        elif key in (Key.Key_0, Key.Key_Home):
            self.camera.fit()
        elif key == Key.Key_Escape and not self.carried:
            self.select(None, set())
        elif key in (Key.Key_Return, Key.Key_Enter) and not self.carried:
            self.cell_activated.emit()
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Escape):
            self._put_down(self.carried, None if key == Key.Key_Escape else self.marks.target)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(SONGS))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._aim(self._target_at(event.position()))
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self._put_down(dragged_songs(event.mimeData()), self._target_at(event.position()))

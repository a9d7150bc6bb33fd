"""The list of places: views, then stations and playlists."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QCursor, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from playlistgen.app.devices import device as devices
from playlistgen.app.devices.device import Device, all_devices
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.scanning.folder_diff import UNUSED_SHEETS
from playlistgen.app.stations.starting import kept_and_recent
from playlistgen.app.stations.station import Station
from playlistgen.domain import Topic, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.late import late
from playlistgen.gui.hub.view import Carry
from playlistgen.gui.playlists.actions import add_songs, new_playlist
from playlistgen.gui.songs.dragging import SONGS, dragged_songs
from playlistgen.gui.songs.queueing import enqueue
from playlistgen.gui.stations.actions import add_seeds
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, popup_menu
from playlistgen.gui.widgets.layout import tip

_MOST_RECENT = 2
_HOVER_MS = 450  # a drag that only brushes a place must not open it


@dataclass(frozen=True)
class SidebarItem:
    """With neither a view nor a command it is a heading."""

    text: str
    icon: str = ""
    view: str = ""
    subject: int | None = None
    on_drop: Callable[[list[int]], object] | None = field(default=None, compare=False)
    command: Callable[[], object] | None = field(default=None, compare=False)
    opens: bool = False  # when songs are dragged over it, so that they can be dropped inside
    fullness: float | None = None  # of a device


class _WithSpaceBars(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if (fullness := index.data(Qt.ItemDataRole.UserRole)) is not None:
            bar = QRectF(option.rect.left() + 38, option.rect.bottom() - 6, option.rect.width() - 48, 3)
            painter.fillRect(bar, theme.colour("groove"))
            bar.setWidth(bar.width() * fullness)
            painter.fillRect(bar, theme.colour("accent"))


class Sidebar(QListWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._places: list[SidebarItem] = []
        self._here: tuple[str, object] = ("", None)
        self._playing: tuple[int, bool] | None = None
        self._problems = 0
        self.choosing = False  # then it keeps the focus, so that the arrows go on working
        self.is_within = False  # whether a page within the marked place is shown
        self._hovered = ""
        self._opening = QTimer(self, singleShot=True, interval=_HOVER_MS)
        self._opening.timeout.connect(lambda: hub.go(self._hovered) if self._hovered else None)
        self.setAccessibleName("Places")
        self.setItemDelegate(_WithSpaceBars(self))
        self.setIconSize(QSize(20, 20))
        self.setAcceptDrops(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self._on_row)
        self.itemClicked.connect(lambda item: self._run(self.row(item)))
        self.itemActivated.connect(lambda item: self._activate(self._places[self.row(item)]))
        hub.changed.connect(self._on_changed)
        hub.state_changed.connect(self._on_state)
        self._on_changed({Topic.SONGS, Topic.STATIONS})

    def mark(self, view: str, subject: object) -> None:
        self._here = (view, subject)
        rows = [n for n, place in enumerate(self._places) if place.view == view and place.subject in (None, subject)]
        self.blockSignals(True)
        self.setCurrentRow(rows[0] if rows else -1)
        self.blockSignals(False)

    def lists(self, view: str, subject: object) -> bool:
        return any((place.view, place.subject) == (view, subject) for place in self._places)

    def _list_places(self) -> list[SidebarItem]:
        hub = self._hub
        shelve = late("shelves.actions:choose_shelf", hub)
        places = [
            SidebarItem("Home", "home-outline", "home"),
            SidebarItem("Now playing", "play-circle-outline", "now playing", on_drop=partial(enqueue, hub)),
            SidebarItem("Library", "music-box-multiple-outline", "library"),
            SidebarItem(
                "Map", "hexagon-multiple-outline", "map", on_drop=lambda ids: hub.go("map", Carry(ids)), opens=True
            ),
            SidebarItem("Shelves", "bookshelf", "shelves", on_drop=shelve, opens=True),
            SidebarItem("History", "history", "history"),
        ]
        if self._problems:
            places.append(SidebarItem(f"Problems ({self._problems:,})", "alert-circle-outline", "problems"))
        places.append(SidebarItem("Stations"))
        kept, recent = kept_and_recent(hub.library)
        for station in (*kept, *recent[:_MOST_RECENT]):
            icon = (
                "star-four-points-outline"
                if station.built_in
                else "radio-tower"
                if station in kept
                else "clock-outline"
            )
            icon = "volume-high" if self._playing == (station.id, True) else icon
            places.append(SidebarItem(station.name, icon, "station", station.id, partial(add_seeds, hub, station)))
        if len(recent) > _MOST_RECENT:
            places.append(SidebarItem("Earlier stations", "dots-horizontal", command=self._list_earlier))
        start = partial(hub.start_station, keep=True)
        places.append(
            SidebarItem(
                "New station",
                "plus",
                on_drop=start,
                command=lambda: late("stations.new_station:NewStationDialog")(self, hub).open(),
            )
        )
        places += [SidebarItem("Playlists"), SidebarItem("Liked songs", "thumb-up-outline", "liked")]
        for playlist in Playlist.all(hub.library):
            add = None if playlist.is_live else partial(add_songs, hub, playlist)
            icon = "playlist-music-outline" if add else "autorenew"
            places.append(SidebarItem(playlist.name, icon, "playlist", playlist.id, add))
        create = partial(new_playlist, hub)
        return [
            *places,
            SidebarItem(
                "New playlist",
                "plus",
                on_drop=create,
                command=lambda: late("playlists.kinds:NewPlaylistDialog")(hub).open(),
            ),
            SidebarItem("Devices"),
            *map(self._device_item, all_devices(hub.library)),
            SidebarItem("New device", "plus", command=lambda: late("devices.new_device:NewDeviceDialog")(hub).open()),
        ]

    def _device_item(self, device: Device) -> SidebarItem:
        hub = self._hub

        def add(song_ids: list[int]) -> None:
            done = f"{counted(len(song_ids), 'song')} will go on “{device.name}” at its next sync."
            hub.change(partial(devices.put_on, hub.library, device.id, "song_ids", song_ids), done)

        return SidebarItem(device.name, "cellphone", "device", device.id, add, fullness=device.fullness)

    def _list_earlier(self) -> None:
        menu = popup_menu(self)
        for station in kept_and_recent(self._hub.library)[1][_MOST_RECENT:]:
            add_action(menu, station.name, partial(self._hub.go, "station", station.id))
        menu.popup(QCursor.pos())

    def _on_changed(self, topics: set[Topic]) -> None:
        if topics & {Topic.SONGS, Topic.FILES}:
            self._hub.background.run("read", self._count_problems, self._on_problems, key=self)
        if topics & {Topic.STATIONS, Topic.PLAYLISTS}:
            self._rebuild()

    def _count_problems(self) -> int:
        library = self._hub.library
        songs = {*library.problems(), *(doubt.lost.id for doubt in library.doubts())}
        return len(songs) + len(self._hub.setting(UNUSED_SHEETS, {}))

    def _on_problems(self, count: int) -> None:
        self._problems = count
        self._rebuild()

    def _on_state(self) -> None:
        state = self._hub.state
        if (playing := (state.station_id, state.playing and not state.in_list)) != self._playing:
            self._playing = playing
            self._rebuild()

    def _rebuild(self, anyway: bool = False) -> None:
        places = self._list_places()
        if places == self._places and not anyway:
            return
        self._places = places
        scroll = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        for place in places:
            item = QListWidgetItem(place.text, self)
            item.setData(Qt.ItemDataRole.UserRole, place.fullness)
            if place.icon:
                item.setIcon(theme.icon(place.icon, "accent" if place.icon == "volume-high" else "dim"))
                item.setToolTip(tip(place.text) if place.subject else "")
            else:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setSizeHint(QSize(10, 38))
                item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            if place.command:
                item.setForeground(theme.colour("dim"))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.blockSignals(False)
        self.mark(*self._here)
        self.verticalScrollBar().setValue(scroll)

    def _on_row(self, row: int) -> None:
        if row >= 0 and (place := self._places[row]).view:
            self.choosing = True
            self._hub.go(place.view, place.subject)
            self.choosing = False

    def _run(self, row: int) -> None:
        place = self._places[row]
        if place.command:
            self.mark(*self._here)
            place.command()
        elif self.is_within:  # such as from an album back to the library
            self._on_row(row)

    def _activate(self, place: SidebarItem) -> None:
        if place.view == "station" and place.subject:
            self._hub.jukebox.play_station(Station(self._hub.library, place.subject))
            self._hub.go("now playing")
        elif place.view == "playlist" and place.subject:
            self._hub.jukebox.play_list(place.text, Playlist(self._hub.library, place.subject).song_ids)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self._run(self.currentRow())
        super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and getattr(self, "_places", None):
            self._rebuild(anyway=True)

    def _place_under(self, event: QDropEvent) -> SidebarItem | None:
        index = self.indexAt(event.position().toPoint())
        return self._places[index.row()] if index.isValid() else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(SONGS))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        place = self._place_under(event)
        event.setAccepted(bool(place and place.on_drop))
        self._hover(place.view if place and place.opens and self._here[0] != place.view else "")
        if place and place.opens:
            QToolTip.hideText()
        elif place and place.on_drop:
            QToolTip.showText(self.mapToGlobal(event.position().toPoint()), tip(f"Add to {place.text}"), self)

    def _hover(self, view: str) -> None:
        if view != self._hovered:
            self._hovered = view
            self._opening.start()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._hover("")

    def dropEvent(self, event: QDropEvent) -> None:
        self._hover("")
        if (place := self._place_under(event)) and place.on_drop:
            event.accept()
            place.on_drop(dragged_songs(event.mimeData()))

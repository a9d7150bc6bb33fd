"""The map with its tools and its side panel."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QComboBox, QMenu

from playlistgen.app.playlists import plan_journey, playlist_from_cell
from playlistgen.app.stations import Station
from playlistgen.domain import Song, Topic, counted
from playlistgen.gui.hub import Carry, Hub, Journey, ShelfColours, View
from playlistgen.gui.map.actions import change_map
from playlistgen.gui.map.canvas import ZOOM_STEP, Canvas
from playlistgen.gui.map.marks import Target
from playlistgen.gui.map.panel import MapPanel
from playlistgen.gui.map.scene import Scene
from playlistgen.gui.map.shading import Shading, shelf_shading, station_shading
from playlistgen.gui.playlists import GenerateDialog
from playlistgen.gui.songs import SongChooser
from playlistgen.gui.widgets.buttons import add_action, icon_button, menu_button, popup_menu
from playlistgen.gui.widgets.dialogs import ask_name
from playlistgen.gui.widgets.labels import Line, label
from playlistgen.gui.widgets.layout import column, row
from playlistgen.gui.widgets.search_box import SearchBox
from playlistgen.learn import hexagons

_TRAIL = 7
_BY_SHELF = 2  # its place among the ways to colour
_SCAN_PAUSE_MS = 6000
_EMPTY = "The map appears once some songs are analysed.\nDrop a music folder on this window to add songs."
_NO_PINS = (
    "Click a cell to see its songs.\n\nIf a song is in the wrong company, drag it to where it belongs. "
    "The map and your stations learn from it."
)


class MapView(View):
    topics: ClassVar = {Topic.MAP, Topic.SIMILARITY, Topic.SPACE, Topic.KEPT_OUT, Topic.REMOVALS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.canvas = Canvas(hub)
        self.panel = MapPanel(hub)
        self._marks = self.canvas.marks
        camera = self.canvas.camera
        self._request: object = None  # waits for the first scene
        self._journey: Journey | None = None
        self._matches: list[int] = []
        self.search = SearchBox("Find on the map", self._find)
        self.search.setMaximumWidth(240)
        self.colours = QComboBox()
        self.colours.setAccessibleName("Colour the cells by")
        self.colours.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.colours.addItems(["Regions", "What the station likes"])
        self.colours.currentIndexChanged.connect(self._shade)
        self.undo_button = icon_button("undo", "Undo", self.undo)
        self.redo_button = icon_button("redo", "Redo", self.redo)
        self.hint = Line(kind="small")
        tools = row(
            label("Map", "title"), 14, (self.search, 3), self.colours, None,
            icon_button("map-marker-path", "Journey between two songs", self._choose_start),
            self.undo_button, self.redo_button, menu_button("More for the map", self._fill_menu), gap=6,
        )  # fmt: skip
        zoom = row(
            (self.hint, 1),
            icon_button("minus", "Zoom out", lambda: camera.zoom(1 / ZOOM_STEP), 16),
            icon_button("plus", "Zoom in", lambda: camera.zoom(ZOOM_STEP), 16),
            icon_button("fit-to-screen-outline", "Show the whole map", camera.fit, 16),
            gap=0,
        )
        body = row((column((self.canvas, 1), zoom, gap=0), 1), self.panel, gap=14)
        self.setLayout(column(6, tools, (body, 1), gap=10, margins=(22, 12)))
        self.canvas.selected.connect(self._on_selected)
        self.canvas.cell_activated.connect(self.panel.play)
        self.canvas.rename_asked.connect(self._rename)
        self.canvas.menu_asked.connect(self._open_menu)
        self.canvas.dropped.connect(self._move)
        self.canvas.aim_changed.connect(self._show_hint)
        self.panel.length.hide()
        self.setFocusProxy(self.canvas)
        self.panel.length.changed.connect(self._plan_journey)
        self.panel.list.selectionModel().selectionChanged.connect(self._mark_listed)
        self.panel.more.menu().aboutToShow.connect(lambda: self._add_cell_actions(self.panel.more.menu()))
        # A scan changes the songs every moment, and the map should hold still in between.
        self._scan_pause = QTimer(self, singleShot=True, interval=_SCAN_PAUSE_MS)
        self._scan_pause.timeout.connect(self.invalidate)
        hub.changed.connect(self._on_topics)
        hub.state_changed.connect(self._mark_playing)

    def present(self, subject: object) -> None:
        self._request = subject
        self._answer_request()

    def refresh(self) -> None:
        def build() -> Scene | None:
            return (
                Scene(self.hub.library, snapshot, self.canvas.scene)
                if (snapshot := self.hub.song_map.snapshot())
                else None
            )

        self.hub.background.run("map", build, self._show, key=self)

    def undo(self) -> bool:
        self.hub.edit(self.hub.song_map.undo, lambda done: self.hub.notify("Undone." if done else "Nothing to undo."))
        return True

    def redo(self) -> None:
        self.hub.edit(self.hub.song_map.redo, lambda done: self.hub.notify("Redone." if done else "Nothing to redo."))

    def _on_topics(self, topics: set[Topic]) -> None:
        if Topic.SONGS in topics and not self._scan_pause.isActive():
            self._scan_pause.start(_SCAN_PAUSE_MS if self.hub.scanner.busy and self.canvas.scene else 0)
        if topics & {Topic.HISTORY, Topic.STATIONS, Topic.SHELVES} and self.isVisible():
            self._shade()

    def _show(self, scene: Scene | None) -> None:
        self.canvas.advice = (
            "Listening to your songs. The map appears in a moment." if self.hub.scanner.busy else _EMPTY
        )
        self.canvas.show_scene(scene)
        self.panel.setVisible(scene is not None)
        self.undo_button.setEnabled(bool(scene and scene.undo_steps))
        self.redo_button.setEnabled(bool(scene and scene.redo_steps))
        if scene:
            self.panel.weights.show_snapshot(scene.snapshot)
            self._show_matches(self._matches)
            self._shade()
            self._mark_playing()
            self._answer_request()

    def _answer_request(self) -> None:
        if not (scene := self.canvas.scene):
            return
        request = self._request
        self._request = None
        if isinstance(request, Carry):
            self.canvas.carry(list(request.song_ids))
        elif isinstance(request, Journey):
            self._start_journey(request)
        elif isinstance(request, ShelfColours):
            self.colours.removeItem(_BY_SHELF)
            self.colours.addItem(f"Shelf: {request.path.rpartition('/')[2][:24]}", request.path)
            self.colours.setCurrentIndex(_BY_SHELF)
        elif isinstance(request, Song):
            if (index := scene.home_of(request.id)) is None:
                self.hub.notify(f"“{request.title}” is not on the map: it is kept out, or not analysed.")
            else:
                self.canvas.select(index, {request.id})
                self.canvas.camera.reveal(*scene.centres[index].tolist())

    def _show_hint(self) -> None:
        scene = self.canvas.scene
        target = self._marks.target
        carried = self.canvas.carried
        if not scene:
            text = ""
        elif carried:
            text = f"Moving {counted(len(carried), 'song')}: click a place, or use the arrows and Enter. Esc cancels."
        elif target and target.region is not None:
            text = f"Drop to pin in the best cell of “{scene.names[target.region]}”."
        elif target:
            text = "Drop to pin in this cell." if target.place in scene.index_at else "Drop to start a new cell."
        elif self.colours.currentIndex() == _BY_SHELF:
            text = f"The warmer a cell, the more of its songs are on “{self.colours.currentData()}”."
        elif self.colours.currentIndex():
            text = f"The warmer a cell, the more {Station(self.hub.library, self.hub.state.station_id).name} likes it."
        elif scene.snapshot.layout.provisional:
            text = "The map will shift until the first scan has finished."
        else:
            text = "Scroll to zoom. Drag a song to where it belongs."
        self.hint.setText(text)

    def _on_selected(self) -> None:
        self._journey = None
        self._marks.journey = ()
        self._list_songs()

    def _list_songs(self) -> None:
        if not (scene := self.canvas.scene):
            return
        show = partial(self.panel.show_songs, scene, selected=set(self._marks.selected_songs))
        self.panel.length.setVisible(self._journey is not None)
        if self._journey and self._journey.goal:
            show(f"{self._journey.start.title} to {self._journey.goal.title}", self._marks.journey, "")
        elif (index := scene.index_of(self._marks.selected_cell)) is not None:
            show(scene.name_of(index), scene.members(index), "No song lies here yet. Drag one in.")
        elif self._marks.matches is not None:
            show(self.search.text().strip(), self._matches, "No song on the map matches.")
        else:
            pinned = scene.snapshot.catalog.ids[scene.snapshot.pinned].tolist()
            show("Songs you moved" if pinned else "Your music by sound", pinned, _NO_PINS)
        self._show_hint()
        self.canvas.update()

    def _mark_listed(self) -> None:
        elsewhere = self._marks.selected_songs.difference(self.panel.song_ids)
        self._marks.selected_songs = set(self.panel.list.selected_ids()) | (
            elsewhere if self.canvas.hasFocus() else set()
        )
        self.canvas.update()

    def _mark_playing(self) -> None:
        state = self.hub.state
        heard = Station(self.hub.library, state.station_id).recent_ids(_TRAIL)
        self._marks.playing = state.song.id if state.song else None
        self._marks.trail = heard[::-1]
        self.canvas.update()

    def _find(self) -> None:
        text = self.search.text()
        self.canvas.select(None, set())

        def refuse(message: str) -> None:
            self._show_matches([])
            self.panel.list.advice = message

        find = partial(self.hub.library.song_ids, text) if text.strip() else list
        self.hub.background.run("read", find, self._show_matches, key=self.search, on_error=refuse)

    def _show_matches(self, song_ids: list[int]) -> None:
        self._matches = song_ids
        if scene := self.canvas.scene:
            snapshot = scene.snapshot
            rows = snapshot.rows(song_ids)
            self._matches = snapshot.catalog.ids[rows].tolist()
            self._marks.matches = set(self._matches) if self.search.text().strip() else None
            self._marks.matches_in = Counter(snapshot.numbers[snapshot.homes[rows]].tolist())
            self._list_songs()

    def _shade(self) -> None:
        def show(shading: Shading | None) -> None:
            self._marks.shading = shading
            self._show_hint()
            self.canvas.update()

        def refuse(message: str) -> None:
            self.colours.setCurrentIndex(0)
            self.hub.notify(message)

        if scene := self.canvas.scene:
            station = Station(self.hub.library, self.hub.state.station_id)
            ways: list[Callable[[], Shading | None]] = [
                lambda: None,
                partial(station_shading, scene.snapshot, station),
                partial(shelf_shading, scene.snapshot, self.hub.shelves, self.colours.currentData()),
            ]
            self.hub.background.run("think", ways[self.colours.currentIndex()], show, key=self.colours, on_error=refuse)

    def _move(self, song_ids: list[int], target: Target) -> None:
        if not (scene := self.canvas.scene):
            return
        song_map = self.hub.song_map
        index = scene.index_at.get(target.place)
        if target.region is not None:
            change_map(self.hub, song_ids, partial(song_map.move_to_region, region=target.region), "Pinned.")
        elif index is None:
            near = hexagons.centre(target.place)
            change_map(self.hub, song_ids, partial(song_map.move_to_new_cell, near=near), "Pinned in a new cell.")
        elif (scene.snapshot.homes[scene.snapshot.rows(song_ids)] != index).any() or scene.home_of(song_ids[0]) is None:
            change_map(self.hub, song_ids, partial(song_map.move, cell=scene.snapshot.cells[index].number), "Pinned.")

    def _choose_start(self) -> None:
        def chosen(song_ids: list[int]) -> None:
            self._start_journey(Journey(*self.hub.library.songs_by_id(song_ids[:2])))

        SongChooser(self, self.hub, "Journey: choose the first song", "Start here", chosen).open()

    def _start_journey(self, journey: Journey) -> None:
        def chosen(song_ids: list[int]) -> None:
            self._start_journey(Journey(journey.start, self.hub.library.song(song_ids[0])))

        if journey.goal:
            self.canvas.select(None, set())
            self._journey = journey
            self._plan_journey()
        else:
            SongChooser(self, self.hub, "Journey: choose the last song", "End here", chosen).open()

    def _plan_journey(self) -> None:
        def show(songs: list[Song]) -> None:
            self._marks.journey = [song.id for song in songs] if self._journey else ()
            self._list_songs()

        if (journey := self._journey) and journey.goal:
            plan = partial(plan_journey, self.hub.library, journey.start, journey.goal, self.panel.length.value)
            self.hub.background.run("think", plan, show, key=self.panel.length)

    def _rename(self, region: int) -> None:
        def rename(name: str) -> None:
            self.hub.edit(lambda: self.hub.song_map.rename_region(region, name))

        if scene := self.canvas.scene:
            ask_name(self, "Rename region", scene.names.get(region, ""), rename)

    def _add_cell_actions(self, menu: QMenu) -> None:
        scene = self.canvas.scene
        if scene and (index := scene.index_of(self._marks.selected_cell)) is not None:
            cell = scene.snapshot.cells[index]
            make = partial(playlist_from_cell, self.hub.song_map, cell.number)
            add_action(
                menu, "Make a playlist…", lambda: GenerateDialog(self, self.hub, scene.name_of(index), make).open()
            )
            add_action(menu, "Rename this region…", partial(self._rename, cell.region), "pencil-outline")

    def _open_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        song_ids = sorted(self._marks.selected_songs)
        if song_ids:
            add_action(menu, "Play", lambda: self.hub.jukebox.play_list("Map", song_ids), "play")
            self.hub.fill_song_menu(menu, song_ids)
        elif self._marks.selected_cell is not None:
            if self.panel.song_ids:
                self.panel.fill_menu(menu)
            self._add_cell_actions(menu)
        else:
            self._fill_menu(menu)
        menu.popup(at)

    def _fill_menu(self, menu: QMenu) -> None:
        hub = self.hub

        def show_pins() -> None:
            self.search.clear()
            self.canvas.select(None, set())

        def rebuild() -> None:
            hub.notify("Laying the map out afresh…")
            hub.background.run("map", hub.song_map.rebuild, lambda _: done("Rebuilt, with everything you taught."))

        def done(message: str) -> None:
            hub.look_for_changes()
            hub.notify(message, self.undo)

        add_action(menu, "Show the songs you moved", show_pins, "pin-outline")
        add_action(menu, "Rebuild the map", rebuild, "refresh")
        reset = partial(
            hub.edit, hub.song_map.reset, lambda _: done("All pins are removed, and the weights are as at first.")
        )
        add_action(menu, "Reset pins and weights", reset, "pin-off-outline")

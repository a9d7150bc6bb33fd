"""The map with its tools and its side panel."""

from collections import Counter
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QComboBox, QMenu

from playlistgen.app.groups.learning import Outcome
from playlistgen.app.playlists.generate import playlist_from_cell
from playlistgen.app.shelves.shelves import suggested_places
from playlistgen.app.stations.station import Station
from playlistgen.app.wishes.answer import WishedSongs
from playlistgen.domain import TOP, ChangeKind, Song, Topic, counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Carry, Journey, ShowShelf, View
from playlistgen.gui.map.canvas import ZOOM_STEP, Canvas
from playlistgen.gui.map.colours import Shading, station_shading
from playlistgen.gui.map.gestures import Gestures, what_a_drop_does
from playlistgen.gui.map.journeys import JourneyTool
from playlistgen.gui.map.panel import MapPanel
from playlistgen.gui.map.scene import Scene
from playlistgen.gui.playlists.generating import GenerateDialog
from playlistgen.gui.shelves.actions import reject
from playlistgen.gui.songs.wishing import WishBox
from playlistgen.gui.widgets.buttons import add_action, button, icon_button, menu_button, popup_menu
from playlistgen.gui.widgets.inputs import KeptKeys, control_key
from playlistgen.gui.widgets.layout import Line, column, label, row

_TRAIL = 7
_NEXT_SONGS, _MOST_FOLLOWERS = 12, 200
_SCAN_PAUSE_MS, _TOAST_MS = 6000, 11_000
_EMPTY = "The map appears once some songs are analysed.\nDrop a music folder on this window to add songs."
_NO_PINS = (
    "Click a cell or a name to see its songs.\n\nTo start a shelf of your own, drag a song past the edge of the map. "
    "Drag more songs to where they belong, and those like them follow."
)


class MapView(View):
    has_search = True
    topics: ClassVar = {Topic.MAP, Topic.SHELVES, Topic.SIMILARITY, Topic.SPACE, Topic.KEPT_OUT, Topic.REMOVALS}
    scanned_topics: ClassVar = {Topic.SONGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.canvas = Canvas(hub)
        self.gestures = Gestures(hub, self.canvas)
        self.panel = MapPanel(hub, self.gestures.make_shelf)
        self._marks = self.canvas.marks
        self.journey = JourneyTool(hub, self._marks, self.panel.length)
        camera = self.canvas.camera
        self._request: object = None  # waits for the first scene
        self._outcome: Outcome | None = None  # of the last judgement, while its followers are listed
        self._moved = ""  # what the last judgement moved, in words
        self._shelf = TOP  # whose songs are lit up
        self.next_button = button("File these next", self._toggle_next, kind="tab")
        self.next_button.setCheckable(True)
        self._matches: list[int] = []
        self._to_file: list[int] = []
        self.search = WishBox(hub, "Find on the map", self._on_found)
        self.search.setMaximumWidth(240)
        self.colours = QComboBox()
        self.colours.setAccessibleName("Colour the cells by")
        self.colours.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.colours.addItems(["Regions", "What the station likes"])
        self.colours.currentIndexChanged.connect(self._shade)
        self.undo_button = icon_button("undo", "Undo", partial(hub.undo, ChangeKind.MAP))
        self.redo_button = icon_button("redo", "Redo", self.hub.redo)
        self.hint = Line(kind="small")
        tools = row(
            label("Map", "title"), 14, (self.search, 3), self.colours, None,
            self.next_button, self.journey.button,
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
        self.setLayout(column(6, tools, self.search.chips, (body, 1), gap=10, margins=(22, 12)))
        self.canvas.selected.connect(self._on_selected)
        self.canvas.cell_activated.connect(self.panel.play)
        self.canvas.rename_asked.connect(lambda label: self.gestures.rename(label.region, label.shelf))
        self.canvas.shelf_clicked.connect(self.show_shelf)
        self.canvas.song_clicked.connect(self.journey.pick)
        self.panel.list.clicked.connect(lambda index: self.journey.pick(self.panel.list.rows[index.row()].song.id))
        self.journey.changed.connect(self._list_songs)
        self.journey.planned.connect(self._deselect)
        self.gestures.judged.connect(self._on_judged)
        self.canvas.menu_asked.connect(self._open_menu)
        self.canvas.dropped.connect(self.gestures.drop)
        self.canvas.aim_changed.connect(self._show_hint)
        self.panel.length.hide()
        self.setFocusProxy(self.canvas)
        KeptKeys(self.canvas, "Shift+Left", "Shift+Right")
        self.panel.list.selectionModel().selectionChanged.connect(self._mark_listed)
        self.panel.more.menu().aboutToShow.connect(lambda: self._add_cell_actions(self.panel.more.menu()))
        self._toast_showing = QTimer(self, singleShot=True, interval=_TOAST_MS)  # it would hide half of a hint
        self._toast_showing.timeout.connect(self._show_hint)
        hub.noticed.connect(self._on_notice)
        hub.changed.connect(self._on_topics)
        hub.state_changed.connect(self._mark_playing)

    def present(self, subject: object) -> None:
        self._request = subject
        self._answer_request()

    def refresh(self) -> None:
        earlier = self.canvas.scene

        def build() -> Scene | None:
            snapshot = self.hub.song_map.snapshot()
            if earlier and earlier.snapshot is snapshot:
                return earlier
            return Scene(self.hub.song_map, snapshot, earlier) if snapshot else None

        self.hub.background.run("map", build, self._show, key=self)

    @property
    def scan_pause_ms(self) -> int:
        return _SCAN_PAUSE_MS if self.canvas.scene else 0

    def _on_notice(self) -> None:
        self._toast_showing.start()
        self._show_hint()

    def _on_topics(self, topics: set[Topic]) -> None:
        if topics & {Topic.HISTORY, Topic.STATIONS} and self.isVisible():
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
            self.panel.lesson.show_scene(scene, self._moved if not scene.redo_steps else "")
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
            self.journey.show_journey(request)
        elif isinstance(request, ShowShelf):
            self.show_shelf(request.shelf)
            self.canvas.camera.fit()
        elif isinstance(request, Song):
            if (index := scene.home_of(request.id)) is None:
                self.hub.notify(f"“{request.title}” is not on the map: it is kept out, or not analysed.")
            else:
                self.canvas.select([index], {request.id})
                self.canvas.camera.reveal(*scene.centres[index].tolist())

    def _show_hint(self) -> None:
        scene = self.canvas.scene
        target, dragged = self._marks.target, self.canvas.dragged
        self._marks.callout = what_a_drop_does(scene, dragged, target) if scene and target and dragged else ""
        if not scene:
            text = ""
        elif carried := self.canvas.carried:
            text = f"Moving {counted(len(carried), 'song')}: click a place, or use the arrows and Enter. Esc cancels."
        elif self._marks.target:
            text = ""
        elif self.journey.advice:
            text = self.journey.advice
        elif self._toast_showing.isActive():
            text = ""
        elif self.journey.title and self._marks.selected_cells:
            text = "Esc lists the journey again."
        elif self.colours.currentIndex():
            text = f"The warmer a cell, the more {Station(self.hub.library, self.hub.state.station_id).name} likes it."
        elif scene.snapshot.is_draft:
            text = "The map will shift until the first scan has finished."
        elif scene.filed:
            text = f"Drag a song to where it belongs. With {control_key()} it stays on its shelves too."
        else:
            text = "Drag a song to where it belongs, or past the edge to start a shelf."
        self.hint.setText(text)

    def _deselect(self) -> None:
        self.canvas.select([], set())

    def _on_selected(self) -> None:
        self._outcome = None
        self._shelf = TOP
        self._show_matches(self._matches)

    def show_shelf(self, shelf: int) -> None:
        """Lights up all its songs, wherever they lie."""
        self._deselect()
        self._shelf = shelf
        self._show_matches(self._matches)

    def _on_judged(self, outcome: Outcome) -> None:
        self._marks.selected_cells = []
        self._marks.selected_songs = set()
        self._outcome = outcome if outcome.followers else None
        self._moved = str(outcome) or "It stays there. No other song moved."
        self.invalidate()

    def _toggle_next(self) -> None:
        self._to_file = []
        self.search.clear()
        self.journey.close()
        self._deselect()

    def _list_songs(self) -> None:
        if not (scene := self.canvas.scene):
            return
        self.hub.background.drop(self.next_button)
        show = partial(self.panel.show_songs, scene, selected=set(self._marks.selected_songs))
        cells = self.canvas.selection()
        searching = bool(self.search.text().strip())
        self.panel.length.setVisible(bool(self.journey.title) and not cells and not searching)
        self.panel.make_shelf.setVisible(any(scene.shelves[index] == TOP and scene.sizes[index] for index in cells))
        if cells:
            names = {
                scene.name_of(index).partition(" / ")[0] if len(cells) > 1 else scene.name_of(index) for index in cells
            }
            title = names.pop() if len(names) == 1 else counted(len(cells), "cell")
            show(title, scene.songs_in(cells), "No song lies here yet. Drag one in.")
        elif self._shelf != TOP:
            suggestions = scene.snapshot.suggestions
            song_ids = suggestions.catalog.ids[suggestions.on(self._shelf)].tolist()
            filed = len(suggestions.filings.on(suggestions.node_of[self._shelf]))
            note = f"{filed:,} filed  ·  {len(song_ids) - filed:,} suggested"
            show(suggestions.tree.shelves[self._shelf].name, song_ids, "Drag songs here.", note=note, shelf=self._shelf)
        elif searching:
            show(self.search.text().strip(), self._matches, "No song on the map matches.")
        elif self.journey.title:
            show(self.journey.title, self._marks.journey, "")
        elif self.next_button.isChecked():
            self._list_next(scene)
        elif self._outcome and not scene.redo_steps:
            title = f"Followed to {self._outcome.shelf}" if self._outcome.shelf else "Songs that followed"
            show(
                title,
                self._outcome.followers[:_MOST_FOLLOWERS],
                "",
                note=counted(len(self._outcome.followers), "song"),
            )
        else:
            pinned = scene.snapshot.catalog.ids[scene.snapshot.pinned].tolist()
            show("Songs you moved" if pinned else "Your music by sound", pinned, _NO_PINS)
        self._show_hint()
        self.canvas.update()

    def _list_next(self, scene: Scene) -> None:
        def find() -> list[int]:
            rows = scene.snapshot.suggestions.most_informative_rows(_NEXT_SONGS)
            # Those that are listed stay, or the song that the listener meant to drag next would be gone.
            left = [id_ for id_ in self._to_file if id_ not in scene.filed and scene.home_of(id_) is not None]
            return list(dict.fromkeys([*left, *scene.snapshot.catalog.ids[rows].tolist()]))[:_NEXT_SONGS]

        def show(song_ids: list[int]) -> None:
            self._to_file = song_ids
            note = "Drag each to its shelf, or past the edge."
            self.panel.show_songs(scene, "File these next", song_ids, "Nothing is left to file.", set(), note)

        self.hub.background.run("think", find, show, key=self.next_button)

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
        self._marks.trail = heard[::-1] if state.playing else ()
        self.canvas.update()

    def _on_found(self, found: WishedSongs) -> None:
        self._deselect()
        self._show_matches(found.song_ids)

    def _show_matches(self, song_ids: list[int]) -> None:
        self._matches = song_ids
        if scene := self.canvas.scene:
            snapshot = scene.snapshot
            rows = snapshot.rows(song_ids)
            self._matches = snapshot.catalog.ids[rows].tolist()
            self._shelf = self._shelf if self._shelf in snapshot.tree.shelves else TOP
            if self._shelf != TOP:
                rows = snapshot.suggestions.on(self._shelf)
                rows = rows[snapshot.layout.on_map[rows]]
            is_lit = self._shelf != TOP or self.search.text().strip()
            self._marks.matches = set(snapshot.catalog.ids[rows].tolist()) if is_lit else None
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

        if (scene := self.canvas.scene) and self.colours.currentIndex():
            shade = partial(station_shading, scene.snapshot, Station(self.hub.library, self.hub.state.station_id))
            self.hub.background.run("think", shade, show, key=self.colours, on_error=refuse)
        else:
            self.hub.background.drop(self.colours)
            show(None)

    def _add_cell_actions(self, menu: QMenu) -> None:
        scene = self.canvas.scene
        if not scene or not (cells := self.canvas.selection()):
            return
        cell = scene.snapshot.cells[cells[-1]]
        shelf = scene.shelves[cells[-1]]
        if self.panel.song_ids:
            add_action(menu, "Make this a shelf", self.gestures.make_shelf, "bookshelf")
        if len(cells) == 1:
            make = partial(playlist_from_cell, self.hub.song_map, cell.number)
            name = scene.name_of(cells[0])
            add_action(menu, "Make a playlist…", lambda: GenerateDialog(self, self.hub, name, make).open())
        rename = partial(self.gestures.rename, int(scene.snapshot.regions[cells[-1]]), shelf)
        add_action(menu, "Rename this region…" if shelf == TOP else "Rename this shelf…", rename, "pencil-outline")

    def _open_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        song_ids = sorted(self._marks.selected_songs)
        if song_ids:
            add_action(menu, "Play", lambda: self.hub.jukebox.play_list("Map", song_ids), "play")
            scene = self.canvas.scene
            if scene and (suggested := list(filter(scene.is_suggested, song_ids))):
                refuse = partial(reject, self.hub, suggested_places(scene.snapshot.suggestions, suggested))
                add_action(menu, "Not this shelf", refuse, "cancel")
            self.hub.fill_song_menu(menu, song_ids)
        elif self._marks.selected_cells:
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
            self.journey.close()
            self.next_button.setChecked(False)
            self._deselect()

        def rebuild() -> None:
            hub.notify("Laying the map out afresh…")
            hub.change(hub.song_map.rebuild, "Rebuilt, with everything you taught.")

        add_action(menu, "Show the songs you moved", show_pins, "pin-outline")
        add_action(menu, "Rebuild the map", rebuild, "refresh")
        reset = partial(hub.change, hub.song_map.reset, "All pins are removed, and the weights are as at first.")
        add_action(menu, "Reset pins and weights", reset, "pin-off-outline")

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtTest import QTest

from playlistgen import SongMap
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.gui.map.gestures import what_a_drop_does
from playlistgen.gui.map.scene import Scene, Target
from playlistgen.learn import hexagons

from support.driver import LEFT


class MapDriver:
    def __init__(self, app):
        self.app, self.view, self.map = app, app.go("Map"), app.hub.song_map
        self.canvas, self.panel = self.view.canvas, self.view.panel
        app.until(lambda: self.canvas.scene and self.canvas.label_areas)

    def song(self, title):
        return self.app.library.find_song(title)

    def cell(self, title):
        return self.map.cell_of(self.song(title))

    def point(self, title):
        """In the song's cell, clear of the regions' names."""
        scene = self.canvas.scene
        x, y = hexagons.centre(scene.snapshot.cells[scene.home_of(self.song(title).id)].place)
        points = (self.canvas.camera.to_screen(x, y + down) for down in (0, 0.3, -0.3))
        return next(p for p in points if not any(a.contains(p) for a in self.canvas.label_areas.values())).toPoint()

    def region(self, title):
        return self.map.regions()[self.map.cells()[self.cell(title)]]

    def label(self, region):
        return next(a for label, a in self.canvas.label_areas.items() if label.region == region).center().toPoint()

    def cover(self, title):
        """Zooms in until it is drawn."""
        camera, scene, song = self.canvas.camera, self.canvas.scene, self.song(title)
        while not (spot := scene.spot(song.id, camera.scale))[1]:
            camera.zoom(1.3, camera.to_screen(*spot[0]), smoothly=False)
        self.canvas.repaint()
        return camera.to_screen(*spot[0]).toPoint()

    def start_shelf(self, name, *titles):
        self.app.drop(self.canvas, QPoint(2, 2), [self.song(title).id for title in titles])
        self.app.answer(name)
        self.app.until(lambda: name in [label.name for label in self.canvas.label_areas])

    def drop(self, point, *titles):
        self.app.drop(self.canvas, point, [self.song(title).id for title in titles])
        self.app.until(lambda: self.song(titles[0]).id - 1 in self.canvas.scene.snapshot.pinned)


@pytest.fixture
def on_map(app):
    return MapDriver(app)


def test_a_dropped_song_is_pinned_reported_undone_and_remembered(app, on_map, launch, data_folder):
    home = on_map.cell("calm 1")
    on_map.drop(on_map.point("drums 1"), "calm 1")
    assert on_map.cell("calm 1") == on_map.cell("drums 1")
    assert app.until(lambda: app.toast).startswith("Moved.")
    assert on_map.song("calm 1") in on_map.canvas.scene.faces.values()
    app.keys("Ctrl+Z")
    app.until(lambda: on_map.cell("calm 1") == home)
    app.click("Redo")
    app.until(lambda: on_map.cell("calm 1") != home)
    again = MapDriver(launch(data_folder))
    assert again.panel.song_ids == [again.song("calm 1").id]


def test_drops_on_a_region_and_past_the_edge(app, on_map):
    cells = on_map.map.cells()
    region = cells[on_map.cell("drums 1")]
    on_map.drop(on_map.point("drums 1"), "calm 1")
    assert cells[on_map.cell("calm 1")] == region
    on_map.start_shelf("<i>Mine", "calm 2", "calm 3")
    assert on_map.region("calm 2") == on_map.region("calm 3") == "<i>Mine"
    assert set(on_map.map.cells()) > set(cells)


def test_a_hover_says_what_the_drop_would_do_and_ctrl_keeps_the_other_shelf(app, on_map):
    app.hub.shelves.put(song := on_map.song("drums 1"), "Loud")
    on_map.start_shelf("Soft", "calm 1")
    scene = on_map.canvas.scene
    place = scene.snapshot.cells[scene.home_of(on_map.song("calm 1").id)].place
    assert [
        what_a_drop_does(scene, [song.id], target) for target in (Target(place), Target(place, True), Target((40, 0)))
    ] == [
        "Put “drums 1” on Soft\nLeaves Loud; hold Ctrl to stay there too",
        "Also put “drums 1” on Soft\nStays on Loud",
        "Start a new shelf here with “drums 1”\nLeaves Loud; hold Ctrl to stay there too",
    ]
    on_map.canvas.carry([song.id])
    QTest.mouseClick(on_map.canvas, LEFT, Qt.KeyboardModifier.ControlModifier, on_map.point("calm 1"))
    app.until(lambda: app.hub.shelves.shelves_of(song) == ["Loud", "Soft"])
    app.until(lambda: on_map.canvas.scene.shelves_of([song.id]) == {1, 2})
    on_map.view.show_shelf(1)
    assert (song.id in on_map.canvas.marks.matches, on_map.region("drums 1")) == (True, "Soft")


def test_the_weights_open_from_the_sentence(app, on_map):
    on_map.start_shelf("Soft", "calm 1")
    card = on_map.panel.lesson
    app.until(lambda: "followed to Soft" in card.sentence.text())
    assert not card.weights.isVisible()
    QTest.mouseClick(card, LEFT)
    assert card.weights.isVisible()


def test_moving_by_menu_and_keys(app, on_map):
    home = on_map.cell("calm 0")
    QTest.mouseClick(on_map.canvas, LEFT, pos=on_map.point("calm 0"))
    app.until(lambda: on_map.panel.list.rows)
    app.row_menu(
        on_map.panel.list, app.titles(on_map.panel.list).index("calm 0"), "More", "Map", "Move to another cell…"
    )
    app.until(lambda: on_map.canvas.carried)
    q, r = on_map.canvas.marks.target.place
    inwards = Qt.Key.Key_Right if (q + 1, r) in on_map.canvas.scene.index_at else Qt.Key.Key_Left
    for key in (inwards, Qt.Key.Key_Return):
        QTest.keyClick(on_map.canvas, key)
    app.until(lambda: on_map.cell("calm 0") != home)
    assert list(on_map.map.pins()) == [on_map.song("calm 0")]


def test_a_cell_is_listed_played_and_saved(app, on_map):
    QTest.mouseClick(on_map.canvas, LEFT, pos=on_map.point("drums 1"))
    songs = on_map.map.songs_in(on_map.cell("drums 1"))
    assert on_map.panel.song_ids == [song.id for song in songs]
    app.choose(on_map.panel.more.menu(), "Save as a playlist")
    assert app.until(lambda: Playlist.all(app.library))[0].songs == songs
    QTest.keyClick(on_map.canvas, Qt.Key.Key_Return)
    assert app.until(lambda: on_map.canvas.marks.playing) in on_map.panel.song_ids


def test_search_shading_and_renaming(app, on_map):
    QTest.keyClicks(on_map.view.search, "year:1963")
    app.until(lambda: on_map.canvas.marks.matches == {on_map.song("calm 3").id, on_map.song("drums 3").id})
    app.hub.start_station([on_map.song("calm 1").id])
    app.until(lambda: app.playing)
    app.go("Map")
    on_map.view.colours.setCurrentIndex(1)
    shading = app.until(lambda: on_map.canvas.marks.shading)
    assert shading[on_map.cell("calm 1")] > shading[on_map.cell("drums 1")]
    label, area = next(iter(on_map.canvas.label_areas.items()))
    QTest.mouseDClick(on_map.canvas, LEFT, pos=area.center().toPoint())
    app.answer("<b>Mine</b>")
    app.until(lambda: on_map.canvas.scene.names[label.region] == "<b>Mine</b>")


def test_a_journey_is_drawn_and_listed(app):
    table = app.go("Library").table
    app.until(lambda: table.ids)
    app.click_row(table, 0)
    app.click_row(table, 19, modifier=Qt.KeyboardModifier.ControlModifier)
    app.row_menu(table, 0, "More", "Map", "Journey between these two")
    drawn = app.until(lambda: app.view.canvas.marks.journey)
    assert (drawn[0], drawn[-1], app.view.panel.song_ids) == (table.ids[0], table.ids[19], drawn)
    app.view.panel.length.amount.setValue(4)
    app.until(lambda: len(app.view.panel.song_ids) == 4)


def test_a_journey_is_picked_by_two_clicks_and_stays_while_the_listener_looks_around(app, on_map):
    app.click("Journey between two songs")
    for title in ("calm 1", "drums 1"):
        QTest.mouseClick(on_map.canvas, LEFT, pos=on_map.cover(title))
    app.until(lambda: len(on_map.canvas.marks.journey) > 2)
    drawn = on_map.canvas.marks.journey
    assert (drawn[0], drawn[-1]) == (on_map.song("calm 1").id, on_map.song("drums 1").id)
    QTest.mouseClick(on_map.canvas, LEFT, pos=on_map.cover("calm 2"))
    assert on_map.canvas.marks.journey == drawn != on_map.panel.song_ids
    QTest.keyClick(on_map.canvas, Qt.Key.Key_Escape)
    assert on_map.panel.song_ids == drawn
    app.click("Journey between two songs")
    assert not on_map.canvas.marks.journey


def test_a_drop_on_a_territory_shows_at_once_files_the_song_and_is_undone_in_shelves(app, on_map):
    on_map.start_shelf("Soft", "calm 1", "calm 2")
    assert "followed to Soft." in app.toast
    app.until(lambda: on_map.panel.title.text() == "Followed to Soft")
    assert {song.title[:4] for song in app.library.songs_by_id(on_map.panel.song_ids)} == {"calm"}
    drums = on_map.song("drums 1")
    on_map.view.gestures.drop(
        [drums.id], Target(hexagons.place_at(*on_map.canvas.scene.spot(on_map.song("calm 1").id, 1)[0]))
    )
    assert [glide.song_id for glide in on_map.canvas.marks.landing] == [drums.id]
    app.until(lambda: drums.id in on_map.canvas.scene.filed)
    assert (app.hub.shelves.shelf_of(drums), on_map.region("drums 1"), on_map.canvas.marks.landing) == (
        "Soft",
        "Soft",
        (),
    )
    app.go("Shelves")
    app.button_menu("More for the shelves", "Undo")
    app.until(lambda: app.hub.shelves.shelf_of(drums) is None)


def test_a_region_is_made_a_shelf_and_a_suggestion_rejected(app, on_map):
    region = on_map.map.cells()[on_map.cell("drums 1")]
    QTest.mouseClick(on_map.canvas, LEFT, pos=on_map.label(region))
    listed = set(on_map.panel.song_ids)
    app.click("Make this a shelf")
    app.answer("Loud")
    app.until(lambda: on_map.canvas.scene.filed == listed)
    on_map.start_shelf("Soft", "calm 1", "calm 2")
    app.until(lambda: on_map.panel.list.rows and on_map.panel.list.rows[0].actions)
    row = on_map.panel.list.rows[0]
    assert [row.badge, *(action.name for action in row.actions)] == ["Maybe", "Put on Soft", "Not this shelf"]
    row.actions[1].run()
    app.until(lambda: on_map.region(row.song.title) != "Soft")


def test_file_these_next_goes_on_after_each_drop(app, on_map):
    app.click("File these next")
    app.until(lambda: on_map.panel.title.text() == "File these next")
    first = app.library.song(on_map.panel.song_ids[0])
    on_map.start_shelf("Mine", first.title)
    app.until(lambda: first.id not in on_map.panel.song_ids)
    assert (on_map.panel.title.text(), len(on_map.panel.song_ids)) == ("File these next", 12)


def test_names_cover_neither_songs_nor_each_other_at_any_zoom(plant, qapp):
    library = plant(6, 60)
    song_map = SongMap(library)
    for song, path in zip(
        library.songs(), ("A name that is long/And its district", "A name that is long/B", "C"), strict=False
    ):
        song_map.shelves.put(song, path)
    scene = Scene(song_map, song_map.snapshot())
    for scale in (30, 66, 80, 120, 200, 320):
        names = [area for _, area in scene.lettering(scale).placed.values()]
        assert len(names) >= 4
        assert not any(one.intersects(other) for one, other in combinations(names, 2))
        for index, (x, y) in enumerate(scene.centres.tolist()):
            pitch, points, _ = scene.seating(index, scale)
            covers = [QRectF(x + across - pitch / 2, y + down - pitch / 2, pitch, pitch) for across, down in points]
            assert not any(name.intersects(cover) for name in names for cover in covers)

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playlistgen.app.playlists import Playlist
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
    assert app.until(lambda: app.toast).startswith("Pinned.")
    assert on_map.song("calm 1").id in [glide.song_id for glide in on_map.canvas.marks.glides]
    app.keys("Ctrl+Z")
    app.until(lambda: on_map.cell("calm 1") == home)
    app.click("Redo")
    app.until(lambda: on_map.cell("calm 1") != home)
    again = MapDriver(launch(data_folder))
    assert again.panel.song_ids == [again.song("calm 1").id]


def test_drops_on_a_region_and_past_the_edge(on_map):
    cells = on_map.map.cells()
    region = cells[on_map.cell("drums 1")]
    on_map.drop(on_map.canvas.label_areas[region].center().toPoint(), "calm 1")
    assert cells[on_map.cell("calm 1")] == region
    on_map.drop(QPoint(2, 2), "calm 2", "calm 3")
    assert on_map.cell("calm 2") == on_map.cell("calm 3") not in cells


def test_moving_by_menu_and_keys(app, on_map):
    home = on_map.cell("calm 0")
    QTest.mouseClick(on_map.canvas, LEFT, pos=on_map.point("calm 0"))
    app.until(lambda: on_map.panel.list.rows)
    app.row_menu(on_map.panel.list, app.titles(on_map.panel.list).index("calm 0"), "Map", "Move to another cell…")
    app.until(lambda: on_map.canvas.carried)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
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
    assert shading[on_map.cell("calm 1")][1] > shading[on_map.cell("drums 1")][1]
    region, area = next(iter(on_map.canvas.label_areas.items()))
    QTest.mouseDClick(on_map.canvas, LEFT, pos=area.center().toPoint())
    app.answer("<b>Mine</b>")
    app.until(lambda: on_map.canvas.scene.names[region] == "<b>Mine</b>")


def test_a_journey_is_drawn_and_listed(app):
    table = app.go("Library").table
    app.until(lambda: table.ids)
    app.click_row(table, 0)
    app.click_row(table, 19, modifier=Qt.KeyboardModifier.ControlModifier)
    app.row_menu(table, 0, "Map", "Journey between these two")
    drawn = app.until(lambda: app.view.canvas.marks.journey)
    assert (drawn[0], drawn[-1], app.view.panel.song_ids) == (table.ids[0], table.ids[19], drawn)
    app.view.panel.length.amount.setValue(4)
    app.until(lambda: len(app.view.panel.song_ids) == 4)

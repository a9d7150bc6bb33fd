"""Browsing, the queue and the playback settings, through the window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playlistgen import Station
from playlistgen.app.library.corrections import correct_tags
from playlistgen.gui.settings.dialog import PlaybackPage

from support.driver import LEFT


def ids(app, *titles):
    return [app.library.find_song(title).id for title in titles]


def queued(app):
    return [entry.song.title for entry in app.hub.state.lineup.queued]


def test_an_album_plays_in_order_and_a_station_carries_on_from_it(app):
    Station.my_mix(app.library).record(app.library.find_song("calm 0"), "played")
    app.go("Library")
    app.click("Albums")
    grid = app.view.grid
    assert [album.title for album in app.until(lambda: grid.albums)] == ["calm", "drums"]
    app.click_row(grid, 1)
    assert app.titles(app.view.table) == [f"drums {n}" for n in range(10)]
    app.click_row(app.view.table, 8, double=True)
    app.until(lambda: app.playing == "drums 9")
    app.until(lambda: not app.hub.state.in_list)
    assert app.playing.startswith("drums")


def test_browsing_by_folder_and_artist_is_remembered(app, launch, data_folder):
    view = app.go("Library")
    app.click("Artists")
    assert len(app.until(lambda: view.artists.albums)[0].song_ids) == 20
    app.click("Folders")
    page = view.groups["Folders"]
    drums = app.until(lambda: page.tree.topLevelItem(0))
    QTest.mouseClick(page.tree.viewport(), LEFT, pos=page.tree.visualItemRect(drums.child(1)).center())
    assert {title[:5] for title in app.titles(page.table)} == {"drums"}
    app = launch(data_folder)
    assert app.go("Library").groups["Folders"].isVisible()


def test_columns_are_chosen_and_counts_shown(app, launch, data_folder):
    Station.my_mix(app.library).record(app.library.find_song("calm 0"), "skipped")
    app.go("Library")
    app.button_menu("Choose columns", "Skips")
    app = launch(data_folder)
    table = app.go("Library").table
    app.until(lambda: table.ids)
    model = table.model()
    shown = (n for n in range(model.columnCount()) if not table.isColumnHidden(n))
    row = {model.headerData(n, Qt.Orientation.Horizontal): model.index(0, n).data() for n in shown}
    assert (row["Title"], row["Skips"]) == ("calm 0", "1")


def test_the_queue_is_edited_holds_its_order_and_returns_after_a_restart(app, launch, data_folder):
    up_next = app.go("Now playing").up_next
    app.until(lambda: up_next.rows)
    app.drop(up_next.viewport(), QPoint(50, 5), ids(app, "drums 3", "calm 7", "drums 1", "calm 2"))
    app.until(lambda: up_next.rows[3].badge == "Queued")
    app.row_button(up_next, 2, "Move up")
    app.until(lambda: app.titles(up_next)[:4] == ["drums 3", "drums 1", "calm 7", "calm 2"])
    app.row_button(up_next, 3, "Remove")
    app.click("Shuffle albums and playlists: off")
    app.click("Repeat: off")
    app.click("Repeat: the list")
    app.click("Play")
    app.hear()
    app.keys("Ctrl+Down")
    app.click("Pause")
    app.hub.jukebox.seek(1.5)
    app.window.resize(1000, 640)
    app = launch(data_folder)
    app.settle()
    state = app.hub.state
    assert (app.playing, queued(app), state.playing) == ("drums 3", ["drums 1", "calm 7"], False)
    assert (state.output.volume, state.shuffle, state.repeat, app.window.height()) == (95, True, "one", 640)
    assert abs(app.hub.jukebox.position - 1.5) < 0.3


def test_up_next_holds_still_under_the_pointer(app):
    up_next = app.go("Now playing").up_next
    before = app.until(lambda: app.titles(up_next))
    QTest.mouseMove(up_next.viewport(), QPoint(40, 40))
    QTest.mouseMove(up_next.viewport(), QPoint(50, 50))
    Station.my_mix(app.library).record(app.library.find_song(before[0]), "disliked")
    app.until(lambda: app.hub.state.lineup.later[0].song.title != before[0])
    app.settle()
    assert app.titles(up_next) == before
    QTest.mouseMove(app.bar.play)
    app.until(lambda: app.titles(up_next) != before)


def test_playback_settings(pulseaudio, app):
    app.keys("Ctrl+,")
    settings = app.dialog()
    settings.pages.setCurrentWidget(page := settings.findChild(PlaybackPage))
    app.until(lambda: page.device.count() == 3)
    for box in (page.device, page.levelling):
        QTest.keyClick(box, Qt.Key.Key_End)
    QTest.keyClick(page.carry_on, Qt.Key.Key_Space)
    settings.accept()
    app.hub.jukebox.enqueue(ids(app, "calm 1"))
    app.click("Play")
    app.until(lambda: app.playing)
    app.until(lambda: not app.playing)
    assert (app.hub.state.output.device, app.hub.state.output.levelling) == ("second", "album")


def test_the_bar_shows_a_correction_while_the_song_plays(app):
    app.hub.jukebox.play_list("One", song_ids := ids(app, "calm 1"), 0)
    app.hub.jukebox.pause(True)
    app.until(lambda: app.bar.title.text() == "calm 1")
    app.hub.edit(lambda: correct_tags(app.library, song_ids, {"title": "Ebb"}))
    app.until(lambda: app.bar.title.text() == "Ebb")

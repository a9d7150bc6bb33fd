"""Stars, links, corrections and the new kinds of playlist, through the window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playlistgen.app.playlists.playlist import Playlist

from support.driver import LEFT
from support.other_players import write_itunes


def songs_table(app):
    table = app.go("Library").table
    app.until(lambda: table.ids)
    return table


def test_a_dropped_library_is_imported_and_undone(app, tmp_path):
    tracks = [{"Location": "file:///old/calm/calm%201.flac", "Rating": 80}, {"Name": "Lost <b>"}]
    app.drop(app.window, QPoint(400, 200), paths=[write_itunes(tmp_path / "Library.xml", tracks)])
    summary = app.dialog()
    assert app.library.find_song("calm 1").rating == 4
    app.click("Undo the import", summary)
    app.until(lambda: app.library.find_song("calm 1").rating is None)


def test_the_keyboard_leads_from_a_search_to_stars_the_queue_and_back(app):
    table = songs_table(app)
    app.keys("Ctrl+F")
    QTest.keyClicks(app.view.search, "drums 3")
    app.until(lambda: app.titles(table)[0] == "drums 3")
    QTest.keyClick(app.view.search, Qt.Key.Key_Down)
    QTest.keyClicks(table, "4q")
    app.until(lambda: app.library.song(table.ids[0]).rating == 4 and app.hub.state.lineup.queued)
    app.go("Liked songs")
    app.keys("Alt+Left")
    assert app.view.table is table


def test_an_album_is_corrected_and_its_name_is_a_link(app):
    table = songs_table(app)
    table.select_rows([0, 1])
    QTest.keyClick(table, Qt.Key.Key_Return, Qt.KeyboardModifier.AltModifier)
    dialog = app.dialog()
    dialog.fields["album"].setText("<i>Pair")
    app.click("Save", dialog)
    song_ids = app.until(lambda: "corrected" in app.toast and app.library.song_ids("album:pair"))
    app.until(lambda: table.ids == app.library.song_ids())
    column = [column.key for column in table.songs.columns].index("album")
    cell = table.visualRect(table.songs.index(table.ids.index(song_ids[0]), column))
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(cell.left() + 15, cell.center().y()))
    app.until(lambda: app.view.table is not table and app.view.table.ids == song_ids)
    app.keys("Alt+Left")
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(table.viewport(), LEFT, pos=QPoint(cell.left() + 15, cell.center().y()))
    app.until(lambda: app.playing)
    assert app.view.table is table


def test_new_playlist_offers_live_and_shaped_ones(app):
    app.library.opinions.rate([app.library.find_song("calm 2").id], 5)
    for kind, choice in (("Live…", "Forgotten favourites"), ("With a shape…", "Party")):
        app.go("New playlist")
        app.click(kind, app.dialog())
        dialog = app.dialog()
        app.click(choice, dialog)
        app.click("Save playlist", dialog)
        app.until(lambda choice=choice: hasattr(app.view, "playlist") and app.view.name.text() == choice)
    assert [song.title for song in Playlist.open(app.library, "Forgotten favourites").songs] == ["calm 2"]
    assert app.view.curve.isVisible()
    assert len(app.view.table.ids) == 20
    app.view.playlist.remove([0])
    app.click("Change")
    app.click("Save playlist", app.dialog())
    app.until(lambda: "this shape" in app.toast)
    assert len(app.view.playlist.song_ids) == 19


def test_a_live_playlist_shows_the_name_that_was_typed_and_takes_another(app):
    app.go("New playlist")
    app.dialog().name.setText("Mine")
    app.click("Live…", app.dialog())
    dialog = app.dialog()
    assert dialog.name.text() == "Mine"
    dialog.name.setText(" Ours ")
    app.click("Save playlist", dialog)
    app.until(lambda: hasattr(app.view, "playlist") and app.view.name.text() == "Ours")


def test_a_dropped_history_is_imported_and_undo_leaves_it_alone(app, tmp_path):
    (tmp_path / "playback.log").write_text("1700000000:3000:3000:/Music/calm/calm 1.flac")
    app.drop(app.window, QPoint(600, 300), paths=[tmp_path / "playback.log"])
    app.until(lambda: app.library.find_song("calm 1").plays == 1)
    notices = []
    app.hub.noticed.connect(lambda text, _: notices.append(text))
    app.hub.undo()
    app.until(lambda: "There is nothing to undo." in notices)
    assert app.library.find_song("calm 1").plays == 1

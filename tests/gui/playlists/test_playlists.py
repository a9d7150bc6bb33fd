from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

from playlistgen import Station
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.files.playlists import read_playlist
from playlistgen.gui.settings.steering import KeptOutPage, RestingPage

from support.speakers import Recording


def choose_path(app, path):
    chooser = app.until(lambda: [d for d in app.window.findChildren(QFileDialog) if d.isVisible()])[0]
    chooser.fileSelected.emit(str(path))
    chooser.close()


def library_table(app):
    table = app.go("Library").table
    app.until(lambda: table.ids)
    return table


def test_a_playlist_is_generated_edited_and_undone(app):
    app.row_menu(library_table(app), 0, "More", "Make a playlist from this…")
    dialog = app.dialog()
    dialog.length.amount.setValue(4)
    dialog.search.setText("year:soon")
    app.click("Make playlist", dialog)
    assert "takes a number" in app.until(dialog.trouble.text)
    dialog.search.clear()
    app.click("Make playlist", dialog)
    a, b, c, d = app.until(lambda: hasattr(app.view, "playlist") and app.view.table.ids)
    table = app.view.table
    assert {title[:4] for title in app.titles(table)} == {"calm"}
    app.row_menu(table, 0, "Move down\tAlt+Down")
    app.until(lambda: table.ids == [b, a, c, d])
    app.row_menu(table, 3, "Remove from this playlist")
    app.until(lambda: table.ids == [b, a, c])
    app.button_menu("More for this playlist", "Rename…")
    app.answer("R&B <i>")
    app.until(lambda: app.view.name.text() == "R&B <i>")
    app.button_menu("More for this playlist", "Delete")
    app.until(lambda: "Deleted" in app.toast)
    app.click("Undo")
    assert app.until(lambda: app.go("R&B <i>").table.ids) == [b, a, c]


def test_a_playlist_goes_to_a_file_and_a_folder_and_comes_back_by_drop(app, tmp_path):
    Playlist.create(app.library, "Trip", ids := [5, 2, 17])
    app.go("Trip")
    app.until(lambda: app.view.table.ids)
    app.button_menu("Export", "Copy songs to a folder…")
    app.click("Choose…", dialog := app.dialog())
    choose_path(app, tmp_path / "phone")
    app.click("Copy", dialog)
    app.until(lambda: app.toast == "3 songs copied.")
    assert len(read_playlist(tmp_path / "phone" / "Trip.m3u8")) == 3
    app.button_menu("Export", "As a playlist file…")
    app.click("Save as…", app.dialog())
    choose_path(app, path := tmp_path / "Back again.m3u8")
    app.until(lambda: "Exported 3 songs" in app.toast)
    path.write_text(path.read_text() + "<b>gone.mp3\n")
    app.drop(app.window, QPoint(600, 300), paths=[path])
    assert "<b>gone.mp3: no such file" in app.dialog().findChild(QPlainTextEdit).toPlainText()
    app.until(lambda: Playlist.all(app.library)[1:])
    assert Playlist.open(app.library, "Back again").song_ids == ids


def test_tuning_with_excerpts(app):
    station = Station.create(app.library, "Calm", app.library.songs("calm 0")[:1])
    app.go("Calm")
    app.click("Tune")
    view = app.view
    first = app.until(lambda: view.offered)
    with Recording() as recording:
        app.click(view.cards[0].hear)
        app.until(lambda: view.preview.song_id == first[0].id)
        app.until(lambda: view.preview.song_id is None)
    assert recording.seconds_of_sound > 1
    assert station.history() == []
    for card in view.cards[:4]:
        app.click(card.like if card.song.genre == "calm" else card.unlike)
    app.until(lambda: len(view.marked.rows) == 4)
    assert view.best.rows[0].song.genre == "calm"
    app.click("Next six")
    app.until(lambda: len(view.offered) == 6 and not set(view.offered) & set(first))
    assert sum(listen.label is not None for listen in station.history()) == 4


def test_not_now_moves_on_without_a_label(app):
    app.keys("Space")
    app.hear()
    song = app.hub.state.song
    app.keys("Ctrl+N")
    app.until(lambda: song.id in app.library.resting() and app.hub.state.song != song)
    assert Station.my_mix(app.library).history()[-1].label is None


def test_a_genre_is_kept_out_and_a_banned_song_allowed_in_the_settings(app):
    app.row_menu(library_table(app), 0, "More", "Never play this")
    app.until(app.library.banned)
    app.keys("Ctrl+,")
    settings = app.dialog()
    settings.pages.setCurrentWidget(page := settings.findChild(KeptOutPage))
    app.click("Genre…", page)
    app.answer("drums")
    app.until(lambda: page.count.text() == "10 songs kept out")
    settings.pages.setCurrentWidget(page := settings.findChild(RestingPage))
    app.until(lambda: page.list.rows)
    app.row_button(page.list, 0, "Allow")
    app.until(lambda: not app.library.banned())


def test_undo_takes_back_the_latest_change_whatever_is_shown(app):
    playlist = Playlist.create(app.library, "Trip", [5, 2, 17])
    table = app.go("Trip").table
    app.row_menu(table, 2, "Remove from this playlist")
    QTest.keyClick(table, Qt.Key.Key_Delete)
    app.until(lambda: "removed" in app.toast)
    app.hub.rate([5], 4)
    app.until(lambda: app.library.song(5).rating)
    app.keys("Ctrl+Z")
    app.until(lambda: "Undid" in app.toast)
    assert (app.library.song(5).rating, playlist.song_ids) == (None, [5, 2])


def test_moving_one_of_two_copies_keeps_just_that_one_selected(app):
    Playlist.create(app.library, "Trip", [5, 2, 17, 5])
    table = app.go("Trip").table
    app.row_menu(table, 0, "Move down\tAlt+Down")
    app.until(lambda: table.ids == [2, 5, 17, 5])
    assert table.selected_rows() == [1]


def test_an_ending_that_is_added_to_a_name_replaces_no_file_unasked(app, tmp_path):
    Playlist.create(app.library, "Trip", [5])
    (path := tmp_path / "Vol. 2.m3u8").write_text("mine")
    app.go("Trip")
    app.button_menu("Export", "As a playlist file…")
    app.click("Save as…", app.dialog())
    choose_path(app, tmp_path / "Vol. 2")
    assert (app.dialog().text().startswith("Replace"), path.read_text()) == (True, "mine")
    app.click("Replace")
    app.until(lambda: "Exported 1 song" in app.toast)
    assert len(read_playlist(path)) == 1

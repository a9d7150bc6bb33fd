"""Words for the sound, and the model's notice, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def hear_drums_as_rock(library):
    for song in library.songs():
        library.store.songs.set_heard(song.id, ["sounds:rock"] if song.genre == "drums" else [], 50)


def test_the_search_box_completes_the_last_word(app):
    hear_drums_as_rock(app.library)
    view = app.go("Library")
    app.keys("Ctrl+F")
    QTest.keyClicks(view.search, "year:1961 -roc")
    popup = view.search.completer().popup()
    assert [popup.model().index(row, 0).data() for row in range(popup.model().rowCount())] == ["sounds:rock"]
    QTest.mouseClick(
        popup.viewport(), Qt.MouseButton.LeftButton, pos=popup.visualRect(popup.model().index(0, 0)).center()
    )
    assert view.search.text() == "year:1961 -sounds:rock"
    app.until(lambda: app.titles(view.table) == ["calm 1"])


def test_a_new_station_starts_from_words(app):
    hear_drums_as_rock(app.library)
    app.go("New station")
    dialog = app.dialog()
    assert dialog.focusWidget() is dialog.words
    QTest.keyClicks(dialog.words, "polka\r")
    assert "No song has “polka”" in app.until(dialog.refusal.text)
    dialog.words.setText("rock")
    app.click("Start from words", dialog)
    assert app.until(lambda: app.playing).startswith("drums")
    assert app.hub.state.source == "Rock"


def test_the_sidebar_says_when_the_model_is_missing(app, tmp_path):
    notice = app.window.model_notice
    app.library.set_preference("model folder", str(tmp_path))
    app.hub.scanner.scan()
    app.until(notice.isVisible)
    assert "there is no model.onnx" in notice.problem
    app.click("How to mend it")
    app.click("Use the built-in model", app.dialog())
    app.until(notice.isHidden)
